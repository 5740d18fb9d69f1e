// Takes results from the cores in turn, and gives each its job's tag back. A result for no slot,
// such as the answer to the firmware's ping, only shows that its core is alive. Entries pass as
// they are, unless the link has fallen behind.
`default_nettype none

module board_collector #(
  parameter int Cores = 1
) (
  input  logic                clk_i,
  input  logic                rst_ni,
  input  logic [Cores-1:0]    enabled_i,
  input  logic                hold_i,
  output logic                is_idle_o,
  // From the cores
  input  logic [Cores-1:0]    core_valid_i,
  output logic [Cores-1:0]    core_ready_o,
  input  logic [32*Cores-1:0] core_words_i,
  // The dispatcher's books
  input  logic [16*Cores-1:0] busy_i,
  output logic [7:0]          slot_o,
  input  logic [15:0]         tag_i,
  output logic                ends_o,  // with a result's last word
  // To the link
  input  logic                has_room_i,
  input  logic                is_short_i,
  output logic                write_o,
  output logic                commit_o,
  output logic [31:0]         word_o
);
  localparam int Words = wire_pkg::WIRE_RESULT_WORDS;

  logic [3:0] core_q;
  logic [2:0] index_q;
  logic [31:0] word;
  logic [Cores-1:0] core;
  logic is_copying_q, is_wanted_q, is_entry_q, has_word, is_entry, is_last;
  assign core = Cores'(1) << core_q;
  assign word = 32'(core_words_i >> {core_q, 5'b0});
  assign has_word = (core & core_valid_i & enabled_i) != '0;
  assign is_last = index_q == (is_entry_q ? 3'(wire_pkg::WIRE_ENTRY_WORDS - 1) : 3'(Words - 1));
  assign is_idle_o = !is_copying_q;
  assign core_ready_o = is_copying_q ? core : '0;
  assign write_o = is_copying_q && has_word && is_wanted_q;
  assign commit_o = write_o && is_last;
  assign ends_o = commit_o && !is_entry_q;

  board_pkg::header_t header, result;
  assign header = word;
  assign result = {tag_i, 8'(Words - 1), 4'(wire_pkg::WIRE_VERSION),
                   4'(wire_pkg::WIRE_TYPE_RESULT)};
  assign is_entry = header.kind == 4'(wire_pkg::WIRE_TYPE_ENTRY);
  assign word_o = is_entry_q ? word : index_q == '0 ? result :
                  is_last ? word | 32'(slot_o) << board_pkg::LINK_SLOT_AT % 32 : word;

  always_ff @(posedge clk_i) begin
    if (is_copying_q) begin
      if (has_word) {index_q, is_copying_q} <= is_last ? '0 : {index_q + 3'd1, 1'b1};
    end else if (has_word && (has_room_i || is_entry) && !hold_i) begin
      {is_copying_q, is_entry_q} <= {1'b1, is_entry};
      slot_o <= {core_q, header.tag[3:0]};
      is_wanted_q <= is_entry ? is_short_i && header.length == 8'(wire_pkg::WIRE_ENTRY_WORDS - 1) :
                     header[15:0] == result[15:0] && header.tag[15:4] == '0 &&
                     1'(busy_i >> {core_q, header.tag[3:0]});
    end else begin
      core_q <= core_q == 4'(Cores - 1) ? '0 : core_q + 4'd1;
    end
    if (!rst_ni) {core_q, index_q, is_copying_q} <= '0;
  end
endmodule
