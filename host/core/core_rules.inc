/* The fixed numbers of the core's search, described in docs/core.md. As with wire.inc, C includes this
 * list as an enum and SystemVerilog as parameters. margins.def has those that the host loads. */
CORE_LOOK_BACK = 18, /* for a repetition */
CORE_FIFTY_MOVES = 100,
CORE_RECAPTURE_PLIES = 4, /* into quiescence */
CORE_PARTIAL_MOVES = 2, /* count as searched at a root that leaves some out */

CORE_HASH_INDEX_BITS = 12,
CORE_HASH_CORNER_BITS = 7, /* of the index, for a job that does not share */
CORE_HASH_CHECK_BITS = 21, /* from the top of a key */

CORE_ANNEX_INDEX_BITS = 22,
CORE_ANNEX_DEPTH = 4, /* of the shallowest node that goes to the annex, or asks it */

CORE_CREW_PLIES = 16, /* below the root, in which a crew's slots see where the others are */
CORE_CREW_TAG_BITS = 24, /* by which they tell nodes apart */

CORE_HISTORY_START = 7,
CORE_HISTORY_MAX = 15, /* a counter above half of this marks a liked square */
CORE_HISTORY_REWARD = 3, /* plus the depth; a failure costs 1 */

CORE_NULL_MOVE_DEPTH = 2,
CORE_NULL_MOVE_REDUCTION = 4, /* plus a quarter of the depth */
CORE_HINTLESS_DEPTH = 4, /* from which a node with no hint gives its children a ply less */
CORE_UNSAFE_DEPTH = 2
