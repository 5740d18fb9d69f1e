#include "match/tables.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>

#include "base/threads.h"
#include "match/play.h"

_Static_assert((int)MATCH_MAX_CONCURRENCY <= (int)THREADS_MAX, "a thread for each table");

typedef struct {
    const tables_options *options;
    pthread_mutex_t lock; /* guards the rest, the archive and on_game */
    match_tally *tally;
    int next_index;
} table_hall;

typedef struct {
    table_hall *hall;
    int number;
    player *players[MATCH_MAX_ENGINES]; /* two at most are running */
    game_record game;
} match_table;

static bool claim_game(table_hall *hall, int *index) {
    const tables_options *options = hall->options;
    pthread_mutex_lock(&hall->lock);
    do {
        *index = hall->next_index++;
    } while (*index < options->plan->games && tally_has_game(hall->tally, *index));
    pthread_mutex_unlock(&hall->lock);
    return *index < options->plan->games && !atomic_load(&options->control->stop);
}

static status record_game(table_hall *hall, int index, const game_record *game,
                          error_message *error) {
    const tables_options *options = hall->options;
    status result = STATUS_END;
    pthread_mutex_lock(&hall->lock);
    /* A game that ends just after the verdict must not reopen it. */
    if (!plan_is_decided(options->plan, hall->tally))
        result = archive_add(options->archive, index, game, error);
    if (result == STATUS_OK) {
        tally_add(hall->tally, index, game);
        options->on_game(options->context, index, game);
        if (plan_is_decided(options->plan, hall->tally))
            atomic_store(&options->control->stop, true);
        result = roster_check_log(options->roster, error);
    }
    pthread_mutex_unlock(&hall->lock);
    return result;
}

static void dismiss_all_but(match_table *table, int white, int black) {
    for (int engine = 0; engine < MATCH_MAX_ENGINES; engine++) {
        if (table->players[engine] && engine != white && engine != black) {
            table->players[engine]->close(table->players[engine]);
            table->players[engine] = NULL;
        }
    }
}

static status seat_players(match_table *table, const int engines[COLORS], game_setup *setup,
                           error_message *error) {
    const tables_options *options = table->hall->options;
    dismiss_all_but(table, engines[WHITE], engines[BLACK]);
    status result = STATUS_OK;
    for (int color = WHITE; color < COLORS && result == STATUS_OK; color++) {
        player **seat = &table->players[engines[color]];
        result = *seat ? (*seat)->prepare(*seat, error)
                       : roster_seat(options->roster, table->number, engines[color], seat, error);
        setup->players[color] = *seat;
        setup->limits[color] = &options->plan->entrants[engines[color]].limits;
    }
    return result;
}

/* STATUS_END if the match was stopped. */
static status play_at_table(match_table *table, int index, error_message *error) {
    const tables_options *options = table->hall->options;
    scheduled_game scheduled = schedule_game(&options->plan->schedule, index);
    game_setup setup = {.rules = options->plan->rules, .margin_ns = options->plan->margin_ns};
    for (;;) {
        int suspensions = atomic_load(&options->control->suspensions);
        status result = seat_players(table, scheduled.engines, &setup, error);
        if (result != STATUS_OK)
            return result;
        openings_start_game(options->openings, scheduled.opening, &table->game);
        table->game.start_time = time(NULL);
        bool is_finished = play_game(&setup, &table->game);
        bool is_fault = ending_is_fault(table->game.ending);
        /* Whatever stopped us, such as a shutdown, may have killed the engine too. */
        if (!is_finished || (is_fault && atomic_load(&options->control->stop)))
            return STATUS_END;
        if (!is_fault || suspensions == atomic_load(&options->control->suspensions))
            return record_game(table->hall, index, &table->game, error);
    }
}

static status run_table(void *context, int number, const atomic_bool *has_failed,
                        error_message *error) {
    table_hall *hall = context;
    match_table *table = calloc(1, sizeof *table);
    if (!table)
        return error_set(error, STATUS_FAILED, "out of memory");
    table->hall = hall;
    table->number = number;
    status result = STATUS_OK;
    for (int index = 0;
         result == STATUS_OK && !atomic_load(has_failed) && claim_game(hall, &index);)
        result = play_at_table(table, index, error);
    if (result != STATUS_OK)
        atomic_store(&hall->options->control->stop, true);
    dismiss_all_but(table, -1, -1);
    free(table);
    return result == STATUS_END ? STATUS_OK : result;
}

status tables_play(const tables_options *options, match_tally *tally, error_message *error) {
    if (plan_is_finished(options->plan, tally))
        return STATUS_OK;
    table_hall hall = {.options = options, .lock = PTHREAD_MUTEX_INITIALIZER, .tally = tally};
    return threads_run(options->plan->concurrency, run_table, &hall, error);
}
