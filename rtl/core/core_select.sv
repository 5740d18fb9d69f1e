// The priority tree. It picks the most valuable victim, or the cheapest aggressor, and of equals
// the lowest square. Empty squares rank last: special ones, then the centre, then the rest.
// Combinational; there must be something to pick.
`default_nettype none

module core_select (
  input  core_pkg::board_t board_i,
  input  logic [63:0]      todo_i,  // holds no own square when a victim is wanted
  input  logic [63:0]      special_i,
  input  logic             aggressor_i,
  output logic [5:0]       square_o,
  output logic [2:0]       type_o
);
  localparam logic [63:0] Centre = 64'h0000_3C3C_3C3C_0000;

  // The lowest of eight bits, of which the last need not be shown.
  function automatic logic [2:0] lowest(input logic [6:0] set);
    if (set[3:0] != '0) lowest = set[1:0] != '0 ? {2'd0, !set[0]} : {2'd1, !set[2]};
    else lowest = set[5:4] != '0 ? {2'd2, !set[4]} : {2'd3, !set[6]};
  endfunction

  logic [63:0] candidates, chosen;
  logic unused_board, unused_last;
  assign unused_board = ^{board_i.enemy, board_i.empty, board_i.black, board_i.kings};
  assign unused_last = chosen[63];
  assign candidates = aggressor_i ? todo_i & board_i.own : todo_i;

  // The classes are tested side by side, so the depth is that of one.
  logic pawn, knight, bishop, rook, queen, special, centre;
  assign pawn = (candidates & board_i.pawns) != '0;
  assign knight = (candidates & board_i.knights) != '0;
  assign bishop = (candidates & board_i.bishops) != '0;
  assign rook = (candidates & board_i.rooks) != '0;
  assign queen = (candidates & board_i.queens) != '0;
  assign special = (todo_i & special_i) != '0;
  assign centre = (todo_i & Centre) != '0;

  always_comb begin
    if (aggressor_i) begin
      type_o = pawn ? core_pkg::Pawn : knight ? core_pkg::Knight : bishop ? core_pkg::Bishop :
               rook ? core_pkg::Rook : queen ? core_pkg::Queen : core_pkg::King;
    end else begin
      type_o = queen ? core_pkg::Queen : rook ? core_pkg::Rook : bishop ? core_pkg::Bishop :
               knight ? core_pkg::Knight : pawn ? core_pkg::Pawn : core_pkg::NoType;
    end

    case (type_o)
      core_pkg::Pawn: chosen = candidates & board_i.pawns;
      core_pkg::Knight: chosen = candidates & board_i.knights;
      core_pkg::Bishop: chosen = candidates & board_i.bishops;
      core_pkg::Rook: chosen = candidates & board_i.rooks;
      core_pkg::Queen: chosen = candidates & board_i.queens;
      core_pkg::King: chosen = candidates;
      default: chosen = special ? candidates & special_i : centre ? candidates & Centre : candidates;
    endcase

    // Each rank finds its lowest file while the lowest rank is found.
    square_o = {3'd7, lowest(chosen[56+:7])};
    for (int rank = 6; rank >= 0; rank--) begin
      if (chosen[8*rank+:8] != '0) square_o = {3'(rank), lowest(chosen[8*rank+:7])};
    end
  end
endmodule
