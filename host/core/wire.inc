/* The wire protocol, described in docs/protocol.md. C includes this list as an enum, and
 * SystemVerilog as parameters, so it holds nothing but NAME = DECIMAL and comments.
 * A field's _AT is its lowest bit, counted from the start of the frame. */
WIRE_VERSION = 5,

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
WIRE_TYPE_ENTRY = 6,
WIRE_TYPE_RESIDUALS = 7,

/* The weight tables. An entry is two words, each with a half of it in the low bits. */
WIRE_HALF_ENTRY_BITS = 18,
WIRE_TABLE_TERMS = 0, /* CORE_TABLE_PAWNS and those after it */
WIRE_TABLE_SCALES = 11,
WIRE_TABLE_MOVERS = 12, /* the sums, then the network's weights, packed across 18 tables */
WIRE_TABLE_VICTIMS = 31, /* likewise */
WIRE_TABLE_MARGINS = 50,
WIRE_TABLE_OUTPUTS = 51, /* the network's, four to an entry */
WIRE_TABLES = 52,
WIRE_NEURON_BITS = 5,

/* The table of margins has rows of 32 entries, one for each depth. Here _AT counts in an entry. */
WIRE_MARGIN_BITS = 11,
WIRE_ROW_FUTILITY = 0,
WIRE_SURPLUS_AT = 0, WIRE_IMPROVING_SURPLUS_AT = 11, WIRE_HOPE_AT = 22,
WIRE_MAY_CUT_AT = 33, WIRE_MAY_BE_FUTILE_AT = 34,
WIRE_ROW_LATE_MOVES = 1,
WIRE_PLAIN_MOVES_AT = 0, WIRE_LIKED_MOVES_AT = 7,
WIRE_LATENESS_AT = 14, WIRE_LATENESS_BITS = 3, /* six times, as the move's number doubles */
WIRE_ROW_SHORTFALLS = 2, /* of a pawn, a minor piece and a rook */
WIRE_ROW_BEHIND = 3,     /* in these two rows, all entries are the same */

/* A job: these fields, then a word for each key of its history, then its piece words. */
WIRE_JOB_WORDS = 8,
WIRE_JOB_WORDS_MAX = 40,
WIRE_BETA_AT = 32, WIRE_BETA_BITS = 16,
WIRE_BIAS_AT = 48, WIRE_BIAS_BITS = 16,
WIRE_BUDGET_AT = 64, WIRE_BUDGET_BITS = 32,
WIRE_FEATURES_AT = 96, WIRE_FEATURES_BITS = 11,
WIRE_PERFT_AT = 107, WIRE_PERFT_BITS = 1,
WIRE_PLY_LIMIT_AT = 108, WIRE_PLY_LIMIT_BITS = 5,
WIRE_KEYS_AT = 113, WIRE_KEYS_BITS = 5,
WIRE_SHARES_AT = 118, WIRE_SHARES_BITS = 1,
WIRE_GENERATION_AT = 119, WIRE_GENERATION_BITS = 2,
WIRE_PARTIAL_AT = 121, WIRE_PARTIAL_BITS = 1,
WIRE_REPORT_DEPTH_AT = 122, WIRE_REPORT_DEPTH_BITS = 5,
WIRE_TAKES_HELP_AT = 127, WIRE_TAKES_HELP_BITS = 1,
WIRE_DEPTH_AT = 128, WIRE_DEPTH_BITS = 5,
WIRE_CASTLING_AT = 133, WIRE_CASTLING_BITS = 4,
WIRE_RULE50_AT = 137, WIRE_RULE50_BITS = 7,
WIRE_EN_PASSANT_AT = 144, WIRE_EN_PASSANT_BITS = 1,
WIRE_EN_PASSANT_FILE_AT = 145, WIRE_EN_PASSANT_FILE_BITS = 3,
WIRE_HINT_TO_AT = 148, WIRE_HINT_TO_BITS = 6,
WIRE_HINT_TYPE_AT = 154, WIRE_HINT_TYPE_BITS = 3,
WIRE_USES_ANNEX_AT = 157, WIRE_USES_ANNEX_BITS = 1,
WIRE_EXCLUDED_AT = 160, WIRE_EXCLUDED_BITS = 12,
WIRE_SKIPPED_AT = 192, WIRE_SKIPPED_BITS = 64,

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

/* A hash entry, in either direction. Its first fields take the place of the tag. */
WIRE_ENTRY_WORDS = 4,
WIRE_ENTRY_DEPTH_AT = 16, WIRE_ENTRY_DEPTH_BITS = 5,
WIRE_ENTRY_LOWER_AT = 21, WIRE_ENTRY_LOWER_BITS = 1,
WIRE_ENTRY_BLACK_AT = 22, WIRE_ENTRY_BLACK_BITS = 1,
WIRE_ENTRY_GENERATION_AT = 23, WIRE_ENTRY_GENERATION_BITS = 2,
WIRE_ENTRY_MOVER_AT = 25, WIRE_ENTRY_MOVER_BITS = 3,
WIRE_ENTRY_KEY_AT = 32, WIRE_ENTRY_KEY_BITS = 64,
WIRE_ENTRY_SCORE_AT = 96, WIRE_ENTRY_SCORE_BITS = 16,
WIRE_ENTRY_MOVE_AT = 112, WIRE_ENTRY_MOVE_BITS = 15,

/* Residuals, one in each word after the header. Here _AT counts in the word. */
WIRE_RESIDUALS_MAX = 64,
WIRE_RESIDUAL_VALUE_AT = 0, WIRE_RESIDUAL_VALUE_BITS = 8,
WIRE_RESIDUAL_ADDRESS_AT = 8, WIRE_RESIDUAL_ADDRESS_BITS = 10,

WIRE_OUTCOME_DONE = 0,
WIRE_OUTCOME_OUT_OF_BUDGET = 1,
WIRE_OUTCOME_CANCELLED = 2,
WIRE_OUTCOME_FAILED = 3
