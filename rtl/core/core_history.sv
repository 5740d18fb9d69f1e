// What a slot learns about quiet moves: a killer for each ply, and a counter for each side, type
// and target. The counters' top bits are also kept as sets of squares, which grade a whole node.
`default_nettype none

module core_history (
  input  logic            clk_i,
  input  logic            forget_i,
  input  logic [10:0]     forget_address_i,
  // A quiet move has been answered
  input  logic            teaches1_i,
  input  logic            refutes1_i,
  input  logic [8:0]      address1_i,  // {slot, ply}
  input  logic            black1_i,
  input  logic [4:0]      depth1_i,
  input  core_pkg::hint_t move1_i,
  // The killer comes with the node, in the cycle after its address
  input  logic [8:0]      next_address_i,
  output core_pkg::hint_t killer0_o,
  // For a new node
  input  logic [4:0]      side9_i,  // {slot, black}
  output logic [383:0]    liked9_o
);
  localparam logic [3:0] Start = 4'(wire_pkg::CORE_HISTORY_START);

  core_ram #(.Width(9)) killers (
    .clk_i,
    .write_i        (forget_i || (teaches1_i && refutes1_i)),
    .write_address_i(forget_i ? forget_address_i[8:0] : address1_i),
    .write_data_i   (forget_i ? {core_pkg::NoType, 6'b0} : move1_i),
    .read_i         (1'b1),
    .read_address_i (next_address_i),
    .read_data_o    (killer0_o)
  );

  // A word is a rank's eight counters, at {slot, black, type, rank}.
  logic [10:0] address1, address_q2, address_q3, address_q4;
  logic [31:0] word2, word_q3, word_q4;
  logic [5:0] reward_q2, reward_q3;
  logic [4:0] raised;
  logic [3:0] counter, updated;
  logic [2:0] file_q2, file_q3;
  logic teaches_q2, teaches_q3, writes_q4, refutes_q2, refutes_q3;
  assign address1 = {address1_i[8:5], black1_i, move1_i.mover, move1_i.to[5:3]};
  assign counter = word_q3[{file_q3, 2'b0}+:4];
  assign raised = {1'b0, counter} + {1'b0, reward_q3[3:0]};
  assign updated = !refutes_q3 ? counter - {3'b0, counter != '0} :
                   raised[4] || reward_q3[5:4] != '0 ? 4'(wire_pkg::CORE_HISTORY_MAX) :
                                                       raised[3:0];

  core_ram #(.AddressBits(11)) counters (
    .clk_i, .write_i(writes_q4), .write_address_i(address_q4), .write_data_i(word_q4),
    .read_i(teaches1_i), .read_address_i(address1), .read_data_o(word2)
  );

  always_ff @(posedge clk_i) begin
    {teaches_q2, refutes_q2, address_q2, file_q2} <=
        {teaches1_i, refutes1_i, address1, move1_i.to[2:0]};
    reward_q2 <= {1'b0, depth1_i} + 6'(wire_pkg::CORE_HISTORY_REWARD);
    {teaches_q3, refutes_q3, address_q3, file_q3} <= {teaches_q2, refutes_q2, address_q2, file_q2};
    {reward_q3, word_q3} <= {reward_q2, word2};
    writes_q4 <= forget_i || teaches_q3;
    address_q4 <= forget_i ? forget_address_i : address_q3;
    for (int file = 0; file < 8; file++)
      word_q4[4*file+:4] <= forget_i ? Start : file_q3 == 3'(file) ? updated : word_q3[4*file+:4];
  end

  logic [7:0] top_bits;
  always_comb for (int file = 0; file < 8; file++) top_bits[file] = word_q4[4*file+3];

  for (genvar row = 0; row < 48; row++) begin : g_row
    core_slot_ram #(.Width(8), .AddressBits(5)) liked (
      .clk_i,
      .write_i        (writes_q4 && address_q4[5:0] == 6'(row)),
      .write_address_i(address_q4[10:6]),
      .write_data_i   (top_bits),
      .read_address_i (side9_i),
      .read_data_o    (liked9_o[8*row+:8])
    );
  end
endmodule
