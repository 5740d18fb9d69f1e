// A search core on its own fast clock, seen from the board's.
`default_nettype none

module board_core (
  input  logic        clk_i,
  input  logic        core_clk_i,
  input  logic        rst_ni,  // asynchronous, and from a register of clk_i; keeps the weights
  input  logic        in_valid_i,
  output logic        in_ready_o,
  input  logic [31:0] in_data_i,
  output logic        out_valid_o,
  input  logic        out_ready_i,
  output logic [31:0] out_data_o,
  // On the core's clock
  output logic        memory_valid_o,
  input  logic        memory_ready_i,
  output logic        memory_writes_o,
  output logic [21:0] memory_address_o,
  output logic [63:0] memory_data_o,
  input  logic        memory_answers_i,
  input  logic [63:0] memory_data_i
);
  logic [31:0] in_data, out_data;
  logic crossing_rst_n, core_rst_n, in_valid, in_ready, out_valid, out_ready;

  board_reset reset (
    .clk_i(core_clk_i), .rst_ni, .async_rst_no(crossing_rst_n), .rst_no(core_rst_n)
  );
  board_crossing to_core (
    .in_clk_i(clk_i), .in_rst_ni(rst_ni), .in_write_i(in_valid_i && in_ready_o), .in_ready_o,
    .in_data_i, .out_clk_i(core_clk_i), .out_rst_ni(crossing_rst_n), .out_valid_o(in_valid),
    .out_ready_i(in_ready), .out_data_o(in_data)
  );
  core core (
    .clk_i(core_clk_i), .rst_ni(core_rst_n),
    .in_valid_i(in_valid), .in_ready_o(in_ready), .in_data_i(in_data),
    .out_valid_o(out_valid), .out_ready_i(out_ready), .out_data_o(out_data),
    .memory_valid_o, .memory_ready_i, .memory_writes_o, .memory_address_o, .memory_data_o,
    .memory_answers_i, .memory_data_i
  );
  board_crossing from_core (
    .in_clk_i(core_clk_i), .in_rst_ni(crossing_rst_n), .in_write_i(out_valid && out_ready),
    .in_ready_o(out_ready), .in_data_i(out_data),
    .out_clk_i(clk_i), .out_rst_ni(rst_ni), .out_valid_o, .out_ready_i, .out_data_o
  );
endmodule
