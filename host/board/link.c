#include "board/link.h"

#include "base/clock.h"
#include "base/text.h"

enum { USUAL_JOB_BYTES = 72 };

static const char *const names[BOARD_LINKS] = {"none", "uart", "fifo"};

static const board_link_facts facts[BOARD_LINKS] = {
    [BOARD_LINK_UART] = {300000, NS_PER_MS, false},
    [BOARD_LINK_FIFO] = {20000000, 250 * NS_PER_US, true},
};

const char *board_link_name(board_link link) {
    return names[link];
}

status board_link_parse(const char *name, board_link *link, error_message *error) {
    int index = text_index_of(name, names, BOARD_LINKS);
    if (index == BOARD_LINKS)
        return error_set(error, STATUS_BAD_INPUT, "unknown link '%.40s': choose none, uart or fifo",
                         name);
    *link = (board_link)index;
    return STATUS_OK;
}

const board_link_facts *board_link_facts_of(board_link link) {
    return &facts[link];
}

int64_t board_link_job_ns(board_link link) {
    return USUAL_JOB_BYTES * (int64_t)NS_PER_SECOND / facts[link].bytes_per_second;
}
