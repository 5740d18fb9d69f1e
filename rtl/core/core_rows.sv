// One part of the three rows that a move changes a running sum by. Part 0 holds the piece-square
// values, and the others the network's weights.
`default_nettype none

module core_rows #(
  parameter int Part = 0
) (
  input  logic              clk_i,
  input  core_pkg::weight_t weight_i,
  input  core_pkg::change_t change7_i,
  output logic [35:0]       lifted8_o,
  output logic [35:0]       dropped8_o,
  output logic [35:0]       taken8_o
);
  logic unused;
  assign unused = ^change7_i;

  core_table #(.Select(wire_pkg::WIRE_TABLE_MOVERS + Part)) lifts (
    .clk_i, .weight_i, .look_i(change7_i.valid), .address_i(change7_i.lifted), .entry_o(lifted8_o)
  );
  core_table #(.Select(wire_pkg::WIRE_TABLE_MOVERS + Part)) drops (
    .clk_i, .weight_i, .look_i(change7_i.valid), .address_i(change7_i.dropped), .entry_o(dropped8_o)
  );
  core_table #(.Select(wire_pkg::WIRE_TABLE_VICTIMS + Part)) takes (
    .clk_i, .weight_i, .look_i(change7_i.valid), .address_i(change7_i.taken), .entry_o(taken8_o)
  );
endmodule
