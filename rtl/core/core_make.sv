// Stage 6: makes the move on a copy of the board, turns that round, and sets the child's depth.
// There is no unmake, since the parent stays on the stack.
`default_nettype none

module core_make (
  input  logic                clk_i,
  input  core_pkg::turn_t     turn6_i,
  input  logic [2:0]          action6_i,
  input  core_pkg::facts_t    facts6_i,
  input  core_pkg::progress_t progress6_i,
  input  core_pkg::load_t     load6_i,
  input  logic [17:0]         lateness6_i,  // at this depth, as the move's number doubles
  // From core_deferrals
  input  logic                has_deferred6_i,
  input  logic [63:0]         deferred6_i,
  input  logic [5:0]          deferred_count6_i,
  // From core_aggressor
  input  logic [2:0]          mover6_i,
  input  logic [5:0]          from6_i,
  input  logic [5:0]          to6_i,
  input  logic [2:0]          victim6_i,
  input  logic                is_favourite6_i,
  input  logic                is_urgent6_i,
  input  logic                is_safe6_i,
  input  logic                is_passant6_i,
  input  logic                is_castling6_i,
  input  core_pkg::board_t    board6_i,
  input  logic [63:0]         todo6_i,
  // The parent, to go back on the stack
  output logic                saves7_o,
  output core_pkg::progress_t progress7_o,
  output logic [63:0]         todo7_o,
  // The child
  output core_pkg::change_t   change7_o,
  output logic                makes7_o,
  output logic                enters7_o,  // not while pieces are still to be loaded
  output logic [8:0]          address7_o,
  output core_pkg::board_t    board7_o,
  output core_pkg::origin_t   origin7_o,
  output core_pkg::parent_t   parent7_o
);
  localparam logic signed [5:0] DepthMin = 6'(-wire_pkg::CORE_RECAPTURE_PLIES);

  logic picks, repeats, passes, revisits, moves, unused;
  assign unused = ^{turn6_i, facts6_i};
  assign picks = action6_i == core_pkg::NextTarget || action6_i == core_pkg::NextAggressor;
  assign repeats = action6_i == core_pkg::Replay || action6_i == core_pkg::Promote;
  assign passes = action6_i == core_pkg::Pass;
  assign revisits = action6_i == core_pkg::Revisit;
  assign moves = repeats || (picks && mover6_i != core_pkg::NoType);

  core_pkg::move_t move;
  always_comb begin
    move = progress6_i.move;
    if (action6_i == core_pkg::Promote) move.kind = progress6_i.move.kind - 3'd1;
    if (picks) begin
      move = {mover6_i, core_pkg::MoveNormal, to6_i, from6_i};
      if (mover6_i == core_pkg::Pawn && to6_i[5:3] == 3'd7) move.kind = core_pkg::MovePromoteQueen;
      else if (mover6_i == core_pkg::Pawn && is_passant6_i) move.kind = core_pkg::MoveEnPassant;
      else if (mover6_i == core_pkg::King && is_castling6_i) move.kind = core_pkg::MoveCastle;
    end
  end

  // The board

  logic castles, takes_passant, from_nothing;
  logic [2:0] placed, taken;
  logic [5:0] to;
  assign castles = (picks || repeats) && is_castling6_i && move.mover == core_pkg::King;
  assign takes_passant = (picks || repeats) && is_passant6_i && move.mover == core_pkg::Pawn;
  assign from_nothing = load6_i.valid && load6_i.is_first;
  assign to = load6_i.valid ? load6_i.square : to6_i;
  assign placed = load6_i.valid ? load6_i.placed : !moves ? core_pkg::NoType :
                  move.kind[2] ? move.kind - 3'd3 : move.mover;
  assign taken = castles ? core_pkg::CastlingRook : takes_passant ? core_pkg::Pawn :
                 moves ? victim6_i : core_pkg::NoType;

  core_pkg::change_t change;
  assign change.valid = moves || passes || load6_i.valid;
  assign change.from_nothing = from_nothing;
  assign change.loads = load6_i.valid;
  assign change.black = load6_i.valid ? !load6_i.origin.black : facts6_i.origin.black;
  assign change.lifted = {moves ? move.mover : core_pkg::NoType, move.from};
  assign change.dropped = {placed, to};
  assign change.taken = {taken, to[5:4], to[3] && !takes_passant, to[2:0]};
  assign change.parent_address = {turn6_i.slot, turn6_i.ply};
  assign change.child_address = {turn6_i.slot, turn6_i.ply + {4'b0, !load6_i.valid}};

  logic [63:0] origin, arrival, vacated, rook, enemy;
  assign origin = moves ? core_pkg::square_set(move.from) : '0;
  assign arrival = moves || (load6_i.valid && load6_i.placed != core_pkg::NoType) ?
                   core_pkg::square_set(to) : '0;
  assign vacated = origin | (takes_passant ? core_pkg::square_set({3'd4, to6_i[2:0]}) : '0) |
                   (!castles ? '0 : to6_i[2] ? 64'h80 : 64'h01) | {64{from_nothing}};
  assign rook = !castles ? '0 : to6_i[2] ? 64'h20 : 64'h08;
  assign enemy = ~board6_i.own & ~(board6_i.type2 & board6_i.type1);

  function automatic logic [63:0] plane(input logic [63:0] old, input logic [63:0] gone,
                                        input logic [63:0] new_piece, input logic [63:0] new_rook,
                                        input logic if_empty, input logic if_placed,
                                        input logic if_rook);
    plane = if_empty ? old | gone : old & ~gone;
    plane = if_rook ? plane | new_rook : plane & ~new_rook;
    plane = core_pkg::mirror(plane & ~new_piece | new_piece & {64{if_placed}});
  endfunction

  // The depth

  function automatic logic [2:0] floor_log2(input logic [6:1] value);
    floor_log2 = core_pkg::highest_bit({1'b0, value});
  endfunction

  logic signed [5:0] depth;
  logic [6:0] number;
  logic [2:0] lateness;
  logic [3:0] added, spared, plies, reduction;
  logic is_noisy, reduces, keeps_depth, lacks_hint, resumes, may_defer, unused_number;
  assign depth = facts6_i.origin.depth;
  assign number = {1'b0, progress6_i.count} + 7'd1;
  assign unused_number = number[0];
  always_comb begin
    lateness = '0;
    for (int n = 1; n <= 6; n++)
      if (floor_log2(number[6:1]) == 3'(n)) lateness = lateness6_i[3*(n-1)+:3];
  end
  assign is_noisy = victim6_i != core_pkg::NoType || move.kind > core_pkg::MoveCastle;
  assign reduces = picks && turn6_i.features.late_move_reductions && progress6_i.count != '0 &&
                   depth > 6'sd2 && !(is_noisy && is_safe6_i) && !facts6_i.in_check;
  assign added = 4'(lateness) + 4'(facts6_i.behind) + 4'(facts6_i.origin.expects_cut) +
                 4'(!facts6_i.improving) + 4'(!is_favourite6_i) + 4'(!is_safe6_i);
  assign spared = {2'b0, is_noisy, is_favourite6_i && is_urgent6_i};
  assign keeps_depth = turn6_i.features.check_extension && facts6_i.in_check && depth > 6'sd0;
  assign lacks_hint = turn6_i.features.late_move_reductions && turn6_i.ply != '0 &&
                      depth >= 6'(wire_pkg::CORE_HINTLESS_DEPTH) &&
                      facts6_i.hint.mover == core_pkg::NoType;
  assign resumes = repeats && turn6_i.resumes;
  assign may_defer = (picks || resumes) && progress6_i.count != '0 && !progress6_i.is_revisiting;

  // The reduction is finished in stage 7, to keep this one short.
  logic [3:0] added_q7, spared_q7;
  logic reduces_q7, was_reduced_q7;
  core_pkg::origin_t origin_q7;
  core_pkg::parent_t parent_q7;
  core_pkg::progress_t progress_q7;
  assign plies = added_q7 - spared_q7;
  assign reduction = reduces_q7 && added_q7 > spared_q7 ? plies : '0;
  always_comb begin
    origin7_o = origin_q7;
    parent7_o = parent_q7;
    progress7_o = progress_q7;
    parent7_o.reduced = reduction != '0 || was_reduced_q7;
    progress7_o.reduced = reduction != '0 || was_reduced_q7;
    if (reduction != '0) begin
      origin7_o.expects_cut = 1'b1;
      origin7_o.depth = 5'(plies) >= origin_q7.depth[4:0] ? 6'd1 : origin_q7.depth - 6'(plies);
    end
  end

  // A move that is resumed has the depth that it had two turns before.
  logic [4:0] last_depth6;
  core_slot_ram #(.Width(5)) last_depths (
    .clk_i, .write_i(enters7_o), .write_address_i(address7_o[8:5]),
    .write_data_i(origin7_o.depth[4:0]), .read_address_i(turn6_i.slot), .read_data_o(last_depth6)
  );

  function automatic logic [3:0] rights_lost(input logic [5:0] square);
    rights_lost = {square == 6'd56, square == 6'd63, square == 6'd4 || square == 6'd0,
                   square == 6'd4 || square == 6'd7};
  endfunction

  logic [3:0] castling;
  logic signed [5:0] passed_depth;
  logic is_reversible;
  assign castling = facts6_i.origin.castling &
      ~(moves ? rights_lost(move.from) | rights_lost(to6_i) : '0);
  assign passed_depth = depth - {3'b0, depth[4:2]} - 6'(wire_pkg::CORE_NULL_MOVE_REDUCTION);
  assign is_reversible = move.mover != core_pkg::Pawn && victim6_i == core_pkg::NoType;

  assign makes7_o = change7_o.valid;
  assign address7_o = change7_o.child_address;
  always_ff @(posedge clk_i) begin
    saves7_o <= picks || repeats || passes || revisits;
    change7_o <= change;
    enters7_o <= moves || passes || (load6_i.valid && load6_i.is_last);
    {added_q7, spared_q7, reduces_q7} <= {added, spared, reduces};
    was_reduced_q7 <= resumes && progress6_i.reduced;

    todo7_o <= revisits ? deferred6_i : todo6_i & ~origin;
    progress_q7 <= progress6_i;
    progress_q7.move <= move;
    progress_q7.quiet <= !is_noisy;
    progress_q7.passed <= passes;
    progress_q7.has_deferred <= has_deferred6_i;
    // They are numbered as they were, so that they are reduced alike and found in the hash table.
    if (revisits) {progress_q7.count, progress_q7.is_revisiting} <= {deferred_count6_i, 1'b1};
    if (action6_i != core_pkg::Replay) begin
      progress_q7.promoting <=
          moves && move.kind > core_pkg::MovePromoteKnight && !facts6_i.quiescent &&
          !(turn6_i.features.late_move_pruning && depth <= 6'(wire_pkg::CORE_UNSAFE_DEPTH));
    end

    if (change.valid) begin
      board7_o.own <= core_pkg::mirror(enemy & ~arrival & ~vacated);
      board7_o.type2 <= plane(board6_i.type2, vacated, arrival, rook, 1'b1, placed[2], 1'b0);
      board7_o.type1 <= plane(board6_i.type1, vacated, arrival, rook, 1'b1, placed[1], 1'b1);
      board7_o.type0 <= plane(board6_i.type0, vacated, arrival, rook, 1'b0, placed[0], 1'b1);
    end

    origin_q7.black <= !facts6_i.origin.black;
    origin_q7.castling <= {castling[1:0], castling[3:2]};
    origin_q7.passant <= moves && move.mover == core_pkg::Pawn && move.from[5:3] == 3'd1 &&
                         to6_i[5:3] == 3'd3;
    origin_q7.passant_file <= to6_i[2:0];
    origin_q7.expects_cut <= !passes && !facts6_i.origin.expects_cut;
    if (passes) begin
      origin_q7.rule50 <= facts6_i.origin.rule50;
      origin_q7.past <= '0;
      origin_q7.depth <= passed_depth < 6'sd0 ? '0 : passed_depth;
    end else begin
      origin_q7.rule50 <= is_reversible ? facts6_i.origin.rule50 + 7'd1 : '0;
      origin_q7.past <= !is_reversible ? '0 : facts6_i.origin.past +
                        {4'b0, facts6_i.origin.past != 5'(wire_pkg::CORE_LOOK_BACK)};
      origin_q7.depth <= depth - 6'(!keeps_depth && depth != DepthMin) - 6'(lacks_hint);
    end
    if (resumes) begin
      origin_q7.depth <= {1'b0, last_depth6};
      if (progress6_i.reduced) origin_q7.expects_cut <= 1'b1;
    end
    parent_q7 <= {facts6_i.eval, facts6_i.parent_eval, facts6_i.expired, passes, 1'b0, may_defer,
                  picks, 1'b0, core_pkg::NoType, ~to6_i[5:3], to6_i[2:0]};
    if (load6_i.valid) begin
      origin_q7 <= load6_i.origin;
      parent_q7 <= {core_pkg::NoScore, core_pkg::NoScore, 6'b000001, load6_i.hint};
    end
  end
endmodule
