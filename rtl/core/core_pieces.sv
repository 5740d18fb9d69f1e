// Spreads a board's planes into a set of squares for each type. Combinational.
`default_nettype none

module core_pieces (
  input  core_pkg::board_t  board_i,
  output core_pkg::pieces_t pieces_o
);
  logic [63:0] own, type2, type1, type0, empty;
  assign own = board_i.own;
  assign type2 = board_i.type2;
  assign type1 = board_i.type1;
  assign type0 = board_i.type0;
  assign empty = type2 & type1;

  assign pieces_o.own = own;
  assign pieces_o.enemy = ~own & ~empty;
  assign pieces_o.empty = empty;
  assign pieces_o.pawns = ~type2 & ~type1 & ~type0 & core_pkg::PawnRanks;
  assign pieces_o.knights = ~type2 & ~type1 & type0;
  assign pieces_o.bishops = ~type2 & type1 & ~type0;
  assign pieces_o.rooks = type1 & type0;
  assign pieces_o.queens = type2 & ~type1 & ~type0;
  assign pieces_o.kings = type2 & type0;
endmodule
