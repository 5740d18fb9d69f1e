// Stands in for the core, and passes each cycle to gates.c.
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
  import "DPI-C" function longint unsigned gates_tick(input longint unsigned inputs);

  // The netlist's memory is in gates.c.
  logic unused_memory;
  assign unused_memory = ^{memory_ready_i, memory_answers_i, memory_data_i};
  assign {memory_valid_o, memory_writes_o, memory_address_o, memory_data_o} = '0;

  // Assigned straight to the three ports, the call would be made once for each.
  logic [33:0] outputs_q;
  always_ff @(posedge clk_i)
    outputs_q <= 34'(gates_tick(64'({rst_ni, out_ready_i, in_valid_i, in_data_i})));
  assign {in_ready_o, out_valid_o, out_data_o} = outputs_q;
endmodule
