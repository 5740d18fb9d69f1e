#include <string.h>

#include "board/framing.h"
#include "support/check.h"

static int count_ready(link_reader *reader, const uint8_t *bytes, size_t length) {
    int ready = 0;
    static rng random = {2};
    /* USB cuts the stream anywhere. */
    for (const uint8_t *end = bytes + length; bytes < end;) {
        int most = rng_below(&random, 2) ? (int)(end - bytes) : 1;
        ready += link_reader_take(reader, &bytes, bytes + rng_between(&random, 1, most)) ==
                 LINK_FRAME_READY;
    }
    return ready;
}

static void a_frame_is_as_the_manual_shows(void **state) {
    (void)state;
    /* The CRC is Python's zlib.crc32 of the first four bytes. */
    const uint8_t expected[] = {0x53, 0x00, 0xDB, 0xDC, 0x00, 0x1E, 0xA8, 0x06, 0x33, 0xC0};
    uint8_t bytes[LINK_FRAME_BYTES_MAX];
    uint32_t cancel;
    wire_encode_cancel(LINK_END, &cancel);
    assert_int_equal(link_encode(&cancel, 1, bytes), sizeof expected);
    assert_memory_equal(bytes, expected, sizeof expected);
}

static void damage_loses_one_frame_and_never_changes_it(void **state) {
    (void)state;
    rng random = {1};
    link_reader reader = {0};
    for (int trial = 0; trial < 3000; trial++) {
        uint32_t words[WIRE_FRAME_WORDS_MAX];
        int count = rng_between(&random, 1, trial % 10 ? 20 : WIRE_FRAME_WORDS_MAX);
        words[0] = wire_make_header(WIRE_TYPE_RESULT, trial, count);
        for (int i = 1; i < count; i++)
            words[i] = trial % 3 ? (uint32_t)rng_next(&random) : 0xC0DBDCDDU;
        uint8_t whole[LINK_FRAME_BYTES_MAX];
        uint8_t damaged[LINK_FRAME_BYTES_MAX];
        size_t length = link_encode(words, count, whole);
        size_t at = (size_t)rng_below(&random, (int)length - 1);
        memcpy(damaged, whole, length);
        if (trial % 2)
            damaged[at] ^= 1 << rng_below(&random, 8);
        else
            memmove(damaged + at, damaged + at + 1, length - at - 1);
        /* After an escape, any byte but one stands for the same thing. */
        if (count_ready(&reader, damaged, length - (trial % 2 == 0)))
            assert_memory_equal(reader.words, words, (size_t)count * sizeof *words);
        assert_int_equal(count_ready(&reader, whole, length), 1);
        assert_memory_equal(reader.words, words, (size_t)count * sizeof *words);
    }
}

static void endless_noise_is_one_corrupt_frame(void **state) {
    (void)state;
    link_reader reader = {0};
    static const uint8_t noise[100001] = {[100000] = LINK_END};
    const uint8_t *at = noise;
    while (at < noise + 100000)
        assert_int_equal(link_reader_take(&reader, &at, at + 50), LINK_NEED_MORE);
    assert_int_equal(link_reader_take(&reader, &at, at + 1), LINK_FRAME_CORRUPT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_frame_is_as_the_manual_shows),
        cmocka_unit_test(damage_loses_one_frame_and_never_changes_it),
        cmocka_unit_test(endless_noise_is_one_corrupt_frame),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
