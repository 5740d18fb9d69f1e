#include "lab/regress_checks.h"

#include <inttypes.h>
#include <stdio.h>

#include "accel/perft.h"
#include "base/installed.h"
#include "base/text.h"
#include "base/util.h"
#include "chess/epd.h"
#include "chess/fen.h"
#include "chess/movegen.h"
#include "chess/notation.h"
#include "lab/bench_positions.h"
#include "lab/verify.h"

enum { VERIFY_SEEDS = 4, VERIFY_JOBS = 1500, TACTICS_DEPTH = 3 };

/* Until it ends, `seconds` is minus the time at which it began. */
static regress_case *begin_case(regress_list *results, const char *group, const char *name) {
    regress_case *begun = &results->cases[results->count++];
    *begun = (regress_case){.seconds = -clock_seconds_since(clock_real(), 0)};
    snprintf(begun->name, sizeof begun->name, "%s.%s", group, name);
    return begun;
}

static regress_case *begin_numbered_case(regress_list *results, const char *group, const char *noun,
                                         int number) {
    char name[24];
    snprintf(name, sizeof name, "%s_%d", noun, number);
    return begin_case(results, group, name);
}

static void end_case(regress_case *ended, uint64_t cycles) {
    ended->seconds += clock_seconds_since(clock_real(), 0);
    ended->cycles = (int64_t)cycles;
}

static status open_core(accel **core, error_message *error) {
    return accel_open(&(accel_config){.kind = ACCEL_SIM, .cores = 1}, &core_weights_plain, core,
                      error);
}

/* Against the host's move generator, which shares no code with the core. */
static status check_perft(regress_list *results, error_message *error) {
    static const struct {
        const char *name, *fen;
        int depth;
    } trials[] = {
        {"start", FEN_START, 4},
        {"castling", "r3k2r/1p3pp1/8/2b5/6B1/8/1PP3P1/R3K2R w KQkq - 0 1", 3},
        {"en_passant", "8/2p1p3/8/K2P3r/R3p2k/8/3P1P2/8 w - - 0 1", 4},
        {"promotion", "r1n1k3/1P4P1/8/8/8/8/1p4p1/R1N1K2R b KQq - 0 1", 3},
        {"checks", "3rk3/3bq3/8/1B2N3/1b2n3/8/4Q3/3RK3 w - - 0 1", 3},
    };
    accel *core = NULL;
    status result = open_core(&core, error);
    for (int i = 0; i < COUNT_OF(trials) && result == STATUS_OK; i++) {
        position pos;
        accel_perft_totals totals = {0};
        if ((result = fen_parse(trials[i].fen, &pos, error)) != STATUS_OK)
            break;
        regress_case *trial = begin_case(results, "perft", trials[i].name);
        uint64_t leaves = movegen_perft(&pos, trials[i].depth);
        if (accel_perft(core, &pos, trials[i].depth, &totals, &trial->failure) == STATUS_OK &&
            totals.leaves != leaves)
            error_set(&trial->failure, STATUS_FAILED,
                      "the core counts %" PRIu64 " and the host %" PRIu64 " at depth %d of %s",
                      totals.leaves, leaves, trials[i].depth, trials[i].fen);
        end_case(trial, totals.cycles);
    }
    accel_close(core);
    return result;
}

static status check_against_model(regress_list *results, error_message *error) {
    status result = STATUS_OK;
    for (int seed = 1; seed <= VERIFY_SEEDS && result == STATUS_OK; seed++) {
        regress_case *trial = begin_numbered_case(results, "verify", "seed", seed);
        verify_report report;
        result = verify_run(&(verify_config){VERIFY_JOBS, seed, .stop_at_mismatch = true}, &report,
                            error);
        if (report.mismatches)
            error_set(&trial->failure, STATUS_FAILED,
                      "the RTL and the model differ: zaffre verify --seed %" PRId64
                      " --jobs %" PRId64,
                      report.first.seed, report.first.jobs);
        end_case(trial, report.rtl_cycles);
    }
    return result;
}

/* A problem's value, from its `ce` or `dm`. */
static bool read_value(const epd_record *problem, int *value) {
    const char *mate = epd_find(problem, "dm");
    const char *text = mate ? mate : epd_find(problem, "ce");
    int64_t number;
    if (!text || !text_to_int(text, &number) || number < -SCORE_EVAL_MAX || number > SCORE_EVAL_MAX)
        return false;
    *value = mate ? SCORE_MATE - (2 * (int)number - 1) : (int)number;
    return true;
}

/* With these features the core's score is minimax's. So the best move must reach the problem's
 * value, and no move may pass it. */
static status solve(accel *core, const epd_record *problem, regress_case *trial,
                    error_message *error) {
    const char *answer = epd_find(problem, "bm");
    chess_move wanted;
    accel_job job = {.features = ACCEL_FEATURES_EXACT, .pos = problem->pos, .depth = TACTICS_DEPTH};
    char fen[FEN_MAX_BYTES];
    fen_format(&problem->pos, fen);
    if (!answer || notation_parse(&problem->pos, answer, &wanted, NULL) != STATUS_OK ||
        !read_value(problem, &job.beta))
        return error_set(error, STATUS_FAILED, "sim/tactics.epd needs bm, and ce or dm, for %s",
                         fen);
    int value = job.beta;
    accel_forget(core);
    accel_result reached = accel_run(core, &job);
    job.beta++;
    accel_result passed = accel_run(core, &job);

    char move[MOVE_TEXT_BYTES];
    if (reached.outcome != ACCEL_DONE || passed.outcome != ACCEL_DONE)
        error_set(&trial->failure, STATUS_FAILED, "the job failed in %s", fen);
    else if (reached.score < value || passed.score > value)
        error_set(&trial->failure, STATUS_FAILED, "it scores %s than %d in %s",
                  reached.score < value ? "less" : "more", value, fen);
    else if (reached.move != wanted)
        error_set(&trial->failure, STATUS_FAILED, "it plays %s and not %s in %s",
                  notation_uci(reached.move, move), answer, fen);
    end_case(trial, reached.cycles + passed.cycles);
    return STATUS_OK;
}

static status check_tactics(regress_list *results, error_message *error) {
    char path[PATH_MAX];
    if (!installed_file("sim/tactics.epd", path))
        return error_set(error, STATUS_FAILED, "sim/tactics.epd is not installed");
    accel *core = NULL;
    line_reader *problems = NULL;
    status result = open_core(&core, error);
    if (result == STATUS_OK)
        result = line_reader_open(path, &problems, error);
    epd_record problem;
    for (int number = 1; result == STATUS_OK && number <= REGRESS_CASES_MAX / 2; number++)
        if ((result = epd_read(problems, &problem, error)) == STATUS_OK)
            result = solve(core, &problem,
                           begin_numbered_case(results, "tactics", "problem", number), error);
    line_reader_close(problems);
    accel_close(core);
    return result == STATUS_END ? STATUS_OK : result;
}

/* Each bench position as a job with the features of play, and a bound at its evaluation. */
static void run_jobs(accel *core, int depth, regress_case *trial) {
    uint64_t cycles = 0;
    accel_forget(core);
    for (int i = 0; i < bench_position_count; i++) {
        accel_job job = {(uint16_t)i, .features = ACCEL_FEATURES_PLAY, .pos = bench_position(i),
                         .depth = depth};
        job.beta = core_eval(&core_weights_plain, &job.pos);
        accel_submit(core, &job);
    }
    for (int answered = 0; answered < bench_position_count;) {
        accel_result result;
        if (!accel_poll(core, &result, 1))
            continue;
        answered++;
        cycles += result.cycles;
        if (result.outcome != ACCEL_DONE)
            error_set(&trial->failure, STATUS_FAILED, "the job failed in %s",
                      bench_fens[result.tag]);
    }
    end_case(trial, cycles);
}

static status check_cycles(regress_list *results, error_message *error) {
    accel *core = NULL;
    status result = open_core(&core, error);
    for (int depth = 0; depth <= 12 && result == STATUS_OK; depth += 4)
        run_jobs(core, depth, begin_numbered_case(results, "cycles", "depth", depth));
    accel_close(core);
    return result;
}

status regress_run_group(int group, regress_list *results, error_message *error) {
    static status (*const checks[REGRESS_GROUPS])(regress_list *, error_message *) = {
        check_perft, check_against_model, check_tactics, check_cycles};
    return checks[group](results, error);
}
