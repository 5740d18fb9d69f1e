/* zaffre scale: how the search scales on a simulated cluster. */
#include <stdio.h>

#include "base/installed.h"
#include "base/json.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/flags.h"
#include "cli/plot.h"
#include "lab/bench_positions.h"
#include "lab/scale.h"
#include "search/search.h"

enum { KINDS = 2 };

static const char *const kind_names[KINDS] = {"no cores", "16 slots a host"};

static void print_row(const scale_curve *out, int row, int hosts) {
    printf("%5d %8.3f %9.2f %11.2f %8.0f%% %7.0f%% %9.0f%% %4.0f%% %11.0f\n", hosts,
           out->seconds[row], out->speedup[row], out->efficiency[row], 100 * out->overhead[row],
           100 * out->scouted[row], 100 * out->cancelled[row], 100 * out->idle[row],
           out->messages[row]);
}

static status measure(const scale_experiment *plan, int kind, scale_curve *out,
                      error_message *error) {
    printf("Simulated, with %s:\n", kind_names[kind]);
    puts("hosts  seconds  speed-up  efficiency  overhead  scouted  cancelled  idle  messages/s");
    return scale_measure(plan, kind, print_row, out, error);
}

static void print_json(const scale_experiment *plan, const scale_curve *curves, int first,
                       int last) {
    json_writer json = json_begin(stdout);
    json_open_array(&json, "runs");
    for (int kind = first; kind <= last; kind++) {
        for (int row = 0; row < plan->row_count; row++) {
            json_open_object(&json, NULL);
            json_put_int(&json, "hosts", (int)plan->hosts[row]);
            json_put_int(&json, "chips_per_host", 16 * kind);
            json_put_real(&json, "seconds", curves[kind].seconds[row]);
            json_put_real(&json, "speedup", curves[kind].speedup[row]);
            json_put_real(&json, "efficiency", curves[kind].efficiency[row]);
            json_put_real(&json, "search_overhead", curves[kind].overhead[row]);
            json_put_real(&json, "scouted_share", curves[kind].scouted[row]);
            json_put_real(&json, "cancelled_share", curves[kind].cancelled[row]);
            json_put_real(&json, "idle_share", curves[kind].idle[row]);
            json_close_object(&json);
        }
    }
    json_close_array(&json);
    json_end(&json);
}

static status save_plot(const char *path, const scale_experiment *plan, const scale_curve *curves,
                        int first, int last, error_message *error) {
    plot_panel panels[] = {{.title = "Speed-up to a fixed depth"},
                           {.title = "Efficiency in nodes a second"},
                           {.title = "Extra nodes, in searches by one rank"}};
    for (int i = 0; i < 3; i++) {
        panels[i].x_label = "hosts";
        panels[i].count = plan->row_count;
        panels[i].xs = plan->hosts;
        for (int kind = first; kind <= last; kind++) {
            const double *values[] = {curves[kind].speedup, curves[kind].efficiency,
                                      curves[kind].overhead};
            panels[i].series[kind - first] = (plot_series){kind_names[kind], values[i], false};
        }
    }
    return plot_save(path, "Zaffre on a simulated cluster", panels, 3, error);
}

static int run(int argc, char **argv) {
    static const char *const core_choices[] = {"none", "16", "both"};
    scale_experiment plan = {{.positions = 12, .node_ns = 700, .concurrency = 1, .seconds = 5},
                             .ranks_per_host = 1};
    const char *hosts = "1,2,4,8,16,30";
    const char *slots = "both";
    const char *plot_path = NULL;
    bool as_json = false;
    const flag flags[] = {
        {"--hosts", "LIST", "default 1,2,4,8,16,30", .text = &hosts},
        {"--chips", "N",
         "slots on each host, for as many of Deep Blue's chips: none, 16 or both (default)",
         .text = &slots},
        {"--positions", "N", "default 12", .integer = &plan.runs.positions, .min = 1,
         .max = bench_position_count},
        {"--seconds", "S", "that the depth takes one rank, at least (default 5)",
         .real = &plan.runs.seconds, .max = 3600},
        {"--node-ns", "NS", "what a host's node costs (default 700)", .integer = &plan.runs.node_ns,
         .min = 1, .max = 1000000},
        {"--ranks-per-host", "N", "sharing a hash table (default 1)",
         .integer = &plan.ranks_per_host, .min = 1, .max = 8},
        {"--concurrency", "N", "positions to simulate at once (default 1)",
         .integer = &plan.runs.concurrency, .min = 1, .max = BENCH_POSITIONS_MAX},
        {"--plot", "FILE.svg", "draw the curves", .text = &plot_path, .is_output = true},
        {"--json", NULL, "end with one line of JSON", .on = &as_json},
        {0},
    };
    const flag_syntax syntax = {"scale [options]",
                                "Runs the search on a cluster simulated by SimGrid, with 10 us and "
                                "10 Gbit/s between hosts, and compares it with one rank. All hosts "
                                "take turns on one processor, so the default run "
                                "takes hours.",
                                .flags = flags};
    int exit_status;
    if (!flags_parse(&syntax, argc, argv, &exit_status))
        return exit_status;
    int counts[SCALE_ROWS_MAX];
    plan.row_count =
        text_to_rising_ints(hosts, 1, RANKS_MAX / (int)plan.ranks_per_host, counts, SCALE_ROWS_MAX);
    int choice = text_index_of(slots, core_choices, KINDS + 1);
    if (plan.row_count == 0)
        return cli_bad_input("--hosts takes rising counts with commas between, for up to %d ranks",
                             RANKS_MAX);
    if (choice > KINDS)
        return cli_bad_input("--chips is none, 16 or both, not '%s'", slots);
    if (!installed_file("zaffre-cluster.so", plan.runs.module))
        return cli_bad_input(
            "this build has no simulated cluster: install libsimgrid-dev and build again");
    for (int row = 0; row < plan.row_count; row++)
        plan.hosts[row] = counts[row];

    scale_curve curves[KINDS];
    error_message error;
    int first = choice % KINDS;
    int last = choice > 0;
    status result = STATUS_OK;
    for (int kind = first; kind <= last && result == STATUS_OK; kind++)
        result = measure(&plan, kind, &curves[kind], &error);
    if (result == STATUS_OK && plot_path)
        result = save_plot(plot_path, &plan, curves, first, last, &error);
    if (result == STATUS_OK && as_json)
        print_json(&plan, curves, first, last);
    return result == STATUS_OK ? EXIT_DONE : cli_fail(result, &error);
}

const cli_command cmd_scale = {"scale", "measure the speed-up on a simulated cluster", run};
