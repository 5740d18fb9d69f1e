// Finds legal moves, and only those, with two ray arrays: a wide one, in which all of one side's
// sliders radiate, and a narrow one, in which one square does.
//
//   step                 wide    narrow   gives
//   Threats, FindVictim  enemy   king     checks, pins and king moves, from the next cycle
//   Passant*                     king     passant_safe_o, at once
//   Reach                mover            targets_o and noisy_targets_o, from the next cycle
//   Radiate                      target   aggressors_o, at once
//
// FindVictim repeats Threats, while the arrays would be idle, so the stack need not hold pins.
`default_nettype none

module core_movegen (
  input  logic               clk_i,
  input  logic [3:0]         step_i,
  // The position
  input  core_pkg::board_t   board_i,
  input  logic               side_i,
  input  logic [3:0]         castling_i,
  input  core_pkg::passant_t passant_i,
  output logic               in_check_o,
  output logic               passant_near_o,  // a pawn stands beside that on passant_i.file
  output logic               passant_safe_o,
  // Victims
  output logic [63:0]        targets_o,
  output logic [63:0]        noisy_targets_o,  // of captures and promotions
  output logic [63:0]        special_o,        // empty squares for promotion or en passant
  // Aggressors
  input  logic [5:0]         target_i,
  input  logic               target_empty_i,
  input  logic               quiescent_i,
  output logic [63:0]        aggressors_o
);
  localparam logic [63:0] LastRanks = 64'hFF00_0000_0000_00FF;

  function automatic logic [63:0] forward(input logic side, input logic [63:0] set);
    forward = side ? set >> 8 : set << 8;
  endfunction

  // A pawn's capture along the axis of a1-h8, and along that of h1-a8.
  function automatic logic [63:0] take_rising(input logic side, input logic [63:0] set);
    take_rising = side ? core_pkg::west(set) >> 8 : core_pkg::east(set) << 8;
  endfunction

  function automatic logic [63:0] take_falling(input logic side, input logic [63:0] set);
    take_falling = side ? core_pkg::east(set) >> 8 : core_pkg::west(set) << 8;
  endfunction

  function automatic logic [63:0] knight_leaps(input logic [63:0] set);
    logic [63:0] one, two;
    one = core_pkg::east(set) | core_pkg::west(set);
    two = core_pkg::east(core_pkg::east(set)) | core_pkg::west(core_pkg::west(set));
    knight_leaps = one << 16 | one >> 16 | two << 8 | two >> 8;
  endfunction

  // The set and the squares around it.
  function automatic logic [63:0] king_steps(input logic [63:0] set);
    logic [63:0] row;
    row = set | core_pkg::east(set) | core_pkg::west(set);
    king_steps = row | row << 8 | row >> 8;
  endfunction

  // The king's targets on its back rank, given {long, short} rights.
  function automatic logic [7:0] castles(input logic [1:0] rights, input logic [7:0] empty,
                                         input logic [7:0] danger);
    castles = '0;
    castles[6] = rights[0] && (~empty & 8'h60) == '0 && (danger & 8'h70) == '0;
    castles[2] = rights[1] && (~empty & 8'h0E) == '0 && (danger & 8'h1C) == '0;
  endfunction

  function automatic logic several(input logic [7:0] set);
    several = ((set << 1 | set << 2 | set << 3 | set << 4 | set << 5 | set << 6 | set << 7)
               & set) != '0;
  endfunction

  logic [63:0] own, enemy, empty, king, pawns, straight, diagonal;
  logic unused_black;
  assign unused_black = ^board_i.black;
  assign own = board_i.own;
  assign enemy = board_i.enemy;
  assign empty = board_i.empty;
  assign king = board_i.kings & own;
  assign pawns = board_i.pawns & own;
  assign straight = board_i.rooks | board_i.queens;
  assign diagonal = board_i.bishops | board_i.queens;

  // The mover's pieces that no pin keeps from moving along each axis.
  logic [63:0] free_rank_q, free_file_q, free_rising_q, free_falling_q;
  logic [63:0] king_moves_q, checkers_q, blocks_q;

  // En passant

  logic [63:0] passant_pawn, passant_square, passant_west, passant_east, passant_taker;
  logic [63:0] passant_target, passant_takers;
  assign passant_pawn = core_pkg::square_set({side_i ? 3'd3 : 3'd4, passant_i.file});
  assign passant_square = forward(side_i, passant_pawn);
  assign passant_west = core_pkg::west(passant_pawn) & pawns;
  assign passant_east = core_pkg::east(passant_pawn) & pawns;
  assign passant_taker = step_i == core_pkg::PassantWest ? passant_west : passant_east;
  assign passant_near_o = (passant_west | passant_east) != '0;
  assign passant_target = passant_i.west || passant_i.east ? passant_square : '0;
  assign passant_takers = (passant_i.west ? passant_west : '0) |
                          (passant_i.east ? passant_east : '0);
  assign special_o = forward(side_i, pawns) & LastRanks | passant_target;

  // The arrays

  logic scanning, trying_passant;
  logic [63:0] wide_open, origin, narrow_open;
  assign scanning = step_i == core_pkg::Threats || step_i == core_pkg::FindVictim;
  assign trying_passant = step_i == core_pkg::PassantWest || step_i == core_pkg::PassantEast;
  // Enemy rays pass through the king, who cannot step back along them.
  assign wide_open = scanning ? empty | king : empty;
  assign origin = step_i == core_pkg::Radiate ? core_pkg::square_set(target_i) : king;
  assign narrow_open =
      trying_passant ? (empty | passant_pawn | passant_taker) & ~passant_square : empty;

  for (genvar axis = 0; axis < 4; axis++) begin : g_axis
    localparam int Step = axis == 0 ? 1 : axis == 1 ? 8 : axis == 2 ? 9 : 7;
    logic [63:0] sliders, free, wide_up, wide_down, narrow_up, narrow_down;
    logic [63:0] attacks, seen, meeting;
    assign sliders = axis < 2 ? straight : diagonal;
    assign free = axis == 0 ? free_rank_q : axis == 1 ? free_file_q :
                  axis == 2 ? free_rising_q : free_falling_q;

    core_rays #(.Step(Step)) wide (
      .sources_i(sliders & (scanning ? enemy : free)),
      .open_i   (wide_open),
      .up_o     (wide_up),
      .down_o   (wide_down)
    );
    core_rays #(.Step(Step)) narrow (
      .sources_i(origin),
      .open_i   (narrow_open),
      .up_o     (narrow_up),
      .down_o   (narrow_down)
    );

    assign attacks = wide_up | wide_down;
    assign seen = (narrow_up | narrow_down) & sliders;
    // An enemy ray meets the king's head on: on a pinned piece, or on the squares of a check.
    assign meeting = wide_up & narrow_down | wide_down & narrow_up;
  end

  logic [63:0] free_knights, attacks, slider_checks, knights_seen;
  assign free_knights = free_rank_q & free_file_q;
  assign attacks = g_axis[0].attacks | g_axis[1].attacks | g_axis[2].attacks | g_axis[3].attacks |
                   knight_leaps(board_i.knights & (scanning ? enemy : free_knights));
  assign slider_checks =
      (g_axis[0].seen | g_axis[1].seen | g_axis[2].seen | g_axis[3].seen) & enemy;
  assign knights_seen = knight_leaps(origin) & board_i.knights;
  // Any other check is by the pawn that is taken.
  assign passant_safe_o = passant_taker != '0 && slider_checks == '0;

  // Threats

  logic [63:0] enemy_pawns, danger, castle_targets, pins_straight, pins_diagonal;
  assign enemy_pawns = board_i.pawns & enemy;
  assign danger = attacks | take_rising(!side_i, enemy_pawns) |
                  take_falling(!side_i, enemy_pawns) | king_steps(board_i.kings & enemy);
  assign castle_targets = side_i ? {castles(castling_i[3:2], empty[63:56], danger[63:56]), 56'b0}
                                 : {56'b0, castles(castling_i[1:0], empty[7:0], danger[7:0])};
  assign pins_straight = g_axis[0].meeting | g_axis[1].meeting;
  assign pins_diagonal = g_axis[2].meeting | g_axis[3].meeting;

  always_ff @(posedge clk_i) begin
    if (scanning) begin
      free_rank_q <= own & ~(g_axis[1].meeting | pins_diagonal);
      free_file_q <= own & ~(g_axis[0].meeting | pins_diagonal);
      free_rising_q <= own & ~(g_axis[3].meeting | pins_straight);
      free_falling_q <= own & ~(g_axis[2].meeting | pins_straight);
      blocks_q <= (pins_straight | pins_diagonal) & empty;
      checkers_q <= slider_checks | knights_seen & enemy |
                    (take_rising(side_i, king) | take_falling(side_i, king)) & enemy_pawns;
      king_moves_q <= king_steps(king) & ~own & ~danger | castle_targets;
    end
  end

  // Where pieces other than the king may go.
  logic [63:0] evasions;
  assign in_check_o = checkers_q != '0;
  always_comb begin
    if (!in_check_o) evasions = '1;
    else if (several(core_pkg::files_of(checkers_q))) evasions = '0;
    else if (several(core_pkg::ranks_of(checkers_q))) evasions = '0;
    else evasions = blocks_q | checkers_q;
  end

  // Victims

  logic [63:0] third_rank, pushes, double_pushes, pawn_captures;
  assign third_rank = side_i ? 64'hFF << 40 : 64'hFF << 16;
  assign pushes = forward(side_i, pawns & free_file_q) & empty;
  assign double_pushes = forward(side_i, pushes & third_rank) & empty;
  assign pawn_captures = (take_rising(side_i, pawns & free_rising_q) |
                          take_falling(side_i, pawns & free_falling_q)) & enemy;

  logic [63:0] pawn_noisy_q;
  always_ff @(posedge clk_i) begin
    if (step_i == core_pkg::Reach) begin
      targets_o <= (attacks & ~own | pushes | double_pushes | pawn_captures) & evasions |
                   king_moves_q | passant_target;
      pawn_noisy_q <= pushes & LastRanks & evasions | passant_target;
    end
  end
  assign noisy_targets_o = targets_o & enemy | pawn_noisy_q;

  // Aggressors

  function automatic logic [63:0] pushers(input logic side, input logic [63:0] target,
                                          input logic [63:0] passable);
    pushers = forward(!side, target | forward(!side, target) & passable);
  endfunction

  logic [63:0] pawn_aggressors, piece_aggressors;
  logic pawns_only;
  assign pawns_only = quiescent_i && target_empty_i;
  assign pawn_aggressors = board_i.pawns & (
      target_empty_i ? pushers(side_i, origin, third_rank & empty) & free_file_q
                     : take_rising(!side_i, origin) & free_rising_q |
                       take_falling(!side_i, origin) & free_falling_q);
  assign piece_aggressors = g_axis[0].seen & free_rank_q | g_axis[1].seen & free_file_q |
                            g_axis[2].seen & free_rising_q | g_axis[3].seen & free_falling_q |
                            knights_seen & free_knights;
  assign aggressors_o = (evasions[target_i] ? pawn_aggressors : '0) |
                        (evasions[target_i] && !pawns_only ? piece_aggressors : '0) |
                        (king_moves_q[target_i] && !pawns_only ? king : '0) |
                        (passant_target[target_i] ? passant_takers : '0);
endmodule
