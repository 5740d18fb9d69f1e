#include "support/check.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/process.h"

static int64_t after_ms(int duration_ms) {
    return clock_now_ns(clock_real()) + (int64_t)duration_ms * NS_PER_MS;
}

static process *start_shell(const char *script) {
    process_options options = {
        .argv = (const char *[]){"sh", "-c", script, NULL},
        .environment = (const char *[]){"ADDED=new", "REPLACED=ours", NULL},
        .input = STREAM_PIPE,
        .output = STREAM_PIPE,
    };
    process *child = NULL;
    assert_int_equal(process_start(&options, &child, NULL), STATUS_OK);
    return child;
}

static char *next_line(process *child) {
    char *line = NULL;
    assert_int_equal(process_read_line(child, after_ms(20000), &line), PROCESS_READY);
    return line;
}

static int open_descriptors(void) {
    DIR *folder = opendir("/proc/self/fd");
    int count = 0;
    while (folder && readdir(folder))
        count++;
    if (folder)
        closedir(folder);
    return count;
}

static void lines_go_both_ways_until_the_child_exits(void **state) {
    (void)state;
    process *child = start_shell("read word; printf '%s\\r\\n\\nlast' $word; exit 7");
    char *line = NULL;
    assert_int_equal(process_read_line(child, after_ms(20), &line), PROCESS_TIMED_OUT);
    assert_false(process_wait(child, 0, NULL));
    assert_int_equal(process_write(child, "hello\n", PROCESS_NO_DEADLINE), PROCESS_READY);
    assert_string_equal(next_line(child), "hello");
    assert_string_equal(next_line(child), "");
    assert_string_equal(next_line(child), "last");
    assert_int_equal(process_read_line(child, PROCESS_NO_DEADLINE, &line), PROCESS_CLOSED);
    int code = 0;
    assert_true(process_wait(child, PROCESS_NO_DEADLINE, &code));
    assert_int_equal(code, 7);
    assert_int_equal(process_write(child, "no SIGPIPE\n", 0), PROCESS_CLOSED);
    process_close(child, 0);
}

static void a_long_line_is_cut(void **state) {
    (void)state;
    process *child = start_shell("head -c 200000 /dev/zero | tr '\\0' x; echo; echo next");
    assert_int_equal(strlen(next_line(child)), PROCESS_LINE_MAX_BYTES);
    assert_string_equal(next_line(child), "next");
    process_close(child, 0);
}

static void the_environment_is_ours_with_additions(void **state) {
    (void)state;
    setenv("REPLACED", "old", 1);
    setenv("REPLACED_NOT", "kept", 1);
    process *child = start_shell("echo $ADDED $REPLACED $REPLACED_NOT");
    assert_string_equal(next_line(child), "new ours kept");
    process_close(child, 0);
}

static void no_descriptor_leaks_either_way(void **state) {
    (void)state;
    int before = open_descriptors();
    int inheritable = fcntl(STDERR_FILENO, F_DUPFD, 77);
    assert_int_equal(inheritable, 77);
    process *child = start_shell("test -e /proc/self/fd/77; echo $?");
    assert_string_equal(next_line(child), "1");
    process_close(child, 0);
    close(inheritable);

    error_message error;
    process_options missing = {.argv = (const char *[]){"/no/such", NULL}, .input = STREAM_PIPE};
    assert_int_equal(process_start(&missing, &child, &error), STATUS_BAD_INPUT);
    assert_string_equal(error.text, "cannot run /no/such: No such file or directory");
    assert_int_equal(open_descriptors(), before);
}

static void a_deaf_child_blocks_nothing_and_is_killed_with_its_own(void **state) {
    (void)state;
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    process *child = start_shell("trap '' TERM; sleep 60 & echo $!; wait");
    pid_t grandchild = (pid_t)strtol(next_line(child), NULL, 10);
    static char flood[1 << 21];
    memset(flood, 'x', sizeof flood - 1);
    assert_int_equal(process_write(child, flood, after_ms(20)), PROCESS_TIMED_OUT);
    process_close(child, 10);
    int ending = 0;
    assert_int_equal(waitpid(grandchild, &ending, 0), grandchild);
    assert_int_equal(WTERMSIG(ending), SIGKILL);
}

static void a_child_dies_with_its_parent(void **state) {
    (void)state;
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    for (int gentle = 0; gentle < 2; gentle++) {
        pid_t parent = fork();
        if (parent == 0) {
            process_options options = {.argv = (const char *[]){"sleep", "60", NULL},
                                       .gentle_orphaning = gentle};
            process *child = NULL;
            process_start(&options, &child, NULL);
            raise(SIGKILL);
        }
        int ending = 0;
        assert_int_equal(waitpid(parent, &ending, 0), parent);
        assert_true(wait(&ending) > 0);
        assert_int_equal(WTERMSIG(ending), gentle ? SIGTERM : SIGKILL);
    }
}

static void commands_split_as_in_a_shell_without_expansion(void **state) {
    (void)state;
    char command[] = " my\\ engine 'a \"b\\' \"c\\\"d\\e\"f '' $HOME;* ";
    const char *expected[] = {"my engine", "a \"b\\", "c\"d\\ef", "", "$HOME;*"};
    const char *argv[PROCESS_MAX_WORDS + 1];
    assert_int_equal(process_split_command(command, argv, NULL), STATUS_OK);
    for (int i = 0; i < 5; i++)
        assert_string_equal(argv[i], expected[i]);
    assert_null(argv[5]);
    assert_int_equal(process_split_command((char[]){"a 'b"}, argv, NULL), STATUS_BAD_INPUT);
    assert_int_equal(process_split_command((char[]){" "}, argv, NULL), STATUS_BAD_INPUT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lines_go_both_ways_until_the_child_exits),
        cmocka_unit_test(a_long_line_is_cut),
        cmocka_unit_test(the_environment_is_ours_with_additions),
        cmocka_unit_test(no_descriptor_leaks_either_way),
        cmocka_unit_test(a_deaf_child_blocks_nothing_and_is_killed_with_its_own),
        cmocka_unit_test(a_child_dies_with_its_parent),
        cmocka_unit_test(commands_split_as_in_a_shell_without_expansion),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
