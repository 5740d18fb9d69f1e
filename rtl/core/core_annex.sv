// Keeps deep entries in a memory outside the chip, one word for each, and fetches those that slots
// ask for. An answer goes into the hash table as the host's advice does, so the ring never waits
// for the memory. Questions go before stores, and a full queue drops what comes.
`default_nettype none

module core_annex (
  input  logic               clk_i,
  input  logic               forget_i,
  input  logic               stores_i,
  input  core_pkg::finding_t stored_i,
  input  logic               asks_i,
  input  logic [63:0]        key_i,
  // To the hash table; the next answer replaces one that is not taken
  output logic               fetched_valid_o,
  input  logic               fetched_ready_i,
  output core_pkg::finding_t fetched_o,
  // The memory, as at the core's ports
  output logic               memory_valid_o,
  input  logic               memory_ready_i,
  output logic               memory_writes_o,
  output logic [21:0]        memory_address_o,
  output logic [63:0]        memory_data_o,
  input  logic               memory_answers_i,
  input  logic [63:0]        memory_data_i
);
  localparam int AddressBits = wire_pkg::CORE_ANNEX_INDEX_BITS;
  localparam int IndexBits = wire_pkg::CORE_HASH_INDEX_BITS;
  localparam int FieldBits = 33, CheckBits = 64 - FieldBits;

  // The check covers the other fields, so a damaged word reads as a miss. A new salt makes every
  // word one, which spares clearing the memory.
  function automatic logic [CheckBits-1:0] check_of(input logic [CheckBits-1:0] key_top,
                                                    input logic [FieldBits-1:0] fields,
                                                    input logic [15:0] salt);
    check_of = key_top ^ fields[CheckBits-1:0] ^ CheckBits'(fields[FieldBits-1:CheckBits]) ^
               CheckBits'(salt);
  endfunction

  logic [15:0] salt_q = '0;
  logic forgot_q = 1'b0, unused;
  assign unused = ^{stored_i, key_i};
  always_ff @(posedge clk_i) begin
    forgot_q <= forget_i;
    if (forget_i && !forgot_q) salt_q <= salt_q + 16'd1;
  end

  // Stores

  logic [FieldBits-1:0] fields;
  logic [AddressBits-1:0] store_address;
  logic [3:0] stored_q, written_q;
  assign fields = {stored_i.score, stored_i.depth, stored_i.serial, stored_i.is_lower_bound,
                   stored_i.hint};
  core_slot_ram #(.Width(AddressBits + 64)) stores (
    .clk_i, .write_i(stores_i), .write_address_i(stored_q),
    .write_data_i({stored_i.key[AddressBits-1:0],
                   check_of(stored_i.key[63-:CheckBits], fields, salt_q), fields}),
    .read_address_i(written_q), .read_data_o({store_address, memory_data_o})
  );

  // Questions, which the memory answers in their order

  logic [AddressBits-1:0] asked_address;
  logic [CheckBits-1:0] key_top;
  logic [IndexBits-1:0] index;
  logic [3:0] asked_q, sent_q, answered_q;
  core_slot_ram #(.Width(AddressBits)) addresses (
    .clk_i, .write_i(asks_i), .write_address_i(asked_q), .write_data_i(key_i[AddressBits-1:0]),
    .read_address_i(sent_q), .read_data_o(asked_address)
  );
  core_slot_ram #(.Width(CheckBits + IndexBits)) keys (
    .clk_i, .write_i(asks_i), .write_address_i(asked_q),
    .write_data_i({key_i[63-:CheckBits], key_i[IndexBits-1:0]}),
    .read_address_i(answered_q), .read_data_o({key_top, index})
  );

  assign memory_writes_o = asked_q == sent_q;
  assign memory_valid_o = !forget_i && (!memory_writes_o || stored_q != written_q);
  assign memory_address_o = memory_writes_o ? store_address : asked_address;

  logic is_found;
  assign is_found =
      memory_data_i[63-:CheckBits] == check_of(key_top, memory_data_i[FieldBits-1:0], salt_q);

  always_ff @(posedge clk_i) begin
    if (stores_i && stored_q + 4'd1 != written_q) stored_q <= stored_q + 4'd1;
    if (asks_i && asked_q + 4'd1 != answered_q) asked_q <= asked_q + 4'd1;
    if (memory_valid_o && memory_ready_i) begin
      if (memory_writes_o) written_q <= written_q + 4'd1;
      else sent_q <= sent_q + 4'd1;
    end
    if (fetched_ready_i) fetched_valid_o <= 1'b0;
    if (memory_answers_i) begin
      answered_q <= answered_q + 4'd1;
      fetched_valid_o <= is_found;
      fetched_o <= {key_top, {(FieldBits - IndexBits){1'b0}}, index, memory_data_i[FieldBits-1:0],
                    16'b0};
    end
    if (forget_i) {stored_q, written_q, asked_q, sent_q, answered_q, fetched_valid_o} <= '0;
  end
endmodule
