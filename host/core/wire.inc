/* The wire protocol, described in docs/protocol.md. C includes this list as an enum, and
 * SystemVerilog as parameters, so it holds nothing but NAME = DECIMAL and comments.
 * A field's _AT is its lowest bit, counted from the start of the frame. */
WIRE_VERSION = 2,

/* The first word of every frame. The length counts the words that follow. */
WIRE_TYPE_AT = 0, WIRE_TYPE_BITS = 4,
WIRE_VERSION_AT = 4, WIRE_VERSION_BITS = 4,
WIRE_LENGTH_AT = 8, WIRE_LENGTH_BITS = 8,
WIRE_TAG_AT = 16, WIRE_TAG_BITS = 16,

WIRE_TYPE_WEIGHTS = 1,
WIRE_TYPE_JOB = 2,
WIRE_TYPE_CANCEL = 3,
WIRE_TYPE_RESULT = 4,
WIRE_TYPE_FORGET = 5,

/* The weight tables. An entry is two words, each with a half of it in the low bits. */
WIRE_HALF_ENTRY_BITS = 18,
WIRE_TABLE_TERMS = 0, /* CORE_TABLE_PAWNS and those after it */
WIRE_TABLE_SCALES = 11,
WIRE_TABLE_MOVERS = 12, /* the sums, then the network four neurons at a time */
WIRE_TABLE_VICTIMS = 21, /* likewise */
WIRE_TABLES = 30,
WIRE_NEURON_BITS = 9,

/* A job: these fields, then a word for each key of its history, then its piece words. */
WIRE_JOB_WORDS = 5,
WIRE_JOB_WORDS_MAX = 37,
WIRE_BETA_AT = 32, WIRE_BETA_BITS = 16,
WIRE_BIAS_AT = 48, WIRE_BIAS_BITS = 16,
WIRE_BUDGET_AT = 64, WIRE_BUDGET_BITS = 32,
WIRE_FEATURES_AT = 96, WIRE_FEATURES_BITS = 11,
WIRE_PERFT_AT = 107, WIRE_PERFT_BITS = 1,
WIRE_PLY_LIMIT_AT = 108, WIRE_PLY_LIMIT_BITS = 5,
WIRE_KEYS_AT = 113, WIRE_KEYS_BITS = 5,
WIRE_DEPTH_AT = 128, WIRE_DEPTH_BITS = 4,
WIRE_CASTLING_AT = 132, WIRE_CASTLING_BITS = 4,
WIRE_RULE50_AT = 136, WIRE_RULE50_BITS = 7,
WIRE_EN_PASSANT_AT = 143, WIRE_EN_PASSANT_BITS = 1,
WIRE_EN_PASSANT_FILE_AT = 144, WIRE_EN_PASSANT_FILE_BITS = 3,
WIRE_HINT_TO_AT = 147, WIRE_HINT_TO_BITS = 6,
WIRE_HINT_TYPE_AT = 153, WIRE_HINT_TYPE_BITS = 3,

/* In a piece word, each piece is its square as its owner sees it, and above that its code. */
WIRE_PIECES_PER_WORD = 3,
WIRE_PIECE_BITS = 10,

/* A result. A perft job's count takes the place of the score and the move. */
WIRE_RESULT_WORDS = 5,
WIRE_SCORE_AT = 32, WIRE_SCORE_BITS = 16,
WIRE_MOVE_AT = 48, WIRE_MOVE_BITS = 16,
WIRE_LEAVES_AT = 32, WIRE_LEAVES_BITS = 32,
WIRE_NODES_AT = 64, WIRE_NODES_BITS = 32,
WIRE_CYCLES_AT = 96, WIRE_CYCLES_BITS = 36,
WIRE_OUTCOME_AT = 136, WIRE_OUTCOME_BITS = 2,

WIRE_OUTCOME_DONE = 0,
WIRE_OUTCOME_OUT_OF_BUDGET = 1,
WIRE_OUTCOME_CANCELLED = 2,
WIRE_OUTCOME_FAILED = 3
