/* Run by zaffre-emulate --fault noise --later. */
#include <signal.h>
#include <unistd.h>

#include "accel/accel.h"
#include "board/usb_find.h"
#include "chess/fen.h"
#include "chess/movegen.h"
#include "core/random_jobs.h"
#include "lab/annex_check.h"
#include "support/check.h"

enum { JOBS = 1500, IN_FLIGHT = 60 };

/* Each job reports only its root, whose key is known. Advice goes down the same noisy link. */
static void check_entries(accel *board) {
    enum { REPORTING_JOBS = 400 };
    static random_jobs source;
    static position roots[REPORTING_JOBS];
    int done = 0, heard = 0;
    random_jobs_start(&source, 6);
    for (int sent = 0, answered = 0; answered < REPORTING_JOBS;) {
        for (; sent < REPORTING_JOBS && sent - answered < ACCEL_SLOTS; sent++) {
            accel_job job;
            random_jobs_next(&source, &job);
            roots[sent] = job.pos;
            job = (accel_job){(uint16_t)sent,   .features = ACCEL_FEATURES_PLAY,
                              .pos = job.pos,   .depth = 2,
                              .beta = job.beta, .node_budget = 200,
                              .shares = true,   .report_depth = 2};
            core_entry advice = random_jobs_entry(&source.random, &job);
            accel_give_entry(board, &advice);
            accel_submit(board, &job);
        }
        accel_result result;
        if (accel_poll(board, &result, 1)) {
            answered++;
            done += result.outcome == ACCEL_DONE && !score_is_mate(result.score);
        }
        for (core_entry entry; accel_take_entry(board, &entry); heard++) {
            const position *root = roots;
            while (root < roots + sent && root->key != entry.key)
                root++;
            assert_true(root < roots + sent && (!entry.move || movegen_is_legal(root, entry.move)));
        }
    }
    assert_in_range(heard, done * 3 / 4, REPORTING_JOBS);
    assert_true(done > REPORTING_JOBS / 2);
}

/* A tag is free at once, and what the board then says of its old job is not taken for the new. */
static void check_abandoning(accel *board) {
    accel_job job = {.mode = ACCEL_JOB_PERFT, .pos = fen_start_position(), .depth = 4};
    accel_result results[ACCEL_SLOTS];
    for (job.tag = 0; job.tag < ACCEL_SLOTS; job.tag++)
        accel_submit(board, &job);
    accel_send(board);
    accel_abandon(board);
    assert_int_equal(accel_poll(board, results, ACCEL_SLOTS), ACCEL_SLOTS);
    assert_int_equal(results[0].outcome, ACCEL_CANCELLED);

    job.tag = 0;
    job.depth = 1;
    assert_int_equal(accel_run(board, &job).leaves, 20);
}

/* The SDRAM is never cleared, but nothing that it held may be found again. If the root's first
 * child were, the job would have two nodes. */
static void check_forgetting(accel *board) {
    accel_job job = {.pos = fen_start_position(),
                     .features = ACCEL_HASH,
                     .depth = 5,
                     .beta = -9999,
                     .shares = true,
                     .uses_annex = true};
    for (int run = 0; run < 2; run++) {
        accel_forget(board);
        assert_true(accel_run(board, &job).nodes > 100);
    }
}

static void noise_fails_jobs_but_never_changes_an_answer(void **state) {
    (void)state;
    static random_jobs source;
    static accel_job jobs[JOBS];
    accel *board;
    accel *model;
    assert_true(usb_slowdown() > 1);
    random_jobs_start(&source, 5);
    assert_int_equal(
        accel_open(&(accel_config){.kind = ACCEL_USB, .cores = 1}, &source.weights, &board, NULL),
        STATUS_OK);
    assert_int_equal(
        accel_open(&(accel_config){.kind = ACCEL_MODEL, .cores = 1}, &source.weights, &model, NULL),
        STATUS_OK);
    check_abandoning(board);
    assert_true(annex_check(board));
    check_forgetting(board);
    kill(getppid(), SIGUSR1);
    int failed = 0;
    for (int sent = 0, answered = 0; answered < JOBS;) {
        for (; sent < JOBS && sent - answered < IN_FLIGHT; sent++) {
            random_jobs_next(&source, &jobs[sent]);
            jobs[sent].tag = (uint16_t)sent;
            jobs[sent].features &= ~(ACCEL_KILLERS | ACCEL_HISTORY | ACCEL_HASH); /* no past */
            assert_true(accel_submit(board, &jobs[sent]));
        }
        accel_result result;
        if (!accel_poll(board, &result, 1))
            continue;
        answered++;
        failed += result.outcome == ACCEL_FAILED;
        accel_result expected = accel_run(model, &jobs[result.tag]);
        if (result.outcome != ACCEL_FAILED) {
            assert_int_equal(result.outcome, expected.outcome);
            assert_int_equal(result.score, expected.score);
            assert_int_equal(result.move, expected.move);
            assert_int_equal(result.nodes, expected.nodes);
        }
    }
    assert_in_range(failed, JOBS / 100, JOBS / 5);
    error_message news;
    assert_true(accel_take_news(board, &news));
    test_assert_contains(news.text, "noise on its link lost");
    check_entries(board);
    accel_close(board);
    accel_close(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(noise_fails_jobs_but_never_changes_an_answer)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
