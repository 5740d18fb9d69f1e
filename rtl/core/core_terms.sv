// Stages 7 to 11: the evaluation's tables. Each side's features address its own copy of them, where
// the host has stored the sums of their weights.
`default_nettype none

module core_terms (
  input  logic              clk_i,
  input  core_pkg::weight_t weight_i,
  input  logic              enters7_i,
  input  core_pkg::pieces_t pieces7_i,
  input  core_pkg::pieces_t pieces8_i,
  input  core_pkg::sight_t  ours8_i,
  input  core_pkg::sight_t  theirs8_i,
  input  logic [6:0]        own_force9_i,
  input  logic [6:0]        enemy_force9_i,
  output logic [19:0]       excess11_o,
  output logic [19:0]       endgame11_o,
  output logic [7:0]        own_scale13_o,
  output logic [7:0]        enemy_scale13_o
);
  localparam int Tables = wire_pkg::WIRE_TABLE_SCALES;

  logic enters_q8, enters_q9;
  always_ff @(posedge clk_i) {enters_q8, enters_q9} <= {enters7_i, enters_q8};

  for (genvar side = 0; side < 2; side++) begin : g_side
    logic [9*Tables-1:0] addresses;
    logic [8:0] scale_address;
    logic [19:0] counts;
    logic [35:0] scale_entry;
    logic [7:0] scale13;
    logic unused_entry;
    assign unused_entry = ^scale_entry[35:8];

    core_pawn_terms #(.IsMover(side == 0)) pawn_terms (
      .clk_i, .enters7_i, .pieces7_i,
      .force9_i        (side == 0 ? own_force9_i : enemy_force9_i),
      .enemy_force9_i  (side == 0 ? enemy_force9_i : own_force9_i),
      .addresses9_o    (addresses[44:0]),
      .scale_address9_o(scale_address),
      .counts9_o       (counts)
    );
    core_attack_terms #(.IsMover(side == 0)) attack_terms (
      .clk_i, .pieces8_i,
      .enters8_i   (enters_q8),
      .ours8_i     (side == 0 ? ours8_i : theirs8_i),
      .theirs8_i   (side == 0 ? theirs8_i : ours8_i),
      .counts9_i   (counts),
      .addresses9_o(addresses[9*Tables-1:45])
    );
    core_table #(.Select(wire_pkg::WIRE_TABLE_SCALES)) scales (
      .clk_i, .weight_i, .look_i(enters_q9), .address_i(scale_address), .entry_o(scale_entry)
    );
    core_delay #(.Width(8), .Stages(3)) scale (
      .clk_i, .value_i(scale_entry[7:0]), .value_o(scale13)
    );
  end

  for (genvar i = 0; i < Tables; i++) begin : g_table
    // An entry of the first three tables sums several weights, and of the others only one.
    localparam int Bits = i < 3 ? 17 : 13;
    logic [35:0] ours, theirs;
    logic [Bits:0] excess_q11, endgame_q11;
    logic [19:0] excess, endgame;
    logic unused_entries;
    assign unused_entries = ^{ours, theirs};

    core_table #(.Select(wire_pkg::WIRE_TABLE_TERMS + i)) own_table (
      .clk_i, .weight_i, .look_i(enters_q9), .address_i(g_side[0].addresses[9*i+:9]), .entry_o(ours)
    );
    core_table #(.Select(wire_pkg::WIRE_TABLE_TERMS + i)) enemy_table (
      .clk_i, .weight_i, .look_i(enters_q9), .address_i(g_side[1].addresses[9*i+:9]),
      .entry_o(theirs)
    );
    always_ff @(posedge clk_i) begin
      excess_q11 <= ours[0+:Bits+1] - theirs[0+:Bits+1];
      endgame_q11 <= ours[18+:Bits+1] - theirs[18+:Bits+1];
    end
    assign excess = 20'($signed(excess_q11));
    assign endgame = 20'($signed(endgame_q11));
  end

  assign {own_scale13_o, enemy_scale13_o} = {g_side[0].scale13, g_side[1].scale13};
  assign excess11_o = g_table[0].excess + g_table[1].excess + g_table[2].excess +
                      g_table[3].excess + g_table[4].excess + g_table[5].excess +
                      g_table[6].excess + g_table[7].excess + g_table[8].excess +
                      g_table[9].excess + g_table[10].excess;
  assign endgame11_o = g_table[0].endgame + g_table[1].endgame + g_table[2].endgame +
                       g_table[3].endgame + g_table[4].endgame + g_table[5].endgame +
                       g_table[6].endgame + g_table[7].endgame + g_table[8].endgame +
                       g_table[9].endgame + g_table[10].endgame;
endmodule
