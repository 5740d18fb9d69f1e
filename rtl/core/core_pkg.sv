// The core's types. Squares, types, moves and scores are numbered as in host/chess/types.h, and a
// set of squares is a 64-bit vector with a1 in bit 0. The board is turned round after each move,
// so the mover's pawns always go north.
`default_nettype none

package core_pkg;
  localparam logic [2:0] Pawn = 3'd0;
  localparam logic [2:0] Knight = 3'd1;
  localparam logic [2:0] Bishop = 3'd2;
  localparam logic [2:0] Rook = 3'd3;
  localparam logic [2:0] Queen = 3'd4;
  localparam logic [2:0] King = 3'd5;
  localparam logic [2:0] NoType = 3'd6;
  localparam logic [2:0] CastlingRook = 3'd7;  // a table row: what castling does to the rook

  localparam logic [2:0] MoveNormal = 3'd0;
  localparam logic [2:0] MoveCastle = 3'd1;
  localparam logic [2:0] MoveEnPassant = 3'd2;
  localparam logic [2:0] MovePromoteKnight = 3'd4;
  localparam logic [2:0] MovePromoteQueen = 3'd7;

  localparam logic signed [15:0] EvalMax = 16'sd20000;
  localparam logic signed [15:0] MateMin = 16'sd31000;
  localparam logic signed [15:0] Mate = 16'sd32000;
  localparam logic signed [15:0] NoScore = -16'sd32001;

  localparam logic [63:0] Everywhere = {64{1'b1}};
  localparam logic [63:0] FileA = 64'h0101_0101_0101_0101;
  localparam logic [63:0] FileH = 64'h8080_8080_8080_8080;
  localparam logic [63:0] PawnRanks = 64'h00FF_FFFF_FFFF_FF00;

  localparam int Neurons = 64;  // for each side
  localparam int NeuronGroups = 8;

  // A square's type is spread over three planes.
  typedef struct packed {
    logic [63:0] own;
    logic [63:0] type2;
    logic [63:0] type1;
    logic [63:0] type0;
  } board_t;

  typedef struct packed {
    logic [63:0] own;
    logic [63:0] enemy;
    logic [63:0] empty;
    logic [63:0] pawns;
    logic [63:0] knights;
    logic [63:0] bishops;
    logic [63:0] rooks;
    logic [63:0] queens;
    logic [63:0] kings;
  } pieces_t;

  // What one side attacks, by type; and what its king would as a slider or a knight.
  typedef struct packed {
    logic [63:0] pawns;
    logic [63:0] knights;
    logic [63:0] bishops;
    logic [63:0] rooks;
    logic [63:0] queens;
    logic [63:0] king;
    logic [63:0] any;
    logic [63:0] twice;
    logic [63:0] king_diagonals;
    logic [63:0] king_lines;
    logic [63:0] king_leaps;
  } sight_t;

  // A tier and a favourite type for each square, in planes. The tiers are unsafe, plain, liked and
  // urgent. Urgent with no favourite is a promotion or en passant; plain with the king as its
  // favourite is open only to the king.
  typedef struct packed {
    logic [63:0] tier1;
    logic [63:0] tier0;
    logic [63:0] favourite2;
    logic [63:0] favourite1;
    logic [63:0] favourite0;
  } grades_t;

  // The bits of accel_job.features.
  typedef struct packed {
    logic late_move_pruning;
    logic late_move_reductions;
    logic reverse_futility;
    logic futility;
    logic null_move;
    logic hash;
    logic exchanges;
    logic history;
    logic killers;
    logic quiescence_limit;
    logic check_extension;
  } features_t;

  // Any piece of this type to this square.
  typedef struct packed {
    logic [2:0] mover;
    logic [5:0] to;
  } hint_t;

  typedef struct packed {
    logic [2:0] mover;
    logic [2:0] kind;
    logic [5:0] to;
    logic [5:0] from;
  } move_t;

  // What a position inherits from the move that made it.
  typedef struct packed {
    logic       black;
    logic [3:0] castling;  // {enemy long, enemy short, own long, own short}
    logic       passant;
    logic [2:0] passant_file;
    logic [6:0] rule50;
    logic [4:0] past;   // how many earlier positions could repeat
    logic [5:0] depth;  // signed: quiescence counts on below zero
    logic       expects_cut;
  } origin_t;

  // What is fixed when a node is entered.
  typedef struct packed {
    logic [63:0] key;
    logic [15:0] eval;
    logic [15:0] parent_eval;
    origin_t     origin;
    hint_t       hint;
    logic [1:0]  may_castle;    // {long, short}
    logic [1:0]  least_victim;  // pawn, minor, rook or queen
    logic        in_check;
    logic        quiescent;
    logic        futile;
    logic        expired;  // by the fifty-move rule, unless this is mate
    logic        improving;
    logic        behind;
  } facts_t;

  // What changes as a node's moves are tried. Belle's mask goes with it: on own squares the
  // aggressors left for move.to, and on the others the targets left.
  typedef struct packed {
    logic [15:0] best;
    logic [5:0]  count;
    move_t       move;  // the last one tried
    logic        quiet;
    logic        passed;
    logic        reduced;
    logic        promoting;  // it has lesser promotions still to try
    logic        has_deferred;  // a move, to another slot of the crew
    logic        is_revisiting;  // those moves
  } progress_t;

  typedef enum logic [1:0] {
    Idle,
    Loading,
    Searching,
    Replying
  } phase_e;

  // A slot's own state, and the job's constants, on their way round the ring.
  typedef struct packed {
    logic [3:0]  slot;
    logic [3:0]  holder;  // the slot to which its job was sent
    logic [1:0]  phase;
    logic [4:0]  ply;
    logic [1:0]  serial;
    logic        starts;
    logic        ends;
    logic        joins;  // it is idle, and starts to help the holder in its next turn
    logic [1:0]  outcome;  // if not Done, the job ends in the next turn
    logic        perft;
    logic        shares;
    logic        takes_help;
    logic        uses_annex;
    logic        pauses;   // for the annex's answer about the last move's node
    logic        resumes;  // and in the next turn makes that move again
    logic        is_partial;  // its root leaves some moves out
    logic [4:0]  ply_limit;
    features_t   features;
    logic [15:0] beta;  // for the node at `ply`
  } turn_t;

  // What a searching slot does with its turn.
  typedef enum logic [2:0] {
    Nothing,
    Revisit,  // the targets that were deferred become those to try
    Conclude,
    Pass,
    Replay,   // the last move, at full depth; or as before, if the turn resumes
    Promote,  // the last move, with a lesser promotion
    NextAggressor,
    NextTarget
  } action_e;

  // A piece of a job's position. It is loaded as a move from nowhere, so the sides take turns.
  typedef struct packed {
    logic       valid;
    logic       is_first;
    logic       is_last;
    logic [2:0] placed;
    logic [5:0] square;
    origin_t    origin;  // of the root
    hint_t      hint;
  } load_t;

  // What a move does to the sums: a row to add and two to take away.
  typedef struct packed {
    logic       valid;
    logic       from_nothing;  // the parent's sums count as zero
    logic       loads;
    logic       black;
    logic [8:0] lifted;  // {type, square}
    logic [8:0] dropped;
    logic [8:0] taken;
    logic [8:0] parent_address;
    logic [8:0] child_address;
  } change_t;

  // The last turn's news for the node that a slot now stands on.
  typedef struct packed {
    logic        is_new;      // it has just been entered, and `score` is its own so far
    logic        has_answer;  // `score` is its child's
    logic        is_deferred;  // its child is left to another slot for now
    logic        wants_pass;
    logic        closed;
    logic [15:0] child_beta;
    logic [15:0] score;
  } news_t;

  typedef struct packed {
    logic [20:0] check;
    logic [15:0] score;
    logic [4:0]  depth;  // 0 for a free entry
    logic [1:0]  serial;
    logic        is_lower_bound;
    hint_t       hint;
  } entry_t;

  // An entry on its way to the hash table or the host.
  typedef struct packed {
    logic [63:0] key;
    logic [15:0] score;
    logic [4:0]  depth;
    logic [1:0]  serial;
    logic        is_lower_bound;
    hint_t       hint;
    logic        black;
    logic [14:0] move;  // {kind, to, from}, or 0
  } finding_t;

  typedef struct packed {
    logic [9:0] address;  // as piece_address gives it
    logic [7:0] value;
  } residual_t;

  // What a node may leave out.
  typedef struct packed {
    logic unsafe;
    logic plain;
    logic liked;
    logic urgent;
  } skips_t;

  // What the child needs to know of its parent.
  typedef struct packed {
    logic [15:0] eval;
    logic [15:0] parent_eval;
    logic        expired;
    logic        passed;
    logic        reduced;
    logic        may_defer;
    logic        may_ask;  // the annex
    logic        is_none;  // the child is the root
    hint_t       hint;     // the job's first move, for the root; otherwise the move's target
  } parent_t;

  // One entry for a weight table of docs/protocol.md.
  typedef struct packed {
    logic        valid;
    logic [5:0]  select;
    logic [8:0]  address;
    logic [35:0] data;
  } weight_t;

  // A word of a job, on its way into a slot.
  typedef struct packed {
    logic        is_field;
    logic        is_payload;
    logic        is_last;
    logic [3:0]  slot;
    logic [4:0]  index;
    logic [31:0] data;
  } job_word_t;

  typedef struct packed {
    logic [1:0]  outcome;
    logic [35:0] cycles;
    logic [31:0] nodes;
    logic [31:0] answer;  // {move, score}, or perft's leaves
  } result_t;

  function automatic logic [63:0] east(input logic [63:0] set);
    east = (set & ~FileH) << 1;
  endfunction

  function automatic logic [63:0] west(input logic [63:0] set);
    west = (set & ~FileA) >> 1;
  endfunction

  function automatic logic [63:0] beside(input logic [63:0] set);
    beside = east(set) | west(set);
  endfunction

  function automatic logic [63:0] mirror(input logic [63:0] set);
    mirror = {set[7:0], set[15:8], set[23:16], set[31:24],
              set[39:32], set[47:40], set[55:48], set[63:56]};
  endfunction

  function automatic logic [63:0] knight_leaps(input logic [63:0] set);
    logic [63:0] one, two;
    one = beside(set);
    two = east(east(set)) | west(west(set));
    knight_leaps = one << 16 | one >> 16 | two << 8 | two >> 8;
  endfunction

  function automatic logic [63:0] king_steps(input logic [63:0] set);
    logic [63:0] row;
    row = set | beside(set);
    king_steps = beside(set) | row << 8 | row >> 8;
  endfunction

  // The 8x8 array: sources radiate, and open squares pass rays on. A ray includes the square that
  // stops it. `up` and `down` are the squares that a step can land on without wrapping round.
  function automatic logic [63:0] rays(input logic [63:0] sources, input logic [63:0] open,
                                       input logic [5:0] step, input logic [63:0] up,
                                       input logic [63:0] down);
    logic [63:0] rising, falling;
    rising = '0;
    falling = '0;
    // The seven rounds share their gates, which leaves one per square and direction.
    for (int i = 0; i < 7; i++) begin
      rising = ((sources | (rising & open)) << step) & up;
      falling = ((sources | (falling & open)) >> step) & down;
    end
    rays = rising | falling;
  endfunction

  function automatic logic [63:0] lines(input logic [63:0] sources, input logic [63:0] open);
    lines = rays(sources, open, 6'd1, ~FileA, ~FileH) |
        rays(sources, open, 6'd8, Everywhere, Everywhere);
  endfunction

  function automatic logic [63:0] diagonals(input logic [63:0] sources, input logic [63:0] open);
    diagonals = rays(sources, open, 6'd9, ~FileA, ~FileH) |
        rays(sources, open, 6'd7, ~FileH, ~FileA);
  endfunction

  // Decodes rank and file apart, which leaves one AND for each square.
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

  // The highest of eight bits, of which the first need not be shown.
  function automatic logic [2:0] highest_bit(input logic [7:1] set);
    if (set[7:4] != '0) highest_bit = set[7:6] != '0 ? {2'd3, set[7]} : {2'd2, set[5]};
    else highest_bit = set[3:2] != '0 ? {2'd1, set[3]} : {2'd0, set[1]};
  endfunction

  // Each rank finds its highest file while the highest rank is found.
  function automatic logic [5:0] highest_square(input logic [63:0] set);
    logic [23:0] files;
    logic [7:0] ranks;
    logic [2:0] south, north;
    for (int rank = 0; rank < 8; rank++) files[3*rank+:3] = highest_bit(set[8*rank+1+:7]);
    ranks = ranks_of(set);
    south = ranks[3] ? files[11:9] : ranks[2] ? files[8:6] : ranks[1] ? files[5:3] : files[2:0];
    north = ranks[7] ? files[23:21] : ranks[6] ? files[20:18] : ranks[5] ? files[17:15] :
        files[14:12];
    highest_square = {highest_bit(ranks[7:1]), ranks[7:4] != '0 ? north : south} & {6{ranks != '0}};
  endfunction

  function automatic logic several(input logic [7:0] set);
    several = ((set << 1 | set << 2 | set << 3 | set << 4 | set << 5 | set << 6 | set << 7)
               & set) != '0;
  endfunction

  // A piece of a change_t, as {type, black, square as White sees it}.
  function automatic logic [9:0] piece_address(input logic [8:0] piece, input logic black,
                                               input logic mover_is_black);
    piece_address = {piece[8:6], black, piece[5:3] ^ {3{mover_is_black}}, piece[2:0]};
  endfunction

  // A key of host/chess/zobrist.h: SplitMix64's output number `index`.
  function automatic logic [63:0] zobrist(input logic [9:0] index);
    logic [63:0] bits;
    bits = 64'h5A61_6666_7265_0001 + ({54'b0, index} + 64'd1) * 64'h9E37_79B9_7F4A_7C15;
    bits = (bits ^ (bits >> 30)) * 64'hBF58_476D_1CE4_E5B9;
    bits = (bits ^ (bits >> 27)) * 64'h94D0_49BB_1331_11EB;
    zobrist = bits ^ (bits >> 31);
  endfunction

  function automatic logic is_mate(input logic signed [15:0] score);
    is_mate = score >= MateMin || score <= -MateMin;
  endfunction

  // Where a move of a type is safe: it takes as much as it risks, or nothing can take back with a
  // profit. The arguments are sets of squares, or single squares in bit 0.
  function automatic logic [63:0] safe(input logic [63:0] worth, input logic [63:0] backed,
                                       input logic [63:0] lesser, input logic [63:0] equal,
                                       input logic [63:0] attacked, input logic [63:0] twice);
    safe = ~attacked | worth | backed & ~lesser & ~(equal & twice);
  endfunction
endpackage
