/* What state a board is in. */
#pragma once
#include "board/session.h"
#include "board/usb_link.h"

typedef struct {
    bool is_greeted, is_sound;
    board_status status;
    error_message verdict;
} board_findings;

/* Greets the device, if it is ours. With `tests`, also runs its self-test, compares it with the
 * model and checks its annex. Blocks. */
board_findings board_check(const usb_device_info *device, bool tests);
