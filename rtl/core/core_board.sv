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
  for (genvar i = 0; i < 4; i++) begin : g_plane
    // With this attribute Yosys makes clock enables, and not a shifter and a mask.
    (* nowrshmsk *) logic [63:0] bits_q;
    always_ff @(posedge clk_i) begin
      if (first_i.valid) bits_q[first_i.square] <= first_i.piece[i];
      if (second_i.valid) bits_q[second_i.square] <= second_i.piece[i];
      if (clear_i) bits_q <= {64{core_pkg::NoPiece[i]}};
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
  assign board_o.black = black;
  assign board_o.pawns = ~type2 & ~type1 & ~type0;
  assign board_o.knights = ~type2 & ~type1 & type0;
  assign board_o.bishops = ~type2 & type1 & ~type0;
  assign board_o.rooks = type1 & type0;
  assign board_o.queens = type2 & ~type1 & ~type0;
  assign board_o.kings = type2 & type0;
endmodule
