// One side's pawn structure and king safety. The features form three addresses, and the host has
// stored at each the sum of their weights (chip_table_entry in host/eval/chip_eval.c).
// The sums appear the cycle after look_i, and hold.
`default_nettype none

module core_terms #(
  parameter logic Black = 1'b0
) (
  input  logic              clk_i,
  input  core_pkg::weight_t weight_i,
  input  logic              look_i,
  input  core_pkg::board_t  board_i,
  input  logic              side_i,
  output logic [19:0]       mg_o,
  output logic [19:0]       eg_o
);
  localparam logic [63:0] DarkSquares = 64'hAA55_AA55_AA55_AA55;
  localparam logic [63:0] PawnRanks = 64'h00FF_FFFF_FFFF_FF00;

  // The set as this side sees it, so that its pawns move north.
  function automatic logic [63:0] view(input logic [63:0] set);
    view = set;
    if (Black) for (int rank = 0; rank < 8; rank++) view[8*rank+:8] = set[8*(7-rank)+:8];
  endfunction

  function automatic logic [63:0] beside(input logic [63:0] set);
    beside = core_pkg::east(set) | core_pkg::west(set);
  endfunction

  // The squares south of the set.
  function automatic logic [63:0] behind(input logic [63:0] set);
    behind = '0;
    for (int i = 0; i < 7; i++) behind = (set | behind) >> 8;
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

  function automatic logic [8:0] pawns_address(input logic [63:0] pawns);
    logic [7:0] files;
    files = core_pkg::files_of(pawns);
    pawns_address = {
      count_to_7(core_pkg::files_of(pawns & beside(pawns | pawns << 8))),  // connected
      count_to_7(core_pkg::files_of(pawns & behind(pawns))),  // doubled
      count_to_7(files & ~(files << 1 | files >> 1))  // isolated
    };
  endfunction

  function automatic logic [8:0] passers_address(
      input logic [63:0] pawns, input logic [63:0] enemy_pawns, input logic [63:0] empty,
      input logic [63:0] bishops, input logic [63:0] rooks);
    logic [63:0] passed;
    passed = pawns & ~behind(enemy_pawns | beside(enemy_pawns));
    passers_address = {
      (core_pkg::files_of(rooks) & ~core_pkg::files_of(pawns)) != '0,
      (bishops & DarkSquares) != '0 && (bishops & ~DarkSquares) != '0,
      (passed << 8 & ~empty) != '0,
      6'(core_pkg::ranks_of(passed) >> 1)
    };
  endfunction

  function automatic logic [6:0] shelter_address(
      input logic [63:0] king, input logic [63:0] pawns, input logic [63:0] enemy_pawns);
    logic [63:0] row;
    logic [7:0] ranks, files;
    ranks = core_pkg::ranks_of(king);
    for (int rank = 0; rank < 8; rank++) row[8*rank+:8] = {8{ranks[rank]}};
    files = core_pkg::files_of(king);
    files |= files << 1 | files >> 1;
    shelter_address = {
      (files & core_pkg::files_of((row << 8 | row << 16 | row << 24) & enemy_pawns)) != '0,
      count_near(files & ~core_pkg::files_of(pawns)),
      count_near(files & core_pkg::files_of(row << 16 & pawns)),
      count_near(files & core_pkg::files_of(row << 8 & pawns))
    };
  endfunction

  logic moving, unused_board;
  logic [63:0] ours, theirs, pawns, enemy_pawns;
  logic [26:0] addresses;
  assign unused_board = ^{board_i.own, board_i.enemy, board_i.knights};
  assign moving = side_i == Black;
  assign ours = Black ? board_i.black : ~board_i.black;
  assign theirs = ~ours;

  // The unknown values cost no gates, and spare a simulator the work in the other cycles.
  always_comb begin
    pawns = 'x;
    enemy_pawns = 'x;
    addresses = 'x;
    if (look_i) begin
      pawns = view(board_i.pawns & ours) & PawnRanks;
      enemy_pawns = view(board_i.pawns & theirs) & PawnRanks;
      addresses = {
        moving,
        (board_i.queens & theirs) != '0,
        shelter_address(view(board_i.kings & ours), pawns, enemy_pawns),
        passers_address(pawns, enemy_pawns, view(board_i.empty), board_i.bishops & ours,
                        board_i.rooks & ours),
        pawns_address(pawns)
      };
    end
  end

  for (genvar i = 0; i < 3; i++) begin : g_table
    logic [31:0] entry;
    logic [19:0] mg, eg;
    core_ram weights (
      .clk_i,
      .write_i        (weight_i.valid && weight_i.select == 2'(i + 1)),
      .write_address_i(weight_i.address),
      .write_data_i   (weight_i.data),
      .read_i         (look_i),
      .read_address_i (addresses[9*i+:9]),
      .read_data_o    (entry)
    );
    assign mg = {{4{entry[15]}}, entry[15:0]};
    assign eg = {{4{entry[31]}}, entry[31:16]};
  end

  assign mg_o = g_table[0].mg + g_table[1].mg + g_table[2].mg;
  assign eg_o = g_table[0].eg + g_table[1].eg + g_table[2].eg;
endmodule
