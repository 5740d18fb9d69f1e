// Stages 7 to 13: the evaluation of host/eval/core_eval.h. A small core has only the piece-square
// sums, and scores as if every other weight were zero.
`default_nettype none

module core_eval #(
  parameter logic Small = 1'b0
) (
  input  logic               clk_i,
  input  core_pkg::weight_t  weight_i,
  input  core_pkg::change_t  change7_i,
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
  output logic signed [15:0] eval14_o
);
  logic [19:0] excess11, endgame11;
  logic [7:0] own_scale13, enemy_scale13;
  logic signed [21:0] network12;
  if (Small) begin : g_small
    logic unused;
    assign unused = ^{weight_i, change7_i, enters7_i, pieces7_i, pieces8_i, ours8_i, theirs8_i};
    assign {excess11, endgame11, network12} = '0;
    assign {own_scale13, enemy_scale13} = {2{8'd128}};
  end else begin : g_full
    core_terms terms (
      .clk_i, .weight_i, .enters7_i, .pieces7_i, .pieces8_i, .ours8_i, .theirs8_i, .own_force9_i,
      .enemy_force9_i, .excess11_o(excess11), .endgame11_o(endgame11),
      .own_scale13_o(own_scale13), .enemy_scale13_o(enemy_scale13)
    );
    core_network network (
      .clk_i, .weight_i, .change7_i, .empty8_i(pieces8_i.empty), .network12_o(network12)
    );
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
                 26'(network12);
  assign lead = lead_q13[20:13] == '0 || lead_q13[20:13] == '1 ? lead_q13[13:0] :
                {lead_q13[20], {13{!lead_q13[20]}}};
  assign scaled = lead * $signed({1'b0, lead_q13[20] ? enemy_scale13 : own_scale13});

  always_ff @(posedge clk_i) begin
    force_q10 <= {1'b0, own_force9_i} + {1'b0, enemy_force9_i};
    phase_q11 <= force_q10[7:5] != '0 ? 6'd32 : force_q10[5:0];
    phase_q12 <= phase_q11;
    {piece_excess_q11, piece_endgame_q11} <= {excess10_i, endgame10_i};
    excess_q12 <= piece_excess_q11 + excess11;
    endgame_q12 <= piece_endgame_q11 + endgame11;
    lead_q13 <= blend[25:5];
    eval14_o <= scaled[22:7];
  end
endmodule
