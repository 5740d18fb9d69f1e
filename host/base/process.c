#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/clock.h"

enum { READ_END, WRITE_END, FIRST_OWN_DESCRIPTOR = 3, EXIT_CANNOT_RUN = 127 };

struct process {
    pid_t id;
    int input, output; /* our ends of the pipes, or -1 */
    size_t start, end; /* the unread bytes of `buffer` */
    bool in_cut_line;  /* the start of this line has been returned already */
    char buffer[PROCESS_LINE_MAX_BYTES + 1];
};

typedef struct {
    int input[2], output[2];
    int report[2]; /* carries errno if exec fails, and is closed by one that works */
} pipe_set;

static void close_descriptor(int *descriptor) {
    if (*descriptor >= 0) {
        close(*descriptor);
        *descriptor = -1;
    }
}

/* Keeps clear of descriptors 0 to 2, which are free if our own streams were closed. */
static bool open_pipe(int ends[2]) {
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    for (int i = 0; i < 2; i++) {
        if (ends[i] < FIRST_OWN_DESCRIPTOR) {
            int moved = fcntl(ends[i], F_DUPFD_CLOEXEC, FIRST_OWN_DESCRIPTOR);
            close(ends[i]);
            ends[i] = moved;
        }
    }
    return ends[READ_END] >= 0 && ends[WRITE_END] >= 0;
}

static size_t count_strings(const char *const *strings) {
    size_t count = 0;
    while (strings && strings[count])
        count++;
    return count;
}

/* Ours with `extra` laid over it. The caller frees the array only. */
static const char **merge_environment(const char *const *extra) {
    size_t extra_count = count_strings(extra);
    size_t own_count = count_strings((const char *const *)environ);
    const char **merged = (const char **)calloc(extra_count + own_count + 1, sizeof *merged);
    size_t count = 0;
    for (size_t i = 0; merged && i < extra_count + own_count; i++) {
        const char *entry = i < extra_count ? extra[i] : environ[i - extra_count];
        bool is_replaced = false;
        for (size_t j = 0; j < extra_count && j < i; j++)
            is_replaced |= strncmp(entry, extra[j], strcspn(entry, "=") + 1) == 0;
        if (!is_replaced)
            merged[count++] = entry;
    }
    return merged;
}

static bool redirect(process_stream stream, int pipe_end, int target) {
    if (stream == STREAM_INHERIT)
        return true;
    int source = stream == STREAM_PIPE ? pipe_end : open("/dev/null", O_RDWR);
    return source >= 0 && dup2(source, target) >= 0;
}

static void close_others_on_exec(void) {
    enum { SEARCH_LIMIT = 4096 }; /* for kernels before 5.11 */
    if (close_range(FIRST_OWN_DESCRIPTOR, ~0U, CLOSE_RANGE_CLOEXEC) != 0)
        for (int descriptor = FIRST_OWN_DESCRIPTOR; descriptor < SEARCH_LIMIT; descriptor++)
            fcntl(descriptor, F_SETFD, FD_CLOEXEC);
}

/* Runs between fork and exec, where another thread may hold any lock: it must not allocate. */
static _Noreturn void become_child(const process_options *options, const char **environment,
                                   const pipe_set *pipes, pid_t parent) {
    setpgid(0, 0);
    signal(SIGPIPE, SIG_DFL);
    signal(SIGTERM, SIG_DFL);
    /* Outside the terminal's group, writing to it could otherwise stop the child. */
    signal(SIGTTOU, SIG_IGN);
    sigset_t none;
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, NULL);
    prctl(PR_SET_PDEATHSIG, options->gentle_orphaning ? SIGTERM : SIGKILL);
    if (getppid() == parent && redirect(options->input, pipes->input[READ_END], STDIN_FILENO) &&
        redirect(options->output, pipes->output[WRITE_END], STDOUT_FILENO) &&
        redirect(options->silence_errors ? STREAM_NULL : STREAM_INHERIT, -1, STDERR_FILENO)) {
        close_others_on_exec();
        execvpe(options->argv[0], (char *const *)options->argv, (char *const *)environment);
    }
    int cause = errno;
    ssize_t written = write(pipes->report[WRITE_END], &cause, sizeof cause);
    (void)written;
    _exit(EXIT_CANNOT_RUN);
}

/* Blocks until exec has worked (0) or failed (its errno). */
static int await_exec(pipe_set *pipes) {
    close_descriptor(&pipes->report[WRITE_END]);
    int cause = 0;
    while (read(pipes->report[READ_END], &cause, sizeof cause) < 0 && errno == EINTR) {
    }
    return cause;
}

static int take_pipe_end(int *end) {
    int descriptor = *end;
    *end = -1;
    if (descriptor >= 0)
        fcntl(descriptor, F_SETFL, O_NONBLOCK);
    return descriptor;
}

status process_start(const process_options *options, process **child, error_message *error) {
    pipe_set pipes = {{-1, -1}, {-1, -1}, {-1, -1}};
    process *started = calloc(1, sizeof *started);
    const char **environment = merge_environment(options->environment);
    bool is_ready = started && environment && open_pipe(pipes.report) &&
                    (options->input != STREAM_PIPE || open_pipe(pipes.input)) &&
                    (options->output != STREAM_PIPE || open_pipe(pipes.output));
    pid_t parent = getpid();
    pid_t id = is_ready ? fork() : -1;
    if (id == 0)
        become_child(options, environment, &pipes, parent);
    int cause = id < 0 ? errno : await_exec(&pipes);
    status result = STATUS_OK;
    if (id > 0 && cause == 0) {
        started->id = id;
        started->input = take_pipe_end(&pipes.input[WRITE_END]);
        started->output = take_pipe_end(&pipes.output[READ_END]);
        *child = started;
    } else {
        result = error_set(error, id < 0 ? STATUS_FAILED : STATUS_BAD_INPUT, "cannot run %s: %s",
                           options->argv[0], strerror(cause));
        while (id > 0 && waitpid(id, NULL, 0) < 0 && errno == EINTR) {
        }
        free(started);
    }
    for (int i = 0; i < 2; i++) {
        close_descriptor(&pipes.input[i]);
        close_descriptor(&pipes.output[i]);
        close_descriptor(&pipes.report[i]);
    }
    free((void *)environment);
    return result;
}

static int64_t now_ns(void) {
    return clock_now_ns(clock_real());
}

void process_close(process *child, int grace_ms) {
    if (!child)
        return;
    int64_t grace_ns = (int64_t)grace_ms * NS_PER_MS;
    close_descriptor(&child->input);
    if (!process_wait(child, now_ns() + grace_ns, NULL)) {
        process_signal(child, SIGTERM);
        process_wait(child, now_ns() + grace_ns, NULL);
    }
    process_signal(child, SIGKILL);
    while (waitpid(child->id, NULL, 0) < 0 && errno == EINTR) {
    }
    close_descriptor(&child->output);
    free(child);
}

int process_output_descriptor(const process *child) {
    return child->output;
}

/* False if the deadline has passed. Otherwise it waits, and the caller tries again. */
static bool await_any(struct pollfd *watched, int count, int64_t deadline_ns) {
    int64_t now = now_ns();
    if (deadline_ns <= now)
        return false;
    int64_t left_ns = deadline_ns - now;
    struct timespec timeout = {left_ns / NS_PER_SECOND, left_ns % NS_PER_SECOND};
    ppoll(watched, (nfds_t)count, deadline_ns == PROCESS_NO_DEADLINE ? NULL : &timeout, NULL);
    return true;
}

static bool await_descriptor(int descriptor, short events, int64_t deadline_ns) {
    return await_any(&(struct pollfd){.fd = descriptor, .events = events}, 1, deadline_ns);
}

void process_await_either(process *child, int64_t deadline_ns) {
    struct pollfd both[] = {{child->output, POLLIN, 0}, {child->input, POLLOUT, 0}};
    await_any(both, 2, deadline_ns);
}

/* Holds SIGPIPE back for this thread alone, and discards the one that the write raises. */
static ssize_t write_without_signal(int descriptor, const char *bytes, size_t length) {
    sigset_t pipe_signal;
    sigset_t before;
    sigemptyset(&pipe_signal);
    sigaddset(&pipe_signal, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &pipe_signal, &before);
    ssize_t written = write(descriptor, bytes, length);
    int cause = errno;
    if (written < (ssize_t)length)
        sigtimedwait(&pipe_signal, NULL, &(struct timespec){0});
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    errno = cause;
    return written;
}

bool process_write_some(process *child, const char *bytes, size_t length, size_t *written) {
    ssize_t count = write_without_signal(child->input, bytes, length);
    *written = count > 0 ? (size_t)count : 0;
    return count >= 0 || errno == EAGAIN || errno == EINTR;
}

process_io process_write(process *child, const char *text, int64_t deadline_ns) {
    for (size_t left = strlen(text), written; left > 0; text += written, left -= written) {
        if (!process_write_some(child, text, left, &written))
            return PROCESS_CLOSED;
        if (!written && !await_descriptor(child->input, POLLOUT, deadline_ns))
            return PROCESS_TIMED_OUT;
    }
    return PROCESS_READY;
}

/* Cuts a line out of the buffer, or returns NULL and makes room for more bytes. */
static char *take_line(process *child, bool at_end) {
    while (child->start < child->end) {
        char *line = child->buffer + child->start;
        size_t length = child->end - child->start;
        char *newline = memchr(line, '\n', length);
        if (!newline && !at_end && length < PROCESS_LINE_MAX_BYTES)
            break;
        length = newline ? (size_t)(newline - line) : length;
        child->start += length + (newline != NULL);
        line[length - (length > 0 && line[length - 1] == '\r')] = '\0';
        bool is_leftover = child->in_cut_line;
        child->in_cut_line = !newline;
        if (!is_leftover)
            return line;
    }
    memmove(child->buffer, child->buffer + child->start, child->end - child->start);
    child->end -= child->start;
    child->start = 0;
    return NULL;
}

process_io process_read_line(process *child, int64_t deadline_ns, char **line) {
    while (!(*line = take_line(child, false))) {
        ssize_t count =
            read(child->output, child->buffer + child->end, PROCESS_LINE_MAX_BYTES - child->end);
        if (count > 0) {
            child->end += (size_t)count;
            if (child->in_cut_line && now_ns() >= deadline_ns) { /* it may never end */
                *line = take_line(child, false);
                return *line ? PROCESS_READY : PROCESS_TIMED_OUT;
            }
        } else if (count == 0 || (errno != EAGAIN && errno != EINTR)) {
            *line = take_line(child, true);
            return *line ? PROCESS_READY : PROCESS_CLOSED;
        } else if (!await_descriptor(child->output, POLLIN, deadline_ns)) {
            return PROCESS_TIMED_OUT;
        }
    }
    return PROCESS_READY;
}

bool process_wait(process *child, int64_t deadline_ns, int *exit_code) {
    enum { FIRST_NAP_NS = 100 * NS_PER_US, LONGEST_NAP_NS = 10 * NS_PER_MS };
    for (int64_t nap_ns = FIRST_NAP_NS;; nap_ns += nap_ns < LONGEST_NAP_NS ? nap_ns : 0) {
        /* The child stays a zombie until it is closed, so its id cannot pass to a stranger. */
        siginfo_t ending = {0};
        int result = waitid(P_PID, (id_t)child->id, &ending, WEXITED | WNOHANG | WNOWAIT);
        if (ending.si_pid != 0 || (result != 0 && errno != EINTR)) {
            if (exit_code)
                *exit_code = ending.si_code == CLD_EXITED ? ending.si_status : -ending.si_status;
            return true;
        }
        int64_t now = now_ns();
        if (deadline_ns <= now)
            return false;
        clock_sleep_ns(clock_real(), deadline_ns - now < nap_ns ? deadline_ns - now : nap_ns);
    }
}

void process_signal(process *child, int signal_number) {
    if (kill(-child->id, signal_number) != 0)
        kill(child->id, signal_number); /* it has left its group */
}

/* Rewrites the word at *cursor without its quoting. False if a quote stays open. */
static bool unquote_word(char **cursor) {
    char *from = *cursor;
    char *to = from;
    char quote = 0;
    for (; *from && (quote || (unsigned char)*from > ' '); from++) {
        if (*from == quote) {
            quote = 0;
        } else if (!quote && (*from == '\'' || *from == '"')) {
            quote = *from;
        } else {
            bool may_escape = !quote || (quote == '"' && (from[1] == '"' || from[1] == '\\'));
            from += *from == '\\' && from[1] && may_escape;
            *to++ = *from;
        }
    }
    *cursor = from + (*from != '\0');
    *to = '\0';
    return !quote;
}

status process_split_command(char *command, const char *argv[PROCESS_MAX_WORDS + 1],
                             error_message *error) {
    int count = 0;
    while (*command) {
        if ((unsigned char)*command <= ' ') {
            command++;
            continue;
        }
        if (count == PROCESS_MAX_WORDS)
            return error_set(error, STATUS_BAD_INPUT, "the command has over %d words", count);
        argv[count++] = command;
        if (!unquote_word(&command))
            return error_set(error, STATUS_BAD_INPUT, "a quote in the command is not closed");
    }
    argv[count] = NULL;
    return count > 0 ? STATUS_OK : error_set(error, STATUS_BAD_INPUT, "the command is empty");
}
