// Stages 7 to 13: the evaluation of host/eval/core_eval.h. Each side's features address its own
// copy of the tables, where the host has stored the sums of their weights.
`default_nettype none

module core_eval (
  input  logic               clk_i,
  input  core_pkg::weight_t  weight_i,
  input  logic               enters7_i,
  input  core_pkg::pieces_t  pieces7_i,
  input  core_pkg::pieces_t  pieces8_i,
  input  core_pkg::sight_t   ours8_i,
  input  core_pkg::sight_t   theirs8_i,
  // From core_sums
  input  logic [19:0]        excess10_i,
  input  logic [19:0]        endgame10_i,
  input  logic [6:0]         own_force9_i,
  input  logic [6:0]         enemy_force9_i,
  input  logic signed [15:0] network12_i,
  output logic signed [15:0] eval14_o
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

  logic [19:0] piece_excess_q11, piece_endgame_q11;
  logic [7:0] force_q10;
  logic [5:0] phase_q11, phase_q12;
  logic signed [19:0] excess_q12, endgame_q12;
  logic signed [25:0] blend;
  logic signed [20:0] lead_q13;
  logic signed [13:0] lead;
  logic signed [22:0] scaled;
  logic unused_fractions;
  assign unused_fractions = ^{blend[4:0], scaled[6:0]};
  assign blend = excess_q12 * $signed({1'b0, phase_q12}) + 26'($signed({endgame_q12, 5'b0})) +
                 26'($signed({network12_i, 4'b0}));
  assign lead = lead_q13[20:13] == '0 || lead_q13[20:13] == '1 ? lead_q13[13:0] :
                {lead_q13[20], {13{!lead_q13[20]}}};
  assign scaled = lead * $signed({1'b0, lead_q13[20] ? g_side[1].scale13 : g_side[0].scale13});

  always_ff @(posedge clk_i) begin
    force_q10 <= {1'b0, own_force9_i} + {1'b0, enemy_force9_i};
    phase_q11 <= force_q10[7:5] != '0 ? 6'd32 : force_q10[5:0];
    phase_q12 <= phase_q11;
    {piece_excess_q11, piece_endgame_q11} <= {excess10_i, endgame10_i};
    excess_q12 <= piece_excess_q11 + g_table[0].excess + g_table[1].excess + g_table[2].excess +
                  g_table[3].excess + g_table[4].excess + g_table[5].excess + g_table[6].excess +
                  g_table[7].excess + g_table[8].excess + g_table[9].excess + g_table[10].excess;
    endgame_q12 <= piece_endgame_q11 + g_table[0].endgame + g_table[1].endgame +
                   g_table[2].endgame + g_table[3].endgame + g_table[4].endgame +
                   g_table[5].endgame + g_table[6].endgame + g_table[7].endgame +
                   g_table[8].endgame + g_table[9].endgame + g_table[10].endgame;
    lead_q13 <= blend[25:5];
    eval14_o <= scaled[22:7];
  end
endmodule
