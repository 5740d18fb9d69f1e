#include "cli/verify_output.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/json.h"
#include "chess/fen.h"
#include "chess/notation.h"

static void put_quoted(FILE *out, const char *name, const flag_list *values) {
    for (int i = 0; i < values->count; i++) {
        fprintf(out, " %s '", name);
        for (const char *letter = values->items[i]; *letter; letter++)
            fprintf(out, *letter == '\'' ? "'\\''" : "%c", *letter);
        fputc('\'', out);
    }
}

/* A line for a shell, which the caller frees. */
static char *make_command(const verify_outcome *outcome) {
    const verify_mismatch *mismatch = &outcome->report.first;
    char *command = NULL;
    size_t length;
    FILE *out = open_memstream(&command, &length);
    if (!out)
        return NULL;
    fprintf(out, "zaffre verify%s --seed %" PRId64,
            outcome->config->on_boards ? " --accel usb" : "", mismatch->seed);
    put_quoted(out, "--fen", outcome->fens);
    put_quoted(out, "--epd", outcome->epd_paths);
    if (outcome->replay.count > 0) {
        for (int i = 0; i < outcome->replay.count; i++)
            fprintf(out, "%s%d", i ? "," : " --replay ", outcome->replay.numbers[i]);
        fputs(" --trace mismatch.fst", out);
    } else {
        fprintf(out, " --jobs %" PRId64 "%s", mismatch->jobs,
                mismatch->turn.is_found ? " --every-turn" : "");
    }
    fclose(out);
    return command;
}

static void print_result(const char *name, const accel_result *result) {
    static const char *const outcomes[] = {"done", "out of budget", "cancelled", "failed"};
    char move[MOVE_TEXT_BYTES];
    printf("  %-6s %s, score %d, move %s, %" PRIu64 " nodes, %" PRIu64 " leaves, %" PRIu64
           " cycles\n",
           name, outcomes[result->outcome], result->score, notation_uci(result->move, move),
           result->nodes, result->leaves, result->cycles);
}

static void print_entry(const char *name, const core_entry *entry) {
    char move[MOVE_TEXT_BYTES];
    if (entry->depth == 0)
        printf("  %-6s has no such entry\n", name);
    else
        printf("  %-6s reports key %016" PRIx64
               ", depth %d, score at %s %d, move %s, side %d, generation %d\n",
               name, entry->key, entry->depth, entry->is_lower_bound ? "least" : "most",
               entry->score, notation_uci(entry->move, move), entry->side, entry->generation);
}

static void print_turn(const char *name, const core_turn *turn) {
    printf("  %-6s ", name);
    if (!turn->is_searching && turn->holder) {
        printf("is loading the job of slot %d\n", __builtin_ctz(turn->holder));
        return;
    }
    if (!turn->is_searching) {
        puts("is not searching");
        return;
    }
    printf("ply %d, depth %d, key %08" PRIx32 ", eval %d, best %d, %d moves counted, %" PRIu32
           " nodes",
           turn->ply, turn->depth, turn->key, turn->eval, turn->best, turn->moves_counted,
           turn->nodes);
    if (turn->has_answer)
        printf(", answer %d", turn->answer);
    putchar('\n');
}

static void print_mismatch(const verify_mismatch *mismatch) {
    const accel_job *job = &mismatch->job;
    char fen[FEN_MAX_BYTES];
    fen_format(&job->pos, fen);
    printf("First mismatch: job %d of seed %" PRId64 ", in slot %d: %s\n", job->tag, mismatch->seed,
           mismatch->rtl.slot, fen);
    printf("  %-6s depth %d, beta %d, bias %d, features %u, first move 0x%04x, budget %" PRIu32
           ", ply limit %d, history %d\n",
           job->mode == ACCEL_JOB_PERFT ? "perft" : "search", job->depth, job->beta, job->bias,
           job->features, job->first_move, job->node_budget, job->ply_limit, job->history_length);
    if (job->shares || core_job_is_partial(job))
        printf("         %s%s, generation %d, excluded 0x%04x, skipped %016" PRIx64 "\n",
               job->takes_help && job->shares ? "takes help"
               : job->shares                  ? "shares"
                                              : "does not share",
               job->uses_annex && job->shares ? ", uses the annex" : "", job->generation,
               job->excluded, job->skipped);
    if (mismatch->is_of_entries) {
        print_entry("model", &mismatch->model_entry);
        print_entry("RTL", &mismatch->rtl_entry);
    } else {
        print_result("model", &mismatch->model);
        if (mismatch->is_unanswered)
            puts("  RTL    never answered");
        else
            print_result("RTL", &mismatch->rtl);
    }
    if (mismatch->turn.is_found) {
        printf("They part in turn %" PRIu32 ", after which:\n", mismatch->turn.model.number);
        print_turn("model", &mismatch->turn.model);
        print_turn("RTL", &mismatch->turn.rtl);
    }
}

static void print_json(const verify_outcome *outcome, const char *command) {
    const verify_report *report = &outcome->report;
    json_writer json = json_begin(stdout);
    json_put_int(&json, "jobs", report->jobs);
    json_put_int(&json, "mismatches", report->mismatches);
    json_put_int(&json, "cancelled", report->cancelled);
    json_put_int(&json, "sharing_jobs", report->sharing_jobs);
    json_put_int(&json, "entries", report->entries);
    json_put_int(&json, "seed", outcome->config->seed);
    json_put_count(&json, "chip_nodes", report->nodes);
    json_put_count(&json, "chip_cycles", report->rtl_cycles);
    json_put_count(&json, "model_cycles", report->model_cycles);
    json_put_real(&json, "seconds", outcome->seconds);
    json_put_int(&json, "positions", outcome->config->position_count);
    json_put_string(&json, "reproduce", command);
    const verify_mismatch *first = &report->first;
    json_put_value(&json, "job", command ? json_integer(first->job.tag) : NULL);
    json_put_value(&json, "slot", command ? json_integer(first->rtl.slot) : NULL);
    json_put_value(&json, "turn",
                   first->turn.is_found ? json_integer(first->turn.model.number) : NULL);
    json_end(&json);
}

void verify_print(const verify_outcome *outcome, bool with_json) {
    const verify_report *report = &outcome->report;
    char *command = report->mismatches ? make_command(outcome) : NULL;
    if (command) {
        print_mismatch(&report->first);
        printf("Reproduce it with: %s\n", command);
    }
    printf("%" PRId64 " jobs, %" PRId64 " mismatches; %" PRIu64 " nodes in %" PRIu64
           " cycles, %" PRId64 " entries, %.1f s\n",
           report->jobs, report->mismatches, report->nodes, report->rtl_cycles, report->entries,
           outcome->seconds);
    if (with_json)
        print_json(outcome, command);
    free(command);
}
