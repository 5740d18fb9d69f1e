// The core's types. Squares, pieces, moves and scores are numbered as in host/chess/types.h,
// and a set of squares is a 64-bit vector with a1 in bit 0.
`default_nettype none

package core_pkg;
  localparam logic [2:0] Pawn = 3'd0;
  localparam logic [2:0] Knight = 3'd1;
  localparam logic [2:0] Bishop = 3'd2;
  localparam logic [2:0] Rook = 3'd3;
  localparam logic [2:0] Queen = 3'd4;
  localparam logic [2:0] King = 3'd5;
  localparam logic [2:0] NoType = 3'd6;
  localparam logic [3:0] NoPiece = 4'd12;  // a piece is {type, black}

  localparam logic [2:0] MoveNormal = 3'd0;
  localparam logic [2:0] MoveCastle = 3'd1;
  localparam logic [2:0] MoveEnPassant = 3'd2;
  localparam logic [2:0] MovePromoteKnight = 3'd4;
  localparam logic [2:0] MovePromoteQueen = 3'd7;

  localparam logic [63:0] FileA = 64'h0101_0101_0101_0101;
  localparam logic [63:0] FileH = 64'h8080_8080_8080_8080;

  // A search is in one step each cycle. docs/core.md gives their order.
  typedef enum logic [3:0] {
    Idle,           // the port loads a job
    Threats,        // find checks, pins and the king's moves
    PassantWest,    // try each en passant capture
    PassantEast,
    Reach,          // find every square that a legal move reaches
    Taper,          // finish the evaluation
    Decide,         // end the node, or search it
    FindVictim,     // pick a target square
    Radiate,        // find the pieces that may move there
    FindAggressor,  // pick one
    Make,
    ExtraLift,      // castling's rook, or the pawn taken en passant
    ExtraDrop,
    Unmake,         // go back to the parent with a score
    ExtraUndo
  } step_e;

  typedef struct packed {
    logic [63:0] own;  // the mover's
    logic [63:0] enemy;
    logic [63:0] empty;
    logic [63:0] black;
    logic [63:0] pawns;
    logic [63:0] knights;
    logic [63:0] bishops;
    logic [63:0] rooks;
    logic [63:0] queens;
    logic [63:0] kings;
  } board_t;

  // A move, with what unmaking it needs.
  typedef struct packed {
    logic [2:0] mover;
    logic [2:0] victim;  // on the target square, so NoType for en passant
    logic [2:0] kind;
    logic [5:0] to;
    logic [5:0] from;
  } move_t;

  typedef struct packed {
    logic       valid;
    logic [3:0] piece;
    logic [5:0] square;
  } placement_t;

  typedef struct packed {
    logic [2:0] file;
    logic       west;  // the pawn on that side may take, and leaves its king safe
    logic       east;
  } passant_t;

  // Sums over the pieces, for White. They are wide enough for any board and any weights.
  typedef struct packed {
    logic [8:0]  phase;
    logic [19:0] mg;
    logic [19:0] eg;
    logic [31:0] key;
  } totals_t;

  // A search's state at one ply, and an entry of its stack.
  typedef struct packed {
    logic [3:0]  resume;     // the step that finds the next move; Unmake if none is left
    logic        promoting;  // `move` has lesser promotions still to try
    logic        quiescent;  // only captures and promotions to a queen
    logic        extended;   // the children keep this depth
    logic [4:0]  depth;      // signed: quiescence counts on below zero
    logic [15:0] best;
    logic [6:0]  rule50;
    logic [6:0]  past;       // how many earlier positions could repeat
    logic [3:0]  castling;
    passant_t    passant;
    move_t       move;       // the last one tried; at first, the one that led here
    totals_t     totals;
    // Belle's mask. Own squares: aggressors left for this victim. Others: victims left.
    logic [63:0] todo;
  } node_t;

  typedef struct packed {
    logic        perft;
    logic        check_extension;
    logic        quiescence_limit;
    logic [5:0]  ply_limit;
    logic [3:0]  depth;
    logic [15:0] beta;
    logic [15:0] bias;
    logic [15:0] first_move;
    logic [31:0] budget;
    logic        side;
    logic [3:0]  castling;
    logic        passant;
    logic [2:0]  passant_file;
    logic [6:0]  rule50;
  } job_t;

  typedef struct packed {
    logic [1:0]  outcome;
    logic [15:0] score;
    logic [15:0] move;
    logic [31:0] nodes;
    logic [31:0] leaves;
  } result_t;

  // One entry for a table of host/eval/chip_eval.h.
  typedef struct packed {
    logic        valid;
    logic [1:0]  select;
    logic [8:0]  address;
    logic [31:0] data;  // {eg, mg}
  } weight_t;

  function automatic logic [63:0] east(input logic [63:0] set);
    east = (set & ~FileH) << 1;
  endfunction

  function automatic logic [63:0] west(input logic [63:0] set);
    west = (set & ~FileA) >> 1;
  endfunction

  // Decodes rank and file apart, which leaves one AND for each square. Written as shifts, Yosys
  // would share the decoders between steps, and so join their paths end to end.
  function automatic logic [63:0] square_set(input logic [5:0] square);
    logic [63:0] file, rank;
    file = ({8{8'h55}} ^ {64{square[0]}}) & ({8{8'h33}} ^ {64{square[1]}}) &
           ({8{8'h0F}} ^ {64{square[2]}});
    rank = ({4{16'h00FF}} ^ {64{square[3]}}) & ({2{32'h0000_FFFF}} ^ {64{square[4]}}) &
           (64'hFFFF_FFFF ^ {64{square[5]}});
    square_set = file & rank;
  endfunction

  // The files on which a set has a square.
  function automatic logic [7:0] files_of(input logic [63:0] set);
    logic [31:0] half;
    logic [15:0] quarter;
    half = set[63:32] | set[31:0];
    quarter = half[31:16] | half[15:0];
    files_of = quarter[15:8] | quarter[7:0];
  endfunction

  function automatic logic [7:0] ranks_of(input logic [63:0] set);
    for (int rank = 0; rank < 8; rank++) ranks_of[rank] = set[8*rank+:8] != '0;
  endfunction
endpackage
