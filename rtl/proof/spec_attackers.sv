// Who attacks a square, worked out by files and ranks, one square at a time. It shares no logic
// with the core. Each output has a bit for each square that a man might stand on.
`default_nettype none

module spec_attackers (
  input  core_pkg::board_t board_i,
  input  logic [5:0]       square_i,
  // How a man there would reach the square
  output logic [63:0]      by_diagonal_o,
  output logic [63:0]      by_line_o,
  output logic [63:0]      by_leap_o,
  // The man that is there attacks it; and for each type, from the pawn up, where such men are
  output logic [63:0]      attacks_o,
  output logic [383:0]     men_o
);
  logic [63:0] own, type2, type1, type0, is_empty;
  assign {own, type2, type1, type0} = board_i;

  for (genvar from = 0; from < 64; from++) begin : g_from
    logic [2:0] man;
    assign man = {type2[from], type1[from], type0[from]};
    assign is_empty[from] = man == core_pkg::NoType;
    for (genvar kind = 0; kind < 6; kind++) begin : g_kind
      assign men_o[64*kind+from] = man == 3'(kind);
    end

    // A walk in each direction, until a man or the edge stops it.
    logic [8:0] walk_reaches;
    for (genvar way = 0; way < 9; way++) begin : g_way
      localparam int East = way % 3 - 1, North = way / 3 - 1;
      logic [7:1] arrives;
      logic [7:0] is_open;
      logic unused;
      assign is_open[0] = 1'b1;
      assign unused = is_open[7];
      for (genvar steps = 1; steps < 8; steps++) begin : g_step
        localparam int File = from % 8 + East * steps, Rank = from / 8 + North * steps;
        localparam logic IsOnBoard = way != 4 && File >= 0 && File < 8 && Rank >= 0 && Rank < 8;
        localparam int Square = IsOnBoard ? 8 * Rank + File : 0;
        assign is_open[steps] = IsOnBoard && is_empty[Square];
        assign arrives[steps] = IsOnBoard && square_i == 6'(Square) && &is_open[steps-1:0];
      end
      assign walk_reaches[way] = |arrives;
    end
    assign by_diagonal_o[from] = |(walk_reaches & 9'b101_000_101);
    assign by_line_o[from] = |(walk_reaches & 9'b010_101_010);

    localparam logic [2:0] OwnFile = 3'(from % 8), OwnRank = 3'(from / 8);
    logic [2:0] file, rank, files_apart, ranks_apart;
    logic [3:0] east, north;
    assign {rank, file} = square_i;
    assign east = {1'b0, file} - {1'b0, OwnFile};
    assign north = {1'b0, rank} - {1'b0, OwnRank};
    assign files_apart = east[3] ? OwnFile - file : east[2:0];
    assign ranks_apart = north[3] ? OwnRank - rank : north[2:0];
    assign by_leap_o[from] = {files_apart, ranks_apart} == {3'd1, 3'd2} ||
                             {files_apart, ranks_apart} == {3'd2, 3'd1};
    assign attacks_o[from] =
        man == core_pkg::Pawn ? files_apart == 3'd1 && north == (own[from] ? 4'd1 : 4'd15) :
        man == core_pkg::Knight ? by_leap_o[from] :
        man == core_pkg::Bishop ? by_diagonal_o[from] :
        man == core_pkg::Rook ? by_line_o[from] :
        man == core_pkg::Queen ? by_diagonal_o[from] || by_line_o[from] :
        man == core_pkg::King && (files_apart | ranks_apart) == 3'd1;
  end
endmodule
