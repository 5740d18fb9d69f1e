// Stages 8 and 9: one side's mobility, threats and king danger, from the sets that move generation
// needs anyway, as the addresses of host/eval/core_terms.h.
`default_nettype none

module core_attack_terms #(
  parameter logic IsMover = 1'b1
) (
  input  logic              clk_i,
  input  logic              enters8_i,
  input  core_pkg::pieces_t pieces8_i,
  input  core_pkg::sight_t  ours8_i,
  input  core_pkg::sight_t  theirs8_i,
  input  logic [19:0]       counts9_i,    // from core_pawn_terms
  output logic [53:0]       addresses9_o  // from the lowest: the four types, threats, danger
);
  function automatic logic [63:0] forward(input logic [63:0] set);
    forward = IsMover ? set << 8 : set >> 8;
  endfunction

  function automatic logic meets(input logic [63:0] a, input logic [63:0] b);
    meets = (a & b) != '0;
  endfunction

  // The count of each quarter of the board; the next stage adds them.
  function automatic logic [19:0] count_quarters(input logic [63:0] set);
    for (int i = 0; i < 4; i++) count_quarters[5*i+:5] = 5'($countones(set[16*i+:16]));
  endfunction

  // A king's ring spans three ranks and three files, so it folds onto nine bits without loss.
  function automatic logic [8:0] fold_ring(input logic [63:0] set);
    logic [23:0] ranks;
    ranks = set[23:0] | set[47:24] | {8'b0, set[63:48]};
    for (int i = 0; i < 3; i++)
      fold_ring[3*i+:3] = ranks[8*i+:3] | ranks[8*i+3+:3] | {1'b0, ranks[8*i+6+:2]};
  endfunction

  logic [63:0] ours, victims, area, minors, rooks, queens, officers, by_minors, hanging, pushes;
  logic [63:0] ring, safe;
  logic unused;
  assign unused = ^{pieces8_i.kings, theirs8_i.king, theirs8_i.king_diagonals, theirs8_i.king_lines,
                    theirs8_i.king_leaps};
  assign ours = IsMover ? pieces8_i.own : pieces8_i.enemy;
  assign victims = IsMover ? pieces8_i.enemy : pieces8_i.own;
  assign area = ~(pieces8_i.pawns & ours | theirs8_i.pawns);
  assign minors = victims & (pieces8_i.knights | pieces8_i.bishops);
  assign rooks = victims & pieces8_i.rooks;
  assign queens = victims & pieces8_i.queens;
  assign officers = minors | rooks | queens;
  assign by_minors = ours8_i.knights | ours8_i.bishops;
  assign hanging = ours8_i.any & ~theirs8_i.any;
  assign pushes = forward(pieces8_i.pawns & ours) & pieces8_i.empty & ~theirs8_i.pawns &
                  (ours8_i.any | ~theirs8_i.any);
  assign ring = ours8_i.king;
  assign safe = ~victims & (~ours8_i.any | ring & ~ours8_i.twice & theirs8_i.twice);

  logic [19:0] knights_q9, bishops_q9, rooks_q9, queens_q9;
  logic [8:0] threats_q9, ring_q9;
  logic [3:0] attackers_q9, checks_q9;
  logic weak_q9, faces_queen_q9;
  always_ff @(posedge clk_i) begin
    if (enters8_i) begin
      knights_q9 <= count_quarters(ours8_i.knights & area);
      bishops_q9 <= count_quarters(ours8_i.bishops & area);
      rooks_q9 <= count_quarters(ours8_i.rooks & area);
      queens_q9 <= count_quarters(ours8_i.queens & area);
      threats_q9 <= {
        meets(ours8_i.any & ~theirs8_i.pawns, minors | rooks),
        meets(forward(core_pkg::beside(pushes)), officers),
        meets(by_minors, minors),
        meets(hanging, victims & pieces8_i.pawns),
        meets(hanging, officers),
        meets(by_minors | ours8_i.rooks, queens),
        meets(by_minors, rooks),
        meets(ours8_i.pawns, rooks | queens),
        meets(ours8_i.pawns, minors)
      };
      ring_q9 <= fold_ring(ring & theirs8_i.any);
      attackers_q9 <= {meets(ring, theirs8_i.knights), meets(ring, theirs8_i.bishops),
                       meets(ring, theirs8_i.rooks), meets(ring, theirs8_i.queens)};
      checks_q9 <= {meets(safe, theirs8_i.knights & ours8_i.king_leaps),
                    meets(safe, theirs8_i.bishops & ours8_i.king_diagonals),
                    meets(safe, theirs8_i.rooks & ours8_i.king_lines),
                    meets(safe, theirs8_i.queens & (ours8_i.king_diagonals | ours8_i.king_lines))};
      weak_q9 <= meets(ring & ~ours8_i.twice, theirs8_i.any);
      faces_queen_q9 <= queens != '0;
    end
  end

  // Mobility, in ones or in twos, up to 15.
  function automatic logic [3:0] mobility(input logic [19:0] quarters, input logic in_twos);
    logic [6:0] sum;
    sum = (7'(quarters[4:0]) + 7'(quarters[9:5]) + 7'(quarters[14:10]) +
        7'(quarters[19:15])) >> in_twos;
    mobility = sum[6:4] != '0 ? 4'd15 : sum[3:0];
  endfunction

  function automatic logic [1:0] count_to_3(input logic [3:0] set);
    count_to_3 = set == '1 ? 2'd3 : 2'($countones(set));
  endfunction

  logic [3:0] ring_count;
  assign ring_count = 4'($countones(ring_q9));
  assign addresses9_o = {
    faces_queen_q9, weak_q9, count_to_3(checks_q9), count_to_3(attackers_q9),
    ring_count[3] ? 3'd7 : ring_count[2:0],
    threats_q9,
    counts9_i[19:15], mobility(queens_q9, 1'b1),
    counts9_i[14:10], mobility(rooks_q9, 1'b1),
    counts9_i[9:5], mobility(bishops_q9, 1'b1),
    counts9_i[4:0], mobility(knights_q9, 1'b0)
  };
endmodule
