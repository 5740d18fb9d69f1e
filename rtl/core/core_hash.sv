// Each slot's hash table. A node is stored as it concludes, and looked up in stages 10 and 11.
`default_nettype none

module core_hash (
  input  logic             clk_i,
  input  logic             forget_i,
  input  logic [10:0]      forget_address_i,
  input  logic             stores3_i,
  input  logic [3:0]       slot3_i,
  input  logic [31:0]      key3_i,
  input  core_pkg::entry_t entry3_i,
  input  logic             probes10_i,
  input  logic [3:0]       slot10_i,
  input  logic [31:0]      key10_i,
  output logic             found12_o,
  output core_pkg::entry_t entry12_o
);
  localparam int IndexBits = wire_pkg::CORE_HASH_INDEX_BITS;
  localparam int CheckBits = wire_pkg::CORE_HASH_CHECK_BITS;

  core_pkg::entry_t entry11;
  logic [CheckBits-1:0] check_q11;
  logic probes_q11, unused_keys;
  assign unused_keys = ^{key3_i, key10_i};

  core_ram #(.Width($bits(entry11)), .AddressBits(4 + IndexBits)) entries (
    .clk_i,
    .write_i        (forget_i || stores3_i),
    .write_address_i(forget_i ? forget_address_i : {slot3_i, key3_i[IndexBits-1:0]}),
    .write_data_i   ({entry3_i.check, entry3_i.score, forget_i ? 4'd0 : entry3_i.depth,
                      entry3_i.serial, entry3_i.is_lower_bound, entry3_i.hint}),
    .read_i         (probes10_i),
    .read_address_i ({slot10_i, key10_i[IndexBits-1:0]}),
    .read_data_o    (entry11)
  );

  always_ff @(posedge clk_i) begin
    probes_q11 <= probes10_i;
    check_q11 <= key10_i[31-:CheckBits];
    found12_o <= probes_q11 && entry11.depth != '0 && entry11.check == check_q11;
    entry12_o <= entry11;
  end
endmodule
