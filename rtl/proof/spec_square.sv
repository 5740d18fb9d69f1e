// What stands on one square, and whether the whole board is one that the core can hold.
`default_nettype none

module spec_square (
  input  core_pkg::board_t board_i,
  input  logic [5:0]       square_i,
  output logic [2:0]       type_o,
  output logic             is_own_o,
  output logic             is_board_o
);
  logic [63:0] own, type2, type1, type0, is_square;
  assign {own, type2, type1, type0} = board_i;
  assign type_o = {type2[square_i], type1[square_i], type0[square_i]};
  assign is_own_o = own[square_i];

  for (genvar square = 0; square < 64; square++) begin : g_square
    logic [2:0] man;
    assign man = {type2[square], type1[square], type0[square]};
    assign is_square[square] = man == core_pkg::NoType ? !own[square] :
                               man == core_pkg::Pawn ? square >= 8 && square < 56 :
                                                       man <= core_pkg::King;
  end
  assign is_board_o = &is_square;
endmodule
