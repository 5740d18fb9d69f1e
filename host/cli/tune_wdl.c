/* zaffre tune wdl: fits the chances of a win, a draw and a loss to games with scores. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/json.h"
#include "base/util.h"
#include "cli/flags.h"
#include "cli/progress.h"
#include "cli/tune_methods.h"
#include "tune/wdl_fit.h"

typedef struct {
    wdl_samples samples;
    const char *player;
    progress_bar bar;
} gathering;

static status take_game(void *context, const pgn_game *game, error_message *error) {
    (void)error;
    gathering *work = context;
    wdl_samples_add(&work->samples, game, work->player);
    progress_show(&work->bar, work->samples.games, 0, NULL);
    return STATUS_OK;
}

static void skip_game(void *context, const error_message *reason) {
    gathering *work = context;
    work->samples.skipped++;
    progress_clear(&work->bar);
    cli_note(reason);
}

static void print_fit(const wdl_samples *samples, const wdl_model *model) {
    static const int edges_cp[] = {0, 25, 50, 100, 150, 200, 300, 500, WDL_SCORE_MAX + WDL_STEP_CP};
    printf("%" PRId64 " positions from %" PRId64 " games; %" PRId64 " games were skipped.\n\n"
           "lead from  positions   won  drawn   lost    the model's\n",
           samples->positions, samples->games, samples->skipped);
    for (int i = 0; i + 1 < COUNT_OF(edges_cp); i++) {
        wdl_band band = wdl_compare(samples, model, edges_cp[i], edges_cp[i + 1]);
        printf("%6d cp %10" PRId64 " %4.0f%% %5.0f%% %5.0f%%   %3.0f%% %3.0f%% %3.0f%%\n",
               edges_cp[i], band.positions, 100 * band.seen[WDL_WIN], 100 * band.seen[WDL_DRAW],
               100 * band.seen[WDL_LOSS], 100 * band.predicted[WDL_WIN],
               100 * band.predicted[WDL_DRAW], 100 * band.predicted[WDL_LOSS]);
    }
    printf("\nLog loss %.4f; the built-in model's is %.4f. For host/eval/wdl.c:\n"
           "const wdl_model wdl_shipped = {.even_cp = {%.0f, %.0f}, .spread_cp = {%.0f, %.0f}};\n",
           wdl_log_loss(samples, model), wdl_log_loss(samples, &wdl_shipped), model->even_cp[0],
           model->even_cp[1], model->spread_cp[0], model->spread_cp[1]);
}

static void print_json(const wdl_samples *samples, const wdl_model *model) {
    json_writer json = json_begin(stdout);
    json_put_int(&json, "games", samples->games);
    json_put_int(&json, "skipped", samples->skipped);
    json_put_int(&json, "positions", samples->positions);
    json_put_value(&json, "even_cp", json_pack("[ff]", model->even_cp[0], model->even_cp[1]));
    json_put_value(&json, "spread_cp", json_pack("[ff]", model->spread_cp[0], model->spread_cp[1]));
    json_put_real(&json, "log_loss", wdl_log_loss(samples, model));
    json_put_real(&json, "built_in_log_loss", wdl_log_loss(samples, &wdl_shipped));
    json_end(&json);
}

int tune_wdl_run(int argc, char **argv) {
    flag_list files = {0};
    const char *player = NULL;
    bool as_json = false;
    const flag flags[] = {
        {"--player", "NAME", "use only this player's scores (default: both sides')",
         .text = &player},
        {"--json", NULL, "end with one JSON object", .on = &as_json},
        {0},
    };
    const flag_syntax syntax = {
        "tune wdl GAMES.pgn... [options]",
        "Fits the chances of a win, a draw and a loss to games between equal engines, with "
        "scores as `match --pgn` writes them, and prints the model's four numbers.",
        flags, NULL, &files};
    int exit_status;
    if (!flags_parse(&syntax, argc, argv, &exit_status))
        return exit_status;
    if (files.count == 0)
        return cli_bad_input("give some PGN files");
    error_message error = {"out of memory"};
    gathering *work = calloc(1, sizeof *work);
    if (!work)
        return cli_fail(STATUS_FAILED, &error);
    work->player = player;
    work->bar = progress_start("games");
    status result = STATUS_OK;
    for (int i = 0; i < files.count && result == STATUS_OK; i++)
        result = pgn_visit_file(files.items[i], &(pgn_visitor){work, take_game, skip_game}, &error);
    progress_clear(&work->bar);
    wdl_model model = {0};
    if (result == STATUS_OK && player && work->samples.games == 0)
        result = error_set(&error, STATUS_BAD_INPUT, "no finished game has scores by '%s'", player);
    else if (result == STATUS_OK)
        result = wdl_fit(&work->samples, &model, &error);
    if (result == STATUS_OK)
        print_fit(&work->samples, &model);
    if (result == STATUS_OK && as_json)
        print_json(&work->samples, &model);
    free(work);
    return result == STATUS_OK ? EXIT_DONE : cli_fail(result, &error);
}
