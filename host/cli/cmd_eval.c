/* zaffre eval: the static evaluation of a position, term by term. */
#include <stdio.h>
#include <stdlib.h>

#include "base/json.h"
#include "cli/command.h"
#include "cli/flags.h"
#include "eval/breakdown.h"
#include "eval/eval.h"
#include "eval/network/file.h"
#include "eval/network/sums.h"

typedef struct {
    eval_breakdown breakdown;
    int total_cp;
    int core_cp;
    const network *net;
    int network_cp;
    bool network_plays; /* here, or else the terms do */
    const char *side;
    const char *weights_path; /* NULL for the built-in ones */
} eval_report;

/* Two to a pair. The few that the tuner leaves alone are not counted. */
static int count_tunable_host_weights(void) {
    int count = 0;
    for (int index = 0; index < weights_group_count(); index++) {
        weight_group group = weights_group(index);
        if (group.first < HOST_PAIRS && group.prior != PRIOR_FIXED) {
            count += group.count * (group.prior == PRIOR_ENDGAME ? 1 : 2);
        }
    }
    return count;
}

static void print_json(const eval_report *report) {
    json_writer json = json_begin(stdout);
    json_put_int(&json, "total_cp", report->total_cp);
    json_open_object(&json, "terms");
    for (int term = 0; term < TERM_COUNT; term++) {
        json_put_int(&json, eval_term_name(term), report->breakdown.term_cp[term]);
    }
    json_close_object(&json);
    json_put_int(&json, "chip_cp", report->core_cp);
    json_put_int(&json, "network_cp", report->network_cp);
    json_put_string(&json, "network_teacher", report->net->teacher);
    json_put_int(&json, "weights", count_tunable_host_weights());
    json_put_string(&json, "weights_file", report->weights_path);
    json_put_string(&json, "side", report->side);
    json_put_int(&json, "phase", report->breakdown.phase);
    json_end(&json);
}

static void print_table(const eval_report *report) {
    printf("Centipawns for %s, the side to move. Phase %d of %d.\n\n", report->side,
           report->breakdown.phase, PHASE_MAX);
    for (int term = 0; term < TERM_COUNT; term++) {
        printf("  %-18s %+6d\n", eval_term_name(term), report->breakdown.term_cp[term]);
    }
    printf("\n  %-18s %+6d\n", "total", report->total_cp);
    printf("  %-18s %+6d%s\n", "network", report->network_cp,
           report->network_plays ? "" : "  (not used against a bare king)");
    printf("  %-18s %+6d\n\n", "core", report->core_cp);
    printf("A network %d wide, in %s, taught by %s\n", report->net->shape.width,
           network_kernels_best()->name, report->net->teacher);
    printf("%d weights, %s%s\n", count_tunable_host_weights(),
           report->weights_path ? "from " : "built in",
           report->weights_path ? report->weights_path : "");
}

static status evaluate_terms(const position *pos, eval_report *report, error_message *error) {
    eval_weights *weights = NULL;
    status result = eval_weights_load(report->weights_path, &weights, error);
    evaluator *eval = result == STATUS_OK ? eval_create(weights) : NULL;
    if (eval) {
        report->total_cp = eval_position(eval, pos);
        report->breakdown = eval_break_down(weights, pos);
        report->core_cp = core_eval(eval_weights_core(weights), pos);
    } else if (result == STATUS_OK) {
        result = error_set(error, STATUS_FAILED, "out of memory");
    }
    eval_destroy(eval);
    free(weights);
    return result;
}

static int run_eval(int argc, char **argv) {
    const char *fen = NULL, *moves = "", *network_path = NULL;
    eval_report report = {0};
    bool as_json = false;
    const flag flags[] = {
        {"--fen", "FEN", "the position (default: the start position)", .text = &fen},
        {"--moves", "MOVES", "played from that position first", .text = &moves},
        {"--network", "FILE", "a network (default: the built-in one)", .text = &network_path},
        {"--weights", "FILE", "a weights file (default: the built-in weights)",
         .text = &report.weights_path},
        {"--json", NULL, "print one JSON object", .on = &as_json},
        {0},
    };
    const flag_syntax syntax = {
        .usage = "eval [options]",
        .description =
            "Shows the hand-written evaluation term by term, the network's and the core's.\n"
            "Scores are centipawns for the side to move. Nothing is searched.",
        .flags = flags,
    };
    int exit_status = EXIT_DONE;
    if (!flags_parse(&syntax, argc, argv, &exit_status)) {
        return exit_status;
    }
    game_state game;
    if (!cli_read_game(fen, moves, &game)) {
        return EXIT_BAD_INPUT;
    }
    error_message error;
    network *net = NULL;
    status result = evaluate_terms(&game.pos, &report, &error);
    if (result == STATUS_OK) {
        result = network_load(network_path, &net, &error);
    }
    if (result != STATUS_OK) {
        return cli_fail(result, &error);
    }
    report.net = net;
    report.network_cp = network_evaluate_afresh(net, &game.pos);
    report.network_plays = network_covers(&game.pos);
    report.side = game.pos.side == WHITE ? "white" : "black";
    (as_json ? print_json : print_table)(&report);
    network_destroy(net);
    return EXIT_DONE;
}

const cli_command cmd_eval = {"eval", "show the evaluation of a position, term by term", run_eval};
