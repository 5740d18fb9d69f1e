/* One Verilated core inside the emulated board. An idle core changes in nothing but which slot is
 * in which stage, so its cycles are skipped. */
#pragma once
#include "../harness.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Starts zeroed, but for the first. */
typedef struct {
    const sim_harness *harness;
    bool is_hung; /* its clock has stopped */
    void *rtl;
    sim_pins pins;
    int words_left_in, words_left_out; /* of the frames that are passing */
    int answers_owed, busy_cycles;
} core_socket;

/* One clock edge, with the inputs in socket->pins. */
void core_socket_step(core_socket *socket);

#ifdef __cplusplus
}
#endif
