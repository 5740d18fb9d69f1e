// Stages 7 to 9: one side's pawns, king and material, as the addresses of host/eval/core_terms.h.
`default_nettype none

module core_pawn_terms #(
  parameter logic IsMover = 1'b1
) (
  input  logic              clk_i,
  input  logic              enters7_i,
  input  core_pkg::pieces_t pieces7_i,
  input  logic [6:0]        force9_i,
  input  logic [6:0]        enemy_force9_i,
  output logic [44:0]       addresses9_o,  // from the lowest: pawns, passers, king, race, forces
  output logic [8:0]        scale_address9_o,
  output logic [19:0]       counts9_o  // the top 5 address bits of knights, bishops, rooks, queens
);
  localparam logic [63:0] Dark = 64'hAA55_AA55_AA55_AA55;

  // The set as this side sees it, so that its pawns go north.
  function automatic logic [63:0] view(input logic [63:0] set);
    view = IsMover ? set : core_pkg::mirror(set);
  endfunction

  // The squares south of the set.
  function automatic logic [63:0] behind(input logic [63:0] set);
    behind = set >> 8;
    behind |= behind >> 8;
    behind |= behind >> 16;
    behind |= behind >> 32;
  endfunction

  function automatic logic [2:0] count_to_7(input logic [7:0] files);
    count_to_7 = files == '1 ? 3'd7 : 3'($countones(files));
  endfunction

  // Counts files of which at most three are set, and those within three neighbours.
  function automatic logic [1:0] count_near(input logic [7:0] files);
    logic a, b, c;
    a = files[0] | files[3] | files[6];
    b = files[1] | files[4] | files[7];
    c = files[2] | files[5];
    count_near = {a & b | a & c | b & c, a ^ b ^ c};
  endfunction

  function automatic logic [1:0] count_to_2(input logic [7:0] files, input logic [7:0] ranks);
    count_to_2 = core_pkg::several(files) || core_pkg::several(ranks) ? 2'd2 : {1'b0, files != '0};
  endfunction

  function automatic logic [15:0] outline(input logic [63:0] set);
    outline = {core_pkg::ranks_of(set), core_pkg::files_of(set)};
  endfunction

  function automatic logic [1:0] shades(input logic [63:0] set);
    shades = {(set & Dark) != '0, (set & ~Dark) != '0};
  endfunction

  function automatic logic [5:0] square_of(input logic [63:0] one);
    square_of = {(one & 64'hFFFF_FFFF_0000_0000) != '0, (one & {2{32'hFFFF_0000}}) != '0,
                 (one & {4{16'hFF00}}) != '0, (one & {8{8'hF0}}) != '0,
                 (one & {8{8'hCC}}) != '0, (one & {8{8'hAA}}) != '0};
  endfunction

  function automatic logic [2:0] distance(input logic [5:0] a, input logic [5:0] b);
    logic [2:0] ranks, files;
    ranks = a[5:3] > b[5:3] ? a[5:3] - b[5:3] : b[5:3] - a[5:3];
    files = a[2:0] > b[2:0] ? a[2:0] - b[2:0] : b[2:0] - a[2:0];
    distance = ranks > files ? ranks : files;
  endfunction

  // The files of the set on the rank above the king's.
  function automatic logic [7:0] ahead(input logic [63:0] set, input logic [2:0] rank);
    ahead = rank == 3'd7 ? '0 : set[{rank + 3'd1, 3'b0}+:8];
  endfunction

  // Stage 7

  logic [63:0] ours, theirs, pawns, enemy_pawns;
  assign ours = IsMover ? pieces7_i.own : pieces7_i.enemy;
  assign theirs = IsMover ? pieces7_i.enemy : pieces7_i.own;
  assign pawns = view(pieces7_i.pawns & ours);
  assign enemy_pawns = view(pieces7_i.pawns & theirs);

  logic [63:0] pawns_q8, enemy_pawns_q8, passed_q8, empty_q8;
  logic [15:0] knights_q8, bishops_q8, rooks_q8;
  logic [7:0] files_q8, enemy_files_q8;
  logic [5:0] king_q8, enemy_king_q8;
  logic [1:0] shades_q8, enemy_shades_q8;
  logic enters_q8, has_queen_q8, faces_queen_q8;
  always_ff @(posedge clk_i) begin
    enters_q8 <= enters7_i;
    if (enters7_i) begin
      pawns_q8 <= pawns;
      enemy_pawns_q8 <= enemy_pawns;
      empty_q8 <= view(pieces7_i.empty);
      passed_q8 <= pawns & ~behind(enemy_pawns | core_pkg::beside(enemy_pawns));
      files_q8 <= core_pkg::files_of(pawns);
      enemy_files_q8 <= core_pkg::files_of(enemy_pawns);
      knights_q8 <= outline(pieces7_i.knights & ours);
      bishops_q8 <= outline(pieces7_i.bishops & ours);
      rooks_q8 <= outline(pieces7_i.rooks & ours);
      shades_q8 <= shades(pieces7_i.bishops & ours);
      enemy_shades_q8 <= shades(pieces7_i.bishops & theirs);
      has_queen_q8 <= (pieces7_i.queens & ours) != '0;
      faces_queen_q8 <= (pieces7_i.queens & theirs) != '0;
      king_q8 <= square_of(pieces7_i.kings & ours) ^ {{3{!IsMover}}, 3'b0};
      enemy_king_q8 <= square_of(pieces7_i.kings & theirs) ^ {{3{!IsMover}}, 3'b0};
    end
  end

  // Stage 8

  logic [7:0] near, free_rooks;
  assign near = 8'(10'b111 << king_q8[2:0] >> 1);
  assign free_rooks = rooks_q8[7:0] & ~files_q8;

  logic [7:0] files_q9, doubled_q9, connected_q9;
  logic [8:0] passers_q9, king_address_q9;
  logic [5:0] foremost_q9, king_q9, enemy_king_q9;
  logic [4:0] dark_pawns_q9, light_pawns_q9, rooks_q9;
  logic [1:0] knights_q9, bishops_q9, shades_q9;
  logic has_queen_q9, opposite_q9;
  always_ff @(posedge clk_i) begin
    if (enters_q8) begin
      files_q9 <= files_q8;
      doubled_q9 <= core_pkg::files_of(pawns_q8 & behind(pawns_q8));
      connected_q9 <= core_pkg::files_of(pawns_q8 & core_pkg::beside(pawns_q8 | pawns_q8 << 8));
      passers_q9 <= {free_rooks != '0, shades_q8 == 2'b11, (passed_q8 << 8 & ~empty_q8) != '0,
                     6'(core_pkg::ranks_of(passed_q8) >> 1)};
      king_address_q9 <= {
        IsMover, faces_queen_q8,
        (near & ahead(enemy_pawns_q8 | enemy_pawns_q8 >> 8 | enemy_pawns_q8 >> 16,
            king_q8[5:3])) != '0,
        count_near(near & ~files_q8),
        count_near(near & ahead(pawns_q8 >> 8, king_q8[5:3])),
        count_near(near & ahead(pawns_q8, king_q8[5:3]))
      };
      foremost_q9 <= core_pkg::highest_square(passed_q8 << 8);
      {king_q9, enemy_king_q9} <= {king_q8, enemy_king_q8};
      dark_pawns_q9 <= 5'($countones(pawns_q8 & view(Dark)));
      light_pawns_q9 <= 5'($countones(pawns_q8 & ~view(Dark)));
      knights_q9 <= count_to_2(knights_q8[7:0], knights_q8[15:8]);
      bishops_q9 <= count_to_2(bishops_q8[7:0], bishops_q8[15:8]);
      rooks_q9 <= {(free_rooks & ~enemy_files_q8) != '0, count_to_2(free_rooks, '0),
                   count_to_2(rooks_q8[7:0], rooks_q8[15:8])};
      shades_q9 <= shades_q8;
      opposite_q9 <= ^shades_q8 && enemy_shades_q8 == ~shades_q8;
      has_queen_q9 <= has_queen_q8;
    end
  end

  // Stage 9

  function automatic logic [2:0] at_most_7(input logic [7:0] value);
    at_most_7 = value[7:3] != '0 ? 3'd7 : value[2:0];
  endfunction

  function automatic logic [3:0] at_most_15(input logic [6:0] value);
    at_most_15 = value[6:4] != '0 ? 4'd15 : value[3:0];
  endfunction

  logic [7:0] lead, total;
  logic [2:0] pawn_count, file_count;
  logic has_passer;
  assign has_passer = passers_q9[5:0] != '0;
  assign pawn_count = at_most_7(8'(dark_pawns_q9) + 8'(light_pawns_q9));
  assign file_count = count_to_7(files_q9);
  assign lead = {1'b0, force9_i} - {1'b0, enemy_force9_i};
  assign total = {1'b0, force9_i} + {1'b0, enemy_force9_i} + 8'd3;

  assign addresses9_o = {
    files_q9 == '0, at_most_15(enemy_force9_i), at_most_15(force9_i),
    {9{has_passer}} & {foremost_q9[5:3], distance(king_q9, foremost_q9),
        distance(enemy_king_q9, foremost_q9)},
    king_address_q9,
    passers_q9,
    count_to_7(connected_q9), count_to_7(doubled_q9),
        count_to_7(files_q9 & ~(files_q9 << 1 | files_q9 >> 1))
  };
  assign scale_address9_o = {
    has_passer, opposite_q9, at_most_7(total >> 2),
    lead[7] ? 2'd0 : lead[6:2] != '0 ? 2'd3 : lead[1:0], file_count[2] ? 2'd3 : file_count[1:0]
  };
  assign counts9_o = {
    at_most_15(enemy_force9_i), has_queen_q9,
    rooks_q9,
    shades_q9 == 2'b11 ? pawn_count : shades_q9[1] ? at_most_7(8'(dark_pawns_q9)) :
                                      shades_q9[0] ? at_most_7(8'(light_pawns_q9)) : 3'd0,
    bishops_q9,
    pawn_count, knights_q9
  };
endmodule
