// Stands for rtl/core/core.sv inside the emulated board, and passes its pins, cycle by cycle, to
// the same Verilated core that `--accel sim` runs. So the core is compiled only once.
`default_nettype none

module core (
  input  logic        clk_i,
  input  logic        rst_ni,
  input  logic        in_valid_i,
  output logic        in_ready_o,
  input  logic [31:0] in_data_i,
  output logic        out_valid_o,
  input  logic        out_ready_i,
  output logic [31:0] out_data_o
);
  import "DPI-C" function chandle board_core_attach();
  import "DPI-C" function longint board_core_step(
    input chandle socket, input bit rst_n, input bit in_valid, input int in_data, input bit out_ready
  );

  chandle socket;
  initial socket = board_core_attach();

  // One variable, since Verilator would call the function for each part of a concatenation.
  logic [33:0] outputs_q;
  assign {in_ready_o, out_valid_o, out_data_o} = outputs_q;
  always_ff @(posedge clk_i)
    outputs_q <= 34'(board_core_step(socket, rst_ni, in_valid_i, in_data_i, out_ready_i));
endmodule
