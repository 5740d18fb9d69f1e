#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/line_reader.h"
#include "base/safe_file.h"
#include "base/text.h"
#include "support/check.h"

/* Gives the lines joined by '|', and the status that ended them. */
static status read_lines(const void *bytes, size_t length, char joined[64], error_message *error) {
    char path[TEST_PATH_BYTES];
    test_write_file(bytes, length, path);
    line_reader *reader;
    assert_int_equal(line_reader_open(path, &reader, error), STATUS_OK);
    status result;
    int used = 0;
    joined[0] = '\0';
    for (char *line; (result = line_reader_next(reader, &line, error)) == STATUS_OK;)
        used += snprintf(joined + used, (size_t)(64 - used), "%s|", line);
    line_reader_close(reader);
    unlink(path);
    return result;
}

#define ASSERT_READS_AS(bytes, expected)                                                           \
    do {                                                                                           \
        char joined[64];                                                                           \
        assert_int_equal(read_lines(bytes, sizeof(bytes) - 1, joined, NULL), STATUS_END);          \
        assert_string_equal(joined, expected);                                                     \
    } while (0)

static void every_way_of_saving_gives_the_same_lines(void **state) {
    (void)state;
    ASSERT_READS_AS("x\n\ny\n", "x||y|");
    ASSERT_READS_AS("x\r\n\r\ny", "x||y|");
    ASSERT_READS_AS("x\r\ry\r", "x||y|");
    ASSERT_READS_AS("\xEF\xBB\xBFx\n\ny\n", "x||y|");
    ASSERT_READS_AS("\xFF\xFEx\0\r\0\n\0\r\0\n\0y\0", "x||y|");
    ASSERT_READS_AS("\xFE\xFF\0x\0\n\0\n\0y", "x||y|");
    ASSERT_READS_AS("", "");
}

static void binary_files_and_endless_lines_are_refused(void **state) {
    (void)state;
    char joined[64];
    error_message error;
    assert_int_equal(read_lines("x\ny\0z\n", 6, joined, &error), STATUS_BAD_INPUT);
    test_assert_contains(error.text, ":2");

    static char endless[LINE_MAX_BYTES + 2];
    memset(endless, 'x', sizeof endless);
    assert_int_equal(read_lines(endless, sizeof endless, joined, &error), STATUS_BAD_INPUT);
    test_assert_contains(error.text, ":1");
}

static int first_byte(const char *path) {
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    int byte = fgetc(file);
    fclose(file);
    return byte;
}

static void a_file_changes_only_when_committed(void **state) {
    (void)state;
    char path[TEST_PATH_BYTES];
    test_write_file("old", 3, path);
    safe_file file;
    assert_int_equal(safe_file_open(&file, path, NULL), STATUS_OK);
    fputs("abandoned", file.stream);
    safe_file_abandon(&file);
    assert_int_equal(first_byte(path), 'o');

    assert_int_equal(safe_file_open(&file, path, NULL), STATUS_OK);
    fputs("new", file.stream);
    fflush(file.stream);
    assert_int_equal(first_byte(path), 'o');
    assert_int_equal(safe_file_commit(&file, NULL), STATUS_OK);
    assert_int_equal(first_byte(path), 'n');
    unlink(path);
}

static void only_a_whole_number_is_a_number(void **state) {
    (void)state;
    int64_t value;
    assert_true(text_to_int("-42", &value));
    assert_int_equal(value, -42);
    const char *const bad[] = {"", "4x", "1.5", "0x10", "99999999999999999999", NULL};
    for (int i = 0; bad[i]; i++)
        assert_false(text_to_int(bad[i], &value));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_of_saving_gives_the_same_lines),
        cmocka_unit_test(binary_files_and_endless_lines_are_refused),
        cmocka_unit_test(a_file_changes_only_when_committed),
        cmocka_unit_test(only_a_whole_number_is_a_number),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
