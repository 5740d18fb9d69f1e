// The pieces, as four planes of flip-flops. Two different squares can change in a cycle.
`default_nettype none

module core_board (
  input  logic                 clk_i,
  input  logic                 clear_i,
  input  core_pkg::placement_t first_i,
  input  core_pkg::placement_t second_i,
  input  logic                 side_i,
  output core_pkg::board_t     board_o
);
  logic [63:0] first, second;
  assign first  = first_i.valid ? core_pkg::square_set(first_i.square) : '0;
  assign second = second_i.valid ? core_pkg::square_set(second_i.square) : '0;

  for (genvar i = 0; i < 4; i++) begin : g_plane
    logic [63:0] bits_q;
    always_ff @(posedge clk_i) begin
      if (clear_i) bits_q <= {64{core_pkg::NoPiece[i]}};
      else bits_q <= bits_q & ~(first | second) | (first_i.piece[i] ? first : '0) |
                     (second_i.piece[i] ? second : '0);
    end
  end

  logic [63:0] black, type0, type1, type2, empty;
  assign black = g_plane[0].bits_q;
  assign type0 = g_plane[1].bits_q;
  assign type1 = g_plane[2].bits_q;
  assign type2 = g_plane[3].bits_q;
  assign empty = type2 & type1;

  assign board_o.own = side_i ? black : ~black & ~empty;
  assign board_o.enemy = side_i ? ~black & ~empty : black;
  assign board_o.empty = empty;
  assign board_o.pawns = ~type2 & ~type1 & ~type0;
  assign board_o.knights = ~type2 & ~type1 & type0;
  assign board_o.bishops = ~type2 & type1 & ~type0;
  assign board_o.rooks = type1 & type0;
  assign board_o.queens = type2 & ~type1 & ~type0;
  assign board_o.kings = type2 & type0;
endmodule
