// Stages 7 to 9: what follows from the parent's by a row for each piece that moves. That is the
// piece-square sums, each side's force, the key, and the residuals since the job's root.
`default_nettype none

module core_sums (
  input  logic               clk_i,
  input  core_pkg::weight_t  weight_i,
  input  core_pkg::change_t  change7_i,
  input  logic signed [9:0]  residual_gain9_i,
  // For the child's mover. The middlegame's sum is kept as its excess over the endgame's.
  output logic [19:0]        excess10_o,
  output logic [19:0]        endgame10_o,
  output logic [6:0]         own_force9_o,
  output logic [6:0]         enemy_force9_o,
  output logic [63:0]        piece_key9_o,
  output logic [14:0]        residual10_o  // for White
);
  logic valid_q8, valid_q9, valid_q10, from_nothing_q8, loads_q8, loads_q9;
  logic [8:0] address10;
  logic [2:0] lifted_q8, dropped_q8, taken_q8;
  always_ff @(posedge clk_i) begin
    {valid_q8, valid_q9, valid_q10} <= {change7_i.valid, valid_q8, valid_q9};
    from_nothing_q8 <= change7_i.from_nothing;
    {loads_q8, loads_q9} <= {change7_i.loads, loads_q8};
    {lifted_q8, dropped_q8, taken_q8} <=
        {change7_i.lifted[8:6], change7_i.dropped[8:6], change7_i.taken[8:6]};
  end
  core_delay #(.Width(9), .Stages(3)) address (
    .clk_i, .value_i(change7_i.child_address), .value_o(address10)
  );

  logic [19:0] parent_excess, parent_endgame;
  logic [6:0] parent_own_force, parent_enemy_force;
  logic [6:0] own_force_q10, enemy_force_q10;
  logic [63:0] parent_key, key_q10;
  logic [14:0] parent_residual, residual_q9;
  core_ram #(.Width(133)) stack (
    .clk_i,
    .write_i        (valid_q10),
    .write_address_i(address10),
    .write_data_i   ({key_q10, own_force_q10, enemy_force_q10, excess10_o, endgame10_o,
                      residual10_o}),
    .read_i         (change7_i.valid),
    .read_address_i (change7_i.parent_address),
    .read_data_o    ({parent_key, parent_own_force, parent_enemy_force, parent_excess,
                      parent_endgame, parent_residual})
  );

  logic [35:0] lifted, dropped, taken;
  core_rows #(.Part(0)) rows (
    .clk_i, .weight_i, .change7_i, .lifted8_o(lifted), .dropped8_o(dropped), .taken8_o(taken)
  );

  logic [63:0] key_change8;
  core_piece_keys piece_keys (.clk_i, .change7_i, .key8_o(key_change8));

  function automatic logic [6:0] force_of(input logic [2:0] piece);
    case (piece)
      core_pkg::Knight, core_pkg::Bishop: force_of = 7'd1;
      core_pkg::Rook: force_of = 7'd3;
      core_pkg::Queen: force_of = 7'd6;
      default: force_of = '0;
    endcase
  endfunction

  function automatic logic [19:0] widen(input logic signed [17:0] half);
    widen = 20'(half);
  endfunction

  // Each difference is taken backwards, since the child's mover sees the sums negated.
  logic [19:0] moved_excess_q9, moved_endgame_q9, kept_excess_q9, kept_endgame_q9;
  logic [6:0] gain;
  assign gain = force_of(dropped_q8) - force_of(lifted_q8);
  always_ff @(posedge clk_i) begin
    moved_excess_q9 <= widen(lifted[17:0]) - widen(dropped[17:0]);
    moved_endgame_q9 <= widen(lifted[35:18]) - widen(dropped[35:18]);
    kept_excess_q9 <= from_nothing_q8 ? '0 : widen(taken[17:0]) - parent_excess;
    kept_endgame_q9 <= from_nothing_q8 ? '0 : widen(taken[35:18]) - parent_endgame;
    own_force9_o <= from_nothing_q8 ? '0 : parent_enemy_force - force_of(taken_q8);
    enemy_force9_o <= (from_nothing_q8 ? '0 : parent_own_force) + gain;
    piece_key9_o <= (from_nothing_q8 ? '0 : parent_key) ^ key_change8;
    residual_q9 <= parent_residual;

    residual10_o <= loads_q9 ? '0 : residual_q9 + 15'(residual_gain9_i);
    excess10_o <= moved_excess_q9 + kept_excess_q9;
    endgame10_o <= moved_endgame_q9 + kept_endgame_q9;
    {key_q10, own_force_q10, enemy_force_q10} <= {piece_key9_o, own_force9_o, enemy_force9_o};
  end
endmodule
