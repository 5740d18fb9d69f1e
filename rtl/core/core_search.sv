// One search: the control, wired to the board, the move generator and the evaluation.
// To run a job: clear_i, then its pieces and history at one a cycle or slower, then start_i.
`default_nettype none

module core_search (
  input  logic                 clk_i,
  input  logic                 rst_ni,
  input  core_pkg::weight_t    weight_i,
  // Loading
  input  logic                 clear_i,
  input  core_pkg::placement_t piece_i,
  input  logic                 history_valid_i,
  input  logic [31:0]          history_key_i,
  // Running
  input  logic                 start_i,
  input  logic                 cancel_i,
  input  core_pkg::job_t       job_i,
  output logic                 done_o,
  output core_pkg::result_t    result_o
);
  core_pkg::node_t node;
  core_pkg::move_t move;
  core_pkg::board_t board;
  core_pkg::totals_t totals;
  core_pkg::placement_t first, second, lookup;
  logic [63:0] targets, noisy_targets, special, aggressors;
  logic [31:0] key;
  logic signed [15:0] bias, static_score;
  logic [6:0] history_length;
  logic [5:0] ply, picked_square;
  logic [3:0] step;
  logic [2:0] picked_type;
  logic side, playing, lift, in_check, passant_near, passant_safe, repetition_busy, repeated;

  // Parts of the node concern only the control.
  logic unused_node;
  assign unused_node = ^node;

  core_control control (
    .clk_i, .rst_ni, .clear_i, .start_i, .cancel_i, .job_i, .done_o, .result_o,
    .history_length_i (history_length),
    .step_o           (step),
    .ply_o            (ply),
    .side_o           (side),
    .node_o           (node),
    .move_o           (move),
    .playing_o        (playing),
    .own_i            (board.own),
    .in_check_i       (in_check),
    .passant_near_i   (passant_near),
    .passant_safe_i   (passant_safe),
    .targets_i        (targets),
    .noisy_targets_i  (noisy_targets),
    .aggressors_i     (aggressors),
    .picked_square_i  (picked_square),
    .picked_type_i    (picked_type),
    .totals_i         (totals),
    .bias_o           (bias),
    .static_score_i   (static_score),
    .repetition_busy_i(repetition_busy),
    .repeated_i       (repeated)
  );

  core_make make (
    .step_i   (step),
    .side_i   (side),
    .root_i   (ply == '0),
    .playing_i(playing),
    .move_i   (move),
    .load_i   (piece_i),
    .first_o  (first),
    .second_o (second),
    .lookup_o (lookup),
    .lift_o   (lift)
  );

  core_board pieces (
    .clk_i, .clear_i,
    .first_i (first),
    .second_i(second),
    .side_i  (side),
    .board_o (board)
  );

  core_movegen movegen (
    .clk_i,
    .step_i         (step),
    .board_i        (board),
    .side_i         (side),
    .castling_i     (node.castling),
    .passant_i      (node.passant),
    .in_check_o     (in_check),
    .passant_near_o (passant_near),
    .passant_safe_o (passant_safe),
    .targets_o      (targets),
    .noisy_targets_o(noisy_targets),
    .special_o      (special),
    .target_i       (node.move.to),
    .target_empty_i (node.move.victim == core_pkg::NoType),
    .quiescent_i    (node.quiescent),
    .aggressors_o   (aggressors)
  );

  core_select selector (
    .board_i    (board),
    .todo_i     (node.todo),
    .special_i  (special),
    .aggressor_i(step == core_pkg::FindAggressor),
    .square_o   (picked_square),
    .type_o     (picked_type)
  );

  core_totals sums (
    .clk_i, .weight_i,
    .lookup_i  (lookup),
    .lift_i    (lift),
    .totals_i  (node.totals),
    .totals_o  (totals),
    .side_i    (side),
    .castling_i(node.castling),
    .passant_i (node.passant),
    .key_o     (key)
  );

  core_eval eval (
    .clk_i, .weight_i,
    .step_i  (step),
    .board_i (board),
    .side_i  (side),
    .totals_i(node.totals),
    .bias_i  (bias),
    .score_o (static_score)
  );

  core_repetition repetition (
    .clk_i, .clear_i, .history_valid_i, .history_key_i,
    .history_length_o(history_length),
    .start_i         (step == core_pkg::Reach),
    .ply_i           (ply),
    .past_i          (node.past),
    .key_i           (key),
    .busy_o          (repetition_busy),
    .found_o         (repeated)
  );
endmodule
