/* The numbers of the core's search, described in docs/core.md. As with wire.inc, C includes this
 * list as an enum and SystemVerilog as parameters. Margins are centipawns; depths are plies. */
CORE_LOOK_BACK = 18, /* for a repetition */
CORE_FIFTY_MOVES = 100,
CORE_RECAPTURE_PLIES = 4, /* into quiescence */

CORE_HASH_INDEX_BITS = 7,
CORE_HASH_CHECK_BITS = 22, /* from the top of a key */
CORE_SERIAL_BITS = 2,

CORE_HISTORY_START = 7,
CORE_HISTORY_MAX = 15, /* a counter above half of this marks a liked square */
CORE_HISTORY_REWARD = 3, /* plus the depth; a failure costs 1 */

CORE_REVERSE_FUTILITY_MARGIN = 55,
CORE_REVERSE_FUTILITY_DEPTH = 8,
CORE_FUTILITY_BASE = 10,
CORE_FUTILITY_MARGIN = 60,
CORE_FUTILITY_DEPTH = 6,
/* In quiescence, this far below beta, such a victim is not worth taking. */
CORE_PAWN_SHORTFALL = 220,
CORE_MINOR_SHORTFALL = 445,
CORE_ROOK_SHORTFALL = 620,

CORE_NULL_MOVE_DEPTH = 2,
CORE_NULL_MOVE_REDUCTION = 4, /* plus a quarter of the depth */
CORE_UNSAFE_DEPTH = 3,
CORE_LATE_MOVE_DEPTH = 7,
CORE_PLAIN_MOVES = 1, /* plus half the square of the depth */
CORE_LIKED_MOVES = 3, /* plus the square of the depth */
CORE_BEHIND_MARGIN = 60
