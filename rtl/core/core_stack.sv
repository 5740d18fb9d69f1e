// The slots' stacks, but for the sums. Each part of a node is written by the stage that knows it
// first, and all are read together. A new node's last parts come too late for the RAM, and pass it.
`default_nettype none

module core_stack (
  input  logic                clk_i,
  // A new node
  input  logic                makes7_i,
  input  logic [8:0]          address7_i,  // {slot, ply}
  input  core_pkg::board_t    board7_i,
  input  core_pkg::grades_t   grades10_i,
  input  logic [63:0]         targets11_i,
  input  core_pkg::facts_t    facts15_i,
  input  logic                is_new15_i,
  // Its parent
  input  logic                saves7_i,
  input  logic [8:0]          parent_address7_i,
  input  core_pkg::progress_t progress7_i,
  input  logic [63:0]         todo7_i,
  // The node of the next turn
  input  logic                reads15_i,
  input  logic [8:0]          next_address15_i,
  output core_pkg::facts_t    facts0_o,
  output core_pkg::progress_t progress0_o,  // not for a new node
  output core_pkg::board_t    board0_o,
  output core_pkg::grades_t   grades0_o,
  output logic [63:0]         todo0_o
);
  logic makes10, is_new_q0;
  logic [8:0] address10, address_q0;
  logic [63:0] targets0, stored_todo;
  core_pkg::facts_t facts_q0, stored_facts;
  core_delay #(.Width(10), .Stages(3)) address (
    .clk_i, .value_i({makes7_i, address7_i}), .value_o({makes10, address10})
  );
  core_delay #(.Width(64), .Stages(5)) targets (.clk_i, .value_i(targets11_i), .value_o(targets0));
  always_ff @(posedge clk_i) {is_new_q0, address_q0, facts_q0} <=
      {is_new15_i, next_address15_i, facts15_i};

  core_ram #(.Width($bits(board7_i))) boards (
    .clk_i, .write_i(makes7_i), .write_address_i(address7_i), .write_data_i(board7_i),
    .read_i(reads15_i), .read_address_i(next_address15_i), .read_data_o(board0_o)
  );
  core_ram #(.Width($bits(grades10_i))) grades (
    .clk_i, .write_i(makes10), .write_address_i(address10), .write_data_i(grades10_i),
    .read_i(reads15_i), .read_address_i(next_address15_i), .read_data_o(grades0_o)
  );
  core_ram #(.Width($bits(facts_q0))) facts (
    .clk_i, .write_i(is_new_q0), .write_address_i(address_q0), .write_data_i(facts_q0),
    .read_i(reads15_i), .read_address_i(next_address15_i), .read_data_o(stored_facts)
  );
  core_ram #(.Width($bits(progress7_i) + 64)) progress (
    .clk_i, .write_i(saves7_i), .write_address_i(parent_address7_i),
    .write_data_i({progress7_i, todo7_i}),
    .read_i(reads15_i), .read_address_i(next_address15_i), .read_data_o({progress0_o, stored_todo})
  );

  assign facts0_o = is_new_q0 ? facts_q0 : stored_facts;
  assign todo0_o = is_new_q0 ? targets0 : stored_todo;
endmodule
