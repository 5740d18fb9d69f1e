#include "exhibition/delay.h"

#include <stdlib.h>

#include "exhibition/fields.h"
#include "exhibition/records.h"

struct waiting_record {
    waiting_record *next;
    json_t *record;
    chain_head head;
    int64_t due_ms;
};

static void drop_first(delayed_match *delayed) {
    waiting_record *first = delayed->first;
    delayed->first = first->next;
    json_decref(first->record);
    free(first);
}

void delay_free(delayed_match *delayed) {
    while (delayed->first)
        drop_first(delayed);
    ledger_free(&delayed->match);
}

void delay_advance(delayed_match *delayed, int64_t now_ms) {
    ledger *match = &delayed->match;
    /* The settings give nothing away, and a page needs them at once. */
    while (delayed->first && (delayed->first->due_ms <= now_ms || match->head.records == 0)) {
        const waiting_record *next = delayed->first;
        if (records_apply(match, next->record, &next->head, NULL) != STATUS_OK)
            return; /* for want of memory, so it is tried again */
        for (int i = 0; i < match->settings.boards; i++)
            if (records_spent_ms(match, next->record, &match->boards[i]) >= 0)
                delayed->read_ms[i] = next->due_ms;
        drop_first(delayed);
    }
}

status delay_add(void *context, const json_t *record, const chain_head *head,
                 error_message *error) {
    delayed_match *delayed = context;
    waiting_record *added = malloc(sizeof *added);
    if (!added)
        return error_set(error, STATUS_FAILED, "out of memory");
    /* A record from the future was made before the time of day was set back. */
    int64_t now_ms = field_now_ms();
    int64_t made_ms = field_time_ms(record, "time");
    *added = (waiting_record){NULL, json_incref((json_t *)record), *head,
                              (made_ms < now_ms ? made_ms : now_ms) + 1000LL * delayed->seconds};
    if (delayed->first)
        delayed->last->next = added;
    else
        delayed->first = added;
    delayed->last = added;
    delay_advance(delayed, now_ms);
    return STATUS_OK;
}

/* The next record's time is a ceiling, since the clocks stood while the server was down. */
int64_t delay_spent_ms(const delayed_match *delayed, int board, int64_t live_spent_ms,
                       int64_t now_ms) {
    const chessboard *at = &delayed->match.boards[board];
    if (!ledger_is_live(&delayed->match, at))
        return at->spent_ms;
    int64_t most_ms = -1;
    for (const waiting_record *next = delayed->first; next && most_ms < 0; next = next->next)
        most_ms = records_spent_ms(&delayed->match, next->record, at);
    most_ms = most_ms < 0 ? live_spent_ms : most_ms;
    int64_t spent_ms = at->spent_ms + now_ms - delayed->read_ms[board];
    return spent_ms < most_ms ? spent_ms : most_ms;
}

bool delay_holds_play(const delayed_match *delayed) {
    for (const waiting_record *next = delayed->first; next; next = next->next)
        if (records_is_of_one_board(next->record))
            return true;
    return false;
}
