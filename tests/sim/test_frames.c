/* The core's port, given frames that the host's own encoder would never write. */
#include "../../sim/harness.h"
#include "accel/backend.h"
#include "chess/fen.h"
#include "core/wire.h"
#include "support/check.h"

enum { SLOT = 13 };

typedef struct {
    void *rtl;
    core_job job;
    uint32_t frame[WIRE_FRAME_WORDS_MAX];
    int length;
} bench;

static void send(const bench *test, const uint32_t *words, int count) {
    sim_link link = {.send = words, .send_count = count};
    assert_true(sim_plain_harness.exchange(test->rtl, &link, 50000));
}

static core_result receive(const bench *test, uint32_t words[WIRE_RESULT_WORDS]) {
    sim_link link = {.receive = words, .receive_count = WIRE_RESULT_WORDS};
    assert_true(sim_plain_harness.exchange(test->rtl, &link, 50000));
    return wire_decode_result(&test->job, words);
}

static void assert_answer_is_right(const bench *test) {
    uint32_t words[WIRE_RESULT_WORDS];
    assert_int_equal(receive(test, words).leaves, 400);
}

static int set_up(void **state) {
    bench *test = *state = test_malloc(sizeof *test);
    test->rtl = sim_plain_harness.create(&(sim_options){.state_seed = 3, .stall_seed = 3});
    core_job job = {.tag = 77, .mode = CORE_JOB_PERFT, .pos = fen_start_position(), .depth = 2};
    assert_true(core_job_normalize(&job, &test->job));
    test->length = wire_encode_job(&test->job, SLOT, test->frame);
    return 0;
}

static int tear_down(void **state) {
    sim_plain_harness.destroy(((bench *)*state)->rtl);
    test_free(*state);
    return 0;
}

/* The frame with this header is answered as failed, and the next is read as usual. */
static void assert_refused(const bench *test, int type, int version, int length) {
    uint32_t header = (uint32_t)(type << WIRE_TYPE_AT | version << WIRE_VERSION_AT |
                                 length << WIRE_LENGTH_AT | SLOT << WIRE_TAG_AT);
    send(test, &header, 1);
    send(test, test->frame + 1, length);
    uint32_t words[WIRE_RESULT_WORDS];
    assert_int_equal(receive(test, words).outcome, CORE_FAILED);
    assert_int_equal(words[0], 0x000D0454);
    send(test, test->frame, test->length);
    assert_answer_is_right(test);
}

static void unknown_and_short_frames_are_refused(void **state) {
    const bench *test = *state;
    assert_refused(test, WIRE_TYPE_JOB, WIRE_VERSION + 1, test->length - 1);
    assert_refused(test, WIRE_TYPE_JOB, WIRE_VERSION, WIRE_JOB_WORDS_MAX);
    assert_refused(test, WIRE_TYPE_ENTRY, WIRE_VERSION, WIRE_ENTRY_WORDS);
    assert_refused(test, WIRE_TYPE_RESIDUALS, WIRE_VERSION - 1, 2);
    assert_refused(test, 15, WIRE_VERSION, 3);
    assert_refused(test, WIRE_TYPE_CANCEL, WIRE_VERSION, 1);
    for (int length = 0; length < WIRE_JOB_WORDS; length++)
        assert_refused(test, WIRE_TYPE_JOB, WIRE_VERSION, length);
}

static void a_job_for_a_busy_slot_is_refused(void **state) {
    const bench *test = *state;
    uint32_t words[WIRE_RESULT_WORDS];
    send(test, test->frame, test->length);
    send(test, test->frame, test->length);
    assert_int_equal(receive(test, words).outcome, CORE_FAILED);
    assert_answer_is_right(test);
}

static void a_stale_cancel_is_dropped(void **state) {
    const bench *test = *state;
    uint32_t cancel;
    send(test, &cancel, wire_encode_cancel(SLOT, &cancel));
    send(test, test->frame, test->length);
    send(test, &cancel, wire_encode_cancel(SLOT + 1, &cancel));
    assert_answer_is_right(test);
}

static void a_result_of_another_version_fails(void **state) {
    const bench *test = *state;
    uint32_t words[WIRE_RESULT_WORDS];
    send(test, test->frame, test->length);
    assert_int_equal(receive(test, words).outcome, CORE_DONE);
    assert_int_equal(wire_result_slot(words), SLOT);
    for (int bit = 0; bit < WIRE_TAG_AT; bit++) {
        words[0] ^= 1U << bit;
        assert_int_equal(wire_decode_result(&test->job, words).outcome, CORE_FAILED);
        words[0] ^= 1U << bit;
    }
}

/* The example in docs/protocol.md. If this changes, so must WIRE_VERSION. */
static void a_job_is_encoded_as_documented(void **state) {
    (void)state;
    core_job job = {.depth = 3, .beta = 50, .features = CORE_FEATURES_PLAY};
    job.pos = test_position("4k3/8/8/8/8/8/4P3/4K2R w K - 0 1");
    core_job normal;
    assert_true(core_job_normalize(&job, &normal));
    const uint32_t expected[] = {0x00070952, 0x00000032, 0xFFFFFFFF, 0x0001F7FE, 0x18000023,
                                 0,          0,          0,          0x187D000C, 0x2C4A1340};
    uint32_t words[WIRE_FRAME_WORDS_MAX];
    assert_int_equal(wire_encode_job(&normal, 7, words), 10);
    assert_memory_equal(words, expected, sizeof expected);
}

static void an_entry_is_encoded_as_documented_and_a_senseless_one_is_dropped(void **state) {
    (void)state;
    core_entry entry = {0x1122334455667788,
                        move_make(G8, F8 - 16, MOVE_NORMAL),
                        -3,
                        9,
                        BLACK,
                        KNIGHT,
                        2,
                        true},
               read;
    const uint32_t expected[] = {0x03690356, 0x55667788, 0x11223344, 0x0546FFFD};
    uint32_t words[WIRE_ENTRY_WORDS];
    assert_int_equal(wire_encode_entry(&entry, words), WIRE_ENTRY_WORDS);
    assert_memory_equal(words, expected, sizeof expected);
    assert_true(wire_decode_entry(words, &read) && read.move == entry.move);
    words[0] ^= 1 << WIRE_VERSION_AT;
    assert_false(wire_decode_entry(words, &read));
    entry.score = SCORE_MATE;
    wire_encode_entry(&entry, words);
    assert_false(wire_decode_entry(words, &read));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(unknown_and_short_frames_are_refused, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_stale_cancel_is_dropped, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_result_of_another_version_fails, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_job_for_a_busy_slot_is_refused, set_up, tear_down),
        cmocka_unit_test(a_job_is_encoded_as_documented),
        cmocka_unit_test(an_entry_is_encoded_as_documented_and_a_senseless_one_is_dropped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
