#include "lab/board_check.h"

#include <inttypes.h>
#include <stdio.h>

#include "lab/annex_check.h"
#include "lab/verify.h"

enum { TEST_JOBS = 200 };

static void compare_with_model(const usb_device_info *device, board_findings *found) {
    verify_config config = {.jobs = TEST_JOBS, .seed = 1, .on_boards = true};
    snprintf(config.usb.serials, sizeof config.usb.serials, "%s", device->address.serial);
    verify_report report;
    found->is_sound = verify_run(&config, &report, &found->verdict) == STATUS_OK;
    if (!found->is_sound)
        return;
    found->is_sound = report.mismatches == 0;
    error_set(&found->verdict, STATUS_OK,
              "passed its self-test; %" PRId64 " of %" PRId64 " jobs differ from the model",
              report.mismatches, report.jobs);
    error_append(&found->verdict, report.news.text);
}

static void check_annex(const usb_device_info *device, board_findings *found) {
    accel_config config = {ACCEL_USB, .cores = 1};
    snprintf(config.usb.serials, sizeof config.usb.serials, "%s", device->address.serial);
    accel *cores;
    found->is_sound =
        accel_open(&config, &core_weights_plain, &cores, &found->verdict) == STATUS_OK;
    if (!found->is_sound)
        return;
    found->is_sound = annex_check(cores);
    error_append(&found->verdict, found->is_sound
                                      ? "its SDRAM works"
                                      : "its SDRAM loses entries, so it will play a little weaker");
    accel_close(cores);
}

board_findings board_check(const usb_device_info *device, bool tests) {
    board_findings found = {.verdict = {"not ours, so left alone; --serial names one that is"}};
    if (!device->is_ours)
        return found;
    board_session session = {.address = &device->address};
    board_session_open(&session);
    board_session_settle(&session);
    if (tests) {
        board_session_test(&session);
        board_session_settle(&session);
    }
    found =
        (board_findings){session.state == SESSION_GREETED, false, session.status, session.trouble};
    board_session_close(&session);
    found.is_sound = found.is_greeted && !found.status.fenced;
    if (found.is_sound && tests)
        compare_with_model(device, &found);
    else if (found.is_greeted)
        error_set(&found.verdict, STATUS_OK,
                  found.is_sound ? "ready" : "%d of its cores failed the self-test",
                  __builtin_popcount(found.status.fenced));
    /* With several cores, a job may go to one that has no annex. */
    if (found.is_sound && tests && found.status.cores == 1)
        check_annex(device, &found);
    return found;
}
