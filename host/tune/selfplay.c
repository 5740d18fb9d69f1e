#include "tune/selfplay.h"

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/output.h"
#include "base/safe_file.h"
#include "base/threads.h"
#include "tune/selfplay_game.h"
#include "tune/selfplay_record.h"

typedef struct {
    const char *path;
    const eval_weights *weights;
    const selfplay_options *options;
    pthread_mutex_t lock; /* guards the rest */
    FILE *stream;
    bool *taken; /* by game number, from 0 */
    int64_t next_number;
    int64_t games_done, games_begun;
} selfplay_run;

/* Copies the whole games of an earlier run. A last game that was cut short is left behind. */
static status copy_games(selfplay_run *run, FILE *copy, error_message *error) {
    pgn_reader *reader = NULL;
    status result = pgn_reader_open(run->path, &reader, error);
    bool damaged = false;
    while (result == STATUS_OK) {
        pgn_game game;
        status read = pgn_read(reader, &game, error);
        if (read == STATUS_END || read == STATUS_FAILED) {
            result = read;
            break;
        }
        bool whole =
            read == STATUS_OK && game.result != PGN_UNFINISHED && selfplay_record_is_whole(&game);
        bool foreign = read == STATUS_OK && game.ply_count > 0 &&
                       selfplay_record_version(&game) != SELFPLAY_VERSION;
        if (damaged || foreign || (!whole && run->games_done == 0)) {
            result = error_set(error, STATUS_BAD_INPUT,
                               "%s holds something other than this release's self-play; remove "
                               "it, or choose another output",
                               run->path);
        } else if (whole) {
            pgn_write(copy, &game);
            run->games_done++;
            int64_t round = 0;
            const char *tag = pgn_find_tag(&game, "Round");
            if (tag && text_to_int(tag, &round) && round >= 1 && round <= run->options->games) {
                run->taken[round - 1] = true;
            }
        }
        damaged = !whole;
    }
    pgn_reader_close(reader);
    return result == STATUS_END ? STATUS_OK : result;
}

static status open_for_more(selfplay_run *run, error_message *error) {
    struct stat info;
    if (stat(run->path, &info) == 0 && info.st_size > 0) {
        safe_file copy;
        status result = safe_file_open(&copy, run->path, error);
        if (result != STATUS_OK) {
            return result;
        }
        result = copy_games(run, copy.stream, error);
        if (result != STATUS_OK) {
            safe_file_abandon(&copy);
            return result;
        }
        result = safe_file_commit(&copy, error);
        if (result != STATUS_OK) {
            return result;
        }
    }
    run->games_begun = run->games_done;
    run->stream = fopen(run->path, "ae");
    return run->stream ? STATUS_OK
                       : error_set(error, STATUS_BAD_INPUT, "cannot write %s: %s", run->path,
                                   strerror(errno));
}

/* The number of a game that is still to be played, or -1. */
static int64_t take_number(selfplay_run *run) {
    pthread_mutex_lock(&run->lock);
    int64_t number = -1;
    if (run->games_begun < run->options->games) {
        while (run->taken[run->next_number]) {
            run->next_number++;
        }
        number = run->next_number++;
        run->games_begun++;
    }
    pthread_mutex_unlock(&run->lock);
    return number;
}

static status record_game(selfplay_run *run, const pgn_game *game, error_message *error) {
    pthread_mutex_lock(&run->lock);
    pgn_write(run->stream, game);
    status result = STATUS_OK;
    if (fflush(run->stream) != 0 || ferror(run->stream)) {
        result = error_set(error, STATUS_FAILED, "cannot write %s: %s", run->path, strerror(errno));
    } else {
        run->games_done++;
        run->options->on_progress(run->options->context, run->games_done, run->options->games);
    }
    pthread_mutex_unlock(&run->lock);
    return result;
}

static status play_games(void *context, int thread, const atomic_bool *has_failed,
                         error_message *error) {
    (void)thread;
    selfplay_run *run = context;
    selfplay_player *player = NULL;
    status result = selfplay_player_open(run->weights, run->options->nodes, &player, error);
    int64_t number = 0;
    while (result == STATUS_OK && !atomic_load(has_failed) && (number = take_number(run)) >= 0) {
        pgn_game game;
        result = selfplay_player_play(player, run->options->seed, number, &game, error);
        if (result == STATUS_OK) {
            result = record_game(run, &game, error);
        }
    }
    selfplay_player_close(player);
    return result;
}

status selfplay_generate(const char *path, const eval_weights *weights,
                         const selfplay_options *options, int64_t *games_in_file,
                         error_message *error) {
    selfplay_run run = {.path = path,
                        .weights = weights,
                        .options = options,
                        .lock = PTHREAD_MUTEX_INITIALIZER,
                        .taken = calloc((size_t)options->games, sizeof(bool))};
    if (!run.taken) {
        return error_set(error, STATUS_FAILED, "out of memory");
    }
    output_claim claim;
    status result = output_claim_take(&claim, path, error);
    if (result == STATUS_OK) {
        result = open_for_more(&run, error);
    }
    if (result == STATUS_OK) {
        result = threads_run((int)options->threads, play_games, &run, error);
        fclose(run.stream); /* each game was flushed and checked */
    }
    output_claim_release(&claim);
    free(run.taken);
    *games_in_file = run.games_done;
    return result;
}
