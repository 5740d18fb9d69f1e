/* The board's controller. Jobs never pass through it: it tests the cores, loads their weights,
 * watches over them, and answers the host's requests with a status. The build defines SOURCE_HASH,
 * CLOCK_KHZ and CORES_ARE_SMALL. */
#include "cores.h"

enum { FIRMWARE_VERSION = 1 };

/* The hardware's counters have 32 bits, and wrap within seconds. */
typedef struct {
    uint64_t ticks, busy_ticks;
} counters;

static void extend(uint64_t *count, int from_register) {
    *count += (uint32_t)(registers[from_register] - (uint32_t)*count);
}

static void count(counters *totals) {
    extend(&totals->ticks, REGISTER_TICKS);
    extend(&totals->busy_ticks, REGISTER_BUSY_TICKS);
}

/* Results wait meanwhile, so a job that is not listed as held has had its result sent already. */
static void reply(core_set *cores, counters *totals, uint32_t request) {
    cores_hold(cores);
    count(totals);
    const uint32_t status[LINK_STATUS_WORDS] = {
        make_header(LINK_TYPE_STATUS, LINK_STATUS_WORDS, FIELD(request, TAG)),
        [LINK_STATUS_MAGIC] = LINK_MAGIC,
        [LINK_STATUS_VERSIONS] = LINK_VERSION | FIRMWARE_VERSION << 8,
        [LINK_STATUS_REQUEST] = FIELD(request, TYPE),
        [LINK_STATUS_SOURCE_HASH] = SOURCE_HASH,
        [LINK_STATUS_CLOCK_KHZ] = CLOCK_KHZ,
        [LINK_STATUS_CORES] = (uint32_t)cores->count,
        [LINK_STATUS_FENCED] = cores->fenced,
        [LINK_STATUS_RUNNING] = cores->are_running,
        [LINK_STATUS_WEIGHTS_LOADED] = cores->weights_loaded,
        [LINK_STATUS_WEIGHTS_CHECKSUM] = cores->weights_checksum,
        [LINK_STATUS_BAD_FRAMES] = registers[REGISTER_BAD_FRAMES],
        [LINK_STATUS_HANGS] = cores->hangs,
        [LINK_STATUS_TICKS] = (uint32_t)totals->ticks,
        (uint32_t)(totals->ticks >> 32),
        [LINK_STATUS_BUSY_TICKS] = (uint32_t)totals->busy_ticks,
        (uint32_t)(totals->busy_ticks >> 32),
        [LINK_STATUS_HELD] = registers[REGISTER_HELD],
        registers[REGISTER_HELD + 1],
        registers[REGISTER_HELD + 2],
        [LINK_STATUS_SMALL] = CORES_ARE_SMALL,
    };
    if (has_flag(FLAG_HAS_REPLY_ROOM)) {
        for (int i = 0; i < LINK_STATUS_WORDS - 1; i++)
            registers[REGISTER_REPLY] = status[i];
        registers[REGISTER_REPLY_LAST] = status[LINK_STATUS_WORDS - 1];
    }
    cores_release(cores);
}

/* Anything that it does not know still gets a status, which shows the host our versions. */
static void serve(core_set *cores, counters *totals) {
    uint32_t header = registers[REGISTER_MAIL];
    uint32_t type = FIELD(header, VERSION) == WIRE_VERSION ? FIELD(header, TYPE) : LINK_TYPE_ASK;
    uint32_t argument = 0;
    if (type != WIRE_TYPE_WEIGHTS || !cores_load(cores, header))
        for (uint32_t left = FIELD(header, LENGTH); left > 0; left--)
            argument = registers[REGISTER_MAIL];
    if (type == LINK_TYPE_START)
        cores_start(cores, argument);
    else if (type == LINK_TYPE_TEST)
        cores_test(cores);
    reply(cores, totals, header);
}

/* All state is on the stack, so a reset needs nothing cleared or copied. */
int main(void) {
    core_set cores;
    counters totals = {0, 0};
    cores.hangs = cores.last_round = 0;
    cores_test(&cores);
    for (;;) {
        registers[REGISTER_WATCHDOG] = 0;
        count(&totals);
        if (has_flag(FLAG_HAS_MAIL))
            serve(&cores, &totals);
        cores_watch(&cores);
    }
}
