/* The controller's registers, by word from REGISTERS_AT, for the firmware and board_controller.sv. */
RAM_WORDS = 2048,
REGISTERS_AT = 65536,

REGISTER_FLAGS = 0,
REGISTER_CONTROL = 1,
REGISTER_MAIL = 2,  /* reading takes a word of the host's next request */
REGISTER_REPLY = 3, /* writing adds a word to the reply; needs the hold */
REGISTER_REPLY_LAST = 4,
REGISTER_ENABLED = 5, /* a bit for each core that the dispatcher uses */
REGISTER_CORE_RESET = 6,
REGISTER_CORE_SELECT = 7, /* for the next three */
/* Writing sends the core a word, and needs the hold. Reading takes one, if it is not enabled. */
REGISTER_CORE_DATA = 8,
REGISTER_CORE_SLOTS = 9, /* busy; above them, those that have been sent a cancel */
REGISTER_CORE_NEWS = 10, /* slots that ended since the last read; above them, that the core spoke */
REGISTER_TICKS = 11,
REGISTER_BUSY_TICKS = 12,
REGISTER_BAD_FRAMES = 13,
REGISTER_CORES = 14,
REGISTER_WATCHDOG = 15, /* unless this is written three times a second, the board starts again */
REGISTER_HELD = 16,     /* three words */

SELECT_ALL = 16, /* that are not in reset; only for writing */

FLAG_HAS_MAIL = 1,
FLAG_HAS_HOLD = 2,
FLAG_HAS_REPLY_ROOM = 4,
FLAG_CORE_HAS_WORD = 8,
FLAG_CORE_LOST_WORD = 16, /* since it was selected */

CONTROL_RUN = 1,  /* while this is off, jobs are dropped and the dispatcher is in reset */
CONTROL_HOLD = 2, /* the dispatcher pauses between frames */
CONTROL_READY_LED = 4,
CONTROL_FAULT_LED = 8
