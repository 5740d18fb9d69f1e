#include "cores.h"

#include "board/link_checksum.h"
#include "self_test.h"

enum {
    WEIGHT_ENTRIES = WIRE_TABLES * 512,
    FORGETTING_US = 200, /* 4,096 cycles of a core no slower than the board's clock */
    HOLD_US = 100,
    ROUND_US = 2000,
    PING_TAG = 0xFFFF,
};

static uint32_t sound(const core_set *cores) {
    return ((1U << cores->count) - 1) & ~cores->fenced;
}

static uint32_t control(const core_set *cores) {
    return (cores->are_running ? CONTROL_RUN : 0) | (sound(cores) ? CONTROL_READY_LED : 0) |
           (cores->fenced || cores->hangs ? CONTROL_FAULT_LED : 0);
}

void cores_release(const core_set *cores) {
    registers[REGISTER_CONTROL] = control(cores);
}

static void stop(core_set *cores) {
    cores->are_running = false;
    cores_release(cores);
    registers[REGISTER_ENABLED] = 0;
    registers[REGISTER_CORE_RESET] = UINT32_MAX;
    cores->pinged = 0;
    for (int core = 0; core < cores->count; core++)
        cores->stopping[core] = 0;
    registers[REGISTER_CORE_RESET] = cores->fenced;
    await_flag(0, FORGETTING_US);
}

void cores_test(core_set *cores) {
    cores->count = (int)registers[REGISTER_CORES];
    cores->fenced = cores->weights_loaded = cores->weights_checksum = 0;
    stop(cores);
    for (int core = 0; core < cores->count; core++) {
        registers[REGISTER_WATCHDOG] = 0;
        cores->fenced |= (uint32_t)!self_test_passes(core) << core;
    }
    stop(cores);
}

static void recover(core_set *cores) {
    cores->hangs++;
    cores_test(cores);
}

bool cores_load(core_set *cores, uint32_t header) {
    if (FIELD(header, TAG) == 0) {
        stop(cores);
        cores->weights_loaded = cores->weights_checksum = 0;
    }
    if (FIELD(header, TAG) != cores->weights_loaded || cores->weights_loaded >= WEIGHT_ENTRIES)
        return false;
    uint32_t checksum = cores->weights_checksum;
    registers[REGISTER_CORE_SELECT] = SELECT_ALL;
    registers[REGISTER_CORE_DATA] = header;
#pragma GCC unroll 4
    for (uint32_t left = FIELD(header, LENGTH); left > 0; left--) {
        uint32_t word = registers[REGISTER_MAIL];
        registers[REGISTER_CORE_DATA] = word;
        checksum = link_checksum(checksum, word);
    }
    cores->weights_checksum = checksum;
    cores->weights_loaded += FIELD(header, LENGTH) / 2;
    if (has_flag(FLAG_CORE_LOST_WORD))
        recover(cores);
    return true;
}

void cores_start(core_set *cores, uint32_t checksum) {
    stop(cores);
    cores->are_running = sound(cores) && cores->weights_loaded == WEIGHT_ENTRIES &&
                         cores->weights_checksum == checksum;
    registers[REGISTER_ENABLED] = sound(cores);
    cores_release(cores);
}

void cores_hold(core_set *cores) {
    registers[REGISTER_CONTROL] = control(cores) | CONTROL_HOLD;
    /* Only a core that has stopped in the middle of a frame can keep the dispatcher. */
    if (!await_flag(FLAG_HAS_HOLD, HOLD_US))
        recover(cores);
}

/* A core refuses a frame of no known type, and so must answer. */
static void ping(core_set *cores, int core) {
    cores_hold(cores);
    if (cores->are_running) {
        registers[REGISTER_CORE_DATA] = make_header(0, 1, PING_TAG);
        cores->pinged |= 1U << core;
    }
    cores_release(cores);
}

void cores_watch(core_set *cores) {
    if (ticks_since(cores->last_round) < ROUND_US * LINK_TICKS_PER_US)
        return;
    cores->last_round = registers[REGISTER_TICKS];
    for (int core = 0; core < cores->count && cores->are_running; core++) {
        registers[REGISTER_CORE_SELECT] = (uint32_t)core;
        uint32_t news = registers[REGISTER_CORE_NEWS];
        uint32_t slots = registers[REGISTER_CORE_SLOTS];
        bool has_spoken = news >> 16;
        bool is_hung =
            (cores->stopping[core] & ~news) || (cores->pinged >> core & 1 && !has_spoken);
        /* While the host does not read, answers cannot leave the cores. */
        bool is_heard = has_flag(FLAG_HAS_REPLY_ROOM);
        cores->stopping[core] = is_heard ? (uint16_t)(slots >> 16) : 0;
        cores->pinged &= ~(1U << core);
        if (is_hung && is_heard)
            recover(cores);
        else if (slots && !has_spoken && is_heard)
            ping(cores, core);
    }
}
