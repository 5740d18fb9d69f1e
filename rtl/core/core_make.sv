// Make and unmake: what a move does to the board in each step, and which piece the running totals
// look up. They take one piece a cycle, spread over steps that the search needs anyway:
//
//   FindAggressor  lift the victim     ExtraLift  lift castling's rook, or the passed pawn
//   Make           lift the mover      ExtraDrop  drop that rook
//   Threats        drop the mover
//
// Unmake looks up nothing, since the stack restores the totals. Combinational.
`default_nettype none

module core_make (
  input  logic [3:0]           step_i,
  input  logic                 side_i,     // to move now: it changes after Make and after Unmake
  input  logic                 root_i,     // no move led to this position
  input  logic                 playing_i,  // in Make: the move is not skipped
  input  core_pkg::move_t      move_i,
  input  core_pkg::placement_t load_i,     // in Idle: a piece of the job's position
  // To the board
  output core_pkg::placement_t first_o,
  output core_pkg::placement_t second_o,
  // To the totals
  output core_pkg::placement_t lookup_o,
  output logic                 lift_o
);
  logic color, castle;
  logic [3:0] mover, placed, victim, extra;
  logic [5:0] extra_from, rook_to;

  assign color = side_i == (step_i == core_pkg::FindAggressor || step_i == core_pkg::Make ||
                            step_i == core_pkg::ExtraUndo);
  assign castle = move_i.kind == core_pkg::MoveCastle;
  assign mover = {move_i.mover, color};
  assign placed = move_i.kind[2] ? {move_i.kind - 3'd3, color} : mover;
  assign victim = move_i.victim == core_pkg::NoType ? core_pkg::NoPiece : {move_i.victim, !color};
  assign extra = castle ? {core_pkg::Rook, color} : {core_pkg::Pawn, !color};
  assign extra_from = {move_i.from[5:3], castle ? {3{move_i.to[2]}} : move_i.to[2:0]};
  assign rook_to = {move_i.from[5:3], move_i.to[2] ? 3'd5 : 3'd3};

  always_comb begin
    first_o = {1'b0, core_pkg::NoPiece, move_i.from};
    second_o = {1'b0, placed, move_i.to};
    lookup_o = {1'b0, placed, move_i.to};
    lift_o = 1'b1;
    case (step_i)
      core_pkg::Idle: begin
        first_o = load_i;
        lookup_o = load_i;
        lift_o = 1'b0;
      end
      core_pkg::FindAggressor: lookup_o = {victim != core_pkg::NoPiece, victim, move_i.to};
      core_pkg::Make: begin
        first_o.valid = playing_i;
        second_o.valid = playing_i;
        lookup_o = {playing_i, mover, move_i.from};
      end
      core_pkg::ExtraLift: begin
        first_o = {1'b1, core_pkg::NoPiece, extra_from};
        second_o = {castle, extra, rook_to};
        lookup_o = {1'b1, extra, extra_from};
      end
      core_pkg::ExtraDrop: begin
        lookup_o = {castle, extra, rook_to};
        lift_o = 1'b0;
      end
      core_pkg::Threats: begin
        lookup_o.valid = !root_i;
        lift_o = 1'b0;
      end
      core_pkg::Unmake: begin
        first_o = {!root_i, mover, move_i.from};
        second_o = {!root_i, victim, move_i.to};
      end
      core_pkg::ExtraUndo: begin
        first_o = {1'b1, extra, extra_from};
        second_o = {castle, core_pkg::NoPiece, rook_to};
      end
      default: ;
    endcase
  end
endmodule
