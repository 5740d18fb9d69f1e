#include "core_socket.h"

#include <stdlib.h>

#include "base/util.h"
#include "core/wire.h"

enum { FORGETTING_CYCLES = 4200, WORD_CYCLES = 8 };

static void watch_frames(core_socket *socket) {
    const sim_pins *pins = &socket->pins;
    if (!pins->rst_n) {
        socket->words_left_in = socket->words_left_out = socket->answers_owed = 0;
        socket->busy_cycles = FORGETTING_CYCLES;
        return;
    }
    if (pins->in_valid && pins->in_ready) {
        socket->busy_cycles = max_int(socket->busy_cycles, WORD_CYCLES);
        if (socket->words_left_in == 0) {
            wire_header header = wire_read_header(pins->in_data);
            socket->words_left_in = header.words;
            if (header.type == WIRE_TYPE_FORGET)
                socket->busy_cycles = FORGETTING_CYCLES;
            else if (header.type != WIRE_TYPE_WEIGHTS && header.type != WIRE_TYPE_CANCEL &&
                     header.type != WIRE_TYPE_ENTRY && header.type != WIRE_TYPE_RESIDUALS)
                socket->answers_owed++;
        }
        socket->words_left_in--;
    }
    if (pins->out_valid && pins->out_ready) {
        if (socket->words_left_out == 0) {
            wire_header header = wire_read_header(pins->out_data);
            socket->words_left_out = header.words;
            socket->answers_owed -= header.type == WIRE_TYPE_RESULT;
        }
        socket->words_left_out--;
        socket->busy_cycles = max_int(socket->busy_cycles, WORD_CYCLES);
    }
}

void core_socket_step(core_socket *socket) {
    if (!socket->rtl && !(socket->rtl = socket->harness->create(&(sim_options){.state_seed = 1})))
        abort();
    if (socket->is_hung) {
        socket->pins.in_ready = socket->pins.out_valid = socket->pins.memory_valid = false;
        return;
    }
    watch_frames(socket);
    if (socket->answers_owed > 0 || socket->busy_cycles > 0 || !socket->pins.in_ready ||
        socket->pins.out_valid || socket->pins.memory_valid || socket->pins.memory_answers) {
        socket->busy_cycles -= socket->busy_cycles > 0;
        socket->harness->step(socket->rtl, &socket->pins);
    }
}
