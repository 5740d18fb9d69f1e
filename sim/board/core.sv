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
  output logic [31:0] out_data_o,
  output logic        memory_valid_o,
  input  logic        memory_ready_i,
  output logic        memory_writes_o,
  output logic [21:0] memory_address_o,
  output logic [63:0] memory_data_o,
  input  logic        memory_answers_i,
  input  logic [63:0] memory_data_i
);
  import "DPI-C" function chandle board_core_attach();
  import "DPI-C" function longint board_core_step(
    input chandle socket, input bit rst_n, input bit in_valid, input int in_data,
    input bit out_ready, input bit memory_ready, input bit memory_answers, input longint read_data,
    output longint written_data
  );

  chandle socket;
  initial socket = board_core_attach();

  // One variable, since Verilator would call the function for each part of a concatenation.
  logic [57:0] outputs_q;
  assign {memory_valid_o, memory_writes_o, memory_address_o, in_ready_o, out_valid_o, out_data_o} =
      outputs_q;
  always_ff @(posedge clk_i) begin
    longint written_data;
    outputs_q <= 58'(board_core_step(socket, rst_ni, in_valid_i, in_data_i, out_ready_i,
                                     memory_ready_i, memory_answers_i, memory_data_i,
                                     written_data));
    memory_data_o <= written_data;
  end
endmodule
