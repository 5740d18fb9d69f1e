#include "match/match.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef struct {
    const match_options *options;
    pthread_mutex_t lock; /* guards the rest, the archive and on_game */
    match_tally *tally;
    int next_index;
    status result; /* the first failure */
    error_message *error;
} match_state;

/* One board, and the two players that stay at it. */
typedef struct {
    match_state *match;
    int number;
    pthread_t thread;
    player *players[MATCH_PLAYERS];
    game_record game;
} match_table;

static bool sprt_has_decided(const match_options *options, const match_tally *tally) {
    return options->sprt && statistics_sprt(&tally->score, options->sprt).verdict != SPRT_UNDECIDED;
}

bool match_is_finished(const match_options *options, const match_tally *tally) {
    int index = 0;
    while (index < options->games && tally_has_game(tally, index))
        index++;
    return index == options->games || sprt_has_decided(options, tally);
}

static void fail(match_state *match, status result, const error_message *error) {
    pthread_mutex_lock(&match->lock);
    if (match->result == STATUS_OK)
        match->result = error_set(match->error, result, "%s", error->text);
    atomic_store(&match->options->control->stop, true);
    pthread_mutex_unlock(&match->lock);
}

static bool claim_game(match_state *match, int *index) {
    const match_options *options = match->options;
    pthread_mutex_lock(&match->lock);
    do {
        *index = match->next_index++;
    } while (*index < options->games && tally_has_game(match->tally, *index));
    pthread_mutex_unlock(&match->lock);
    return *index < options->games && !atomic_load(&options->control->stop);
}

static status record_game(match_state *match, int index, const game_record *game,
                          error_message *error) {
    const match_options *options = match->options;
    status result = STATUS_END;
    pthread_mutex_lock(&match->lock);
    /* A game that ends just after the verdict must not reopen it. */
    if (!sprt_has_decided(options, match->tally))
        result = options->archive ? archive_add(options->archive, index, game, error) : STATUS_OK;
    if (result == STATUS_OK) {
        tally_add(match->tally, index, game);
        if (options->on_game)
            options->on_game(options->context, index, game);
        if (sprt_has_decided(options, match->tally))
            atomic_store(&options->control->stop, true);
    }
    pthread_mutex_unlock(&match->lock);
    return result;
}

static status seat_players(match_table *table, error_message *error) {
    const match_options *options = table->match->options;
    status result = STATUS_OK;
    for (int which = 0; which < MATCH_PLAYERS && result == STATUS_OK; which++) {
        player **seat = &table->players[which];
        result = *seat ? (*seat)->prepare(*seat, error)
                       : options->open_player(options->context, table->number, which, seat, error);
    }
    return result;
}

/* STATUS_END if the match was stopped. */
static status play_at_table(match_table *table, int index, error_message *error) {
    const match_options *options = table->match->options;
    game_setup setup = {.rules = options->rules, .margin_ns = options->margin_ns};
    for (;;) {
        int suspensions = atomic_load(&options->control->suspensions);
        status result = seat_players(table, error);
        if (result != STATUS_OK)
            return result;
        for (int color = WHITE; color < COLORS; color++) {
            setup.players[color] = table->players[tally_player(index, color)];
            setup.limits[color] = &options->limits[tally_player(index, color)];
        }
        openings_start_game(options->openings, index / 2, &table->game);
        table->game.start_time = time(NULL);
        bool is_finished = play_game(&setup, &table->game);
        bool is_fault = ending_is_fault(table->game.ending);
        /* Whatever stopped us, such as a shutdown, may have killed the engine too. */
        if (!is_finished || (is_fault && atomic_load(&options->control->stop)))
            return STATUS_END;
        if (!is_fault || suspensions == atomic_load(&options->control->suspensions))
            return record_game(table->match, index, &table->game, error);
    }
}

static void *run_table(void *argument) {
    match_table *table = argument;
    error_message error = {""};
    status result = STATUS_OK;
    for (int index = 0; result == STATUS_OK && claim_game(table->match, &index);)
        result = play_at_table(table, index, &error);
    if (result != STATUS_OK && result != STATUS_END)
        fail(table->match, result, &error);
    for (int which = 0; which < MATCH_PLAYERS; which++)
        if (table->players[which])
            table->players[which]->close(table->players[which]);
    return NULL;
}

status match_run(const match_options *options, match_tally *tally, error_message *error) {
    if (match_is_finished(options, tally))
        return STATUS_OK;
    match_table *tables = calloc((size_t)options->concurrency, sizeof *tables);
    if (!tables)
        return error_set(error, STATUS_FAILED, "out of memory");
    match_state match = {.options = options, .tally = tally, .error = error};
    pthread_mutex_init(&match.lock, NULL);
    int count = 0;
    for (; count < options->concurrency; count++) {
        match_table *table = &tables[count];
        table->match = &match;
        table->number = count;
        int cause = count == 0 ? 0 : pthread_create(&table->thread, NULL, run_table, table);
        if (cause != 0) {
            error_message reason;
            error_set(&reason, STATUS_FAILED, "cannot start a thread: %s", strerror(cause));
            fail(&match, STATUS_FAILED, &reason);
            break;
        }
    }
    if (count > 0)
        run_table(&tables[0]);
    for (int i = 1; i < count; i++)
        pthread_join(tables[i].thread, NULL);
    pthread_mutex_destroy(&match.lock);
    free(tables);
    return match.result;
}
