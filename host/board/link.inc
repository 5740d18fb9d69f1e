/* What a board adds to the wire protocol, described in docs/protocol.md. As with wire.inc, the
 * host, the firmware and the RTL all read this list. */
LINK_VERSION = 3,

/* A frame is its words, low byte first, then their CRC-32, then an end byte, stuffed as in SLIP. */
LINK_END = 192,
LINK_ESCAPE = 219,
LINK_ESCAPED_END = 220,
LINK_ESCAPED_ESCAPE = 221,

/* Frames for the firmware, which answers each, and each of weights, with a status. */
LINK_TYPE_ASK = 8,
LINK_TYPE_START = 9, /* with the weights' checksum */
LINK_TYPE_TEST = 10,
LINK_TYPE_STATUS = 11,

/* A job's tag is the host's ticket for it, and above that whatever the host likes. The queues are
 * long enough for every ticket's job, and for a window of weights. */
LINK_TICKETS = 96,
LINK_TICKET_BITS = 7,
LINK_WEIGHT_WINDOW = 3,
LINK_CORES_MAX = 16,
LINK_BACKLOG_WORDS = 128, /* with this many waiting for the host, entries are dropped */
LINK_SLOT_AT = 144, LINK_SLOT_BITS = 8, /* in a result, counted through all cores */

/* The words of a status. Its tag is the request's. */
LINK_STATUS_MAGIC = 1,
LINK_STATUS_VERSIONS = 2, /* from the low byte: this protocol, the firmware */
LINK_STATUS_REQUEST = 3,  /* its type */
LINK_STATUS_SOURCE_HASH = 4,
LINK_STATUS_CLOCK_KHZ = 5,
LINK_STATUS_CORES = 6,
LINK_STATUS_FENCED = 7, /* a bit for each core that failed its self-test */
LINK_STATUS_RUNNING = 8,
LINK_STATUS_WEIGHTS_LOADED = 9, /* entries so far */
LINK_STATUS_WEIGHTS_CHECKSUM = 10,
LINK_STATUS_BAD_FRAMES = 11,
LINK_STATUS_HANGS = 12,
LINK_STATUS_TICKS = 13,      /* two words, the low one first */
LINK_STATUS_BUSY_TICKS = 15, /* likewise, summed over the slots */
LINK_STATUS_HELD = 17,       /* a bit for each ticket whose job is queued or running */
LINK_STATUS_SMALL = 20,      /* 1 if its cores are small ones */
LINK_STATUS_WORDS = 21,

LINK_MAGIC = 1717985626, /* "Zaff" */
LINK_TICKS_PER_US = 25
