#include "cli/search_output.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/clock.h"
#include "chess/notation.h"

char *output_score(int score, char text[SCORE_TEXT_BYTES]) {
    if (score_is_mate(score))
        snprintf(text, SCORE_TEXT_BYTES, "mate %d", score_mate_moves(score));
    else
        snprintf(text, SCORE_TEXT_BYTES, score ? "%+.2f" : "%.2f", score / 100.0);
    return text;
}

void output_variation(const position *start, const variation *pv, int max_plies) {
    position pos = *start;
    char text[MOVE_TEXT_BYTES];
    for (int i = 0; i < pv->length && i < max_plies; i++) {
        if (i > 0)
            putchar(' ');
        if (pos.side == WHITE || i == 0)
            printf("%" PRIu32 "%s", pos.fullmove, pos.side == WHITE ? "." : "...");
        fputs(notation_san(&pos, pv->moves[i], text), stdout);
        position_advance(&pos, pv->moves[i]);
    }
}

static double percent(double part, double whole) {
    return whole > 0 ? 100 * part / whole : 0;
}

static void print_row(const char *name, const search_counters *counters) {
    double nodes = (double)counters->host_nodes;
    printf("%5s %12" PRIu64 " %12" PRIu64 " %9" PRIu64 " %8d %8" PRIu64 " %9" PRIu64
           " %4.0f%% %7.0f%% %9.0f%%\n",
           name, counters->host_nodes, counters->core_nodes, counters->core_jobs,
           counters->most_jobs_in_flight, counters->splits, counters->messages,
           percent((double)counters->busy_ns, (double)(counters->busy_ns + counters->idle_ns)),
           percent((double)counters->scouted_nodes, nodes),
           percent((double)counters->cancelled_nodes, nodes));
}

static double cycles_per_node(const search_counters *counters) {
    return counters->core_nodes ? (double)counters->core_cycles / (double)counters->core_nodes : 0;
}

void output_division(const search_counters *by_rank, int ranks) {
    search_counters total = {0};
    for (int rank = 0; rank < ranks; rank++)
        search_counters_add(&total, &by_rank[rank]);
    if (ranks == 1 && total.core_jobs == 0)
        return;
    puts("\n rank   host nodes   core nodes      jobs  at once   splits  messages  busy  scouted  "
         "cancelled");
    for (int rank = 0; rank < ranks; rank++) {
        char name[16];
        snprintf(name, sizeof name, "%d", rank);
        print_row(name, &by_rank[rank]);
    }
    if (ranks > 1)
        print_row("all", &total);
    if (total.core_jobs)
        printf("\nThe cores searched %.1f%% of the nodes, at %.1f cycles per node.\n",
               100.0 * (double)total.core_nodes / (double)search_nodes(&total),
               cycles_per_node(&total));
}

void output_counters_json(json_writer *json, const search_counters *counters, double seconds) {
    json_put_count(json, "nodes", search_nodes(counters));
    json_put_real(json, "seconds", seconds);
    json_put_count(json, "nps",
                   seconds > 0 ? (uint64_t)((double)search_nodes(counters) / seconds) : 0);
    json_put_count(json, "splits", counters->splits);
    json_put_count(json, "host_nodes", counters->host_nodes);
    json_put_count(json, "chip_nodes", counters->core_nodes);
    json_put_count(json, "chip_jobs", counters->core_jobs);
    json_put_count(json, "chip_cycles", counters->core_cycles);
    json_put_real(json, "cycles_per_node", cycles_per_node(counters));
    json_put_int(json, "most_jobs_in_flight", counters->most_jobs_in_flight);
    json_put_count(json, "table_hits", counters->table_hits);
    json_put_count(json, "messages", counters->messages);
    json_put_count(json, "scouted_nodes", counters->scouted_nodes);
    json_put_count(json, "cancelled_nodes", counters->cancelled_nodes);
    json_put_real(json, "busy_seconds", (double)counters->busy_ns / NS_PER_SECOND);
    json_put_real(json, "idle_seconds", (double)counters->idle_ns / NS_PER_SECOND);
}
