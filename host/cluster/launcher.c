#include "cluster/launcher.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/installed.h"

/* Ranks that have left MPI together cannot hold each other up, but may still have much to free. */
enum { LEAVING_SECONDS = 10, EXITING_SECONDS = 30, MPIRUN_GRACE_MS = 3000 };
enum { FOLDER_MAX_BYTES = 80 };

static const char *const mpirun_environment[] = {
    "OMPI_ALLOW_RUN_AS_ROOT=1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1",
    /* One host needs no ssh and no network, and looking for fabrics takes most of the start-up.
     * Each setting must be one that Open MPI 4 and 5 both take. */
    "OMPI_MCA_plm=isolated",
    "OMPI_MCA_pml=ob1",
    "OMPI_MCA_btl=self,vader",
    "OMPI_MCA_osc=sm",
    "OMPI_MCA_btl_vader_single_copy_mechanism=none", /* containers forbid it, with a warning */
    "OMPI_MCA_mpi_yield_when_idle=0",                /* a rank polls while it has work */
    NULL,
};

static status socket_failure(const char *path, error_message *error) {
    return error_set(error, STATUS_FAILED, "cannot use the socket %s: %s", path, strerror(errno));
}

typedef struct {
    char program[PATH_MAX], count[16];
    const char *argv[PROCESS_MAX_WORDS + 1];
} mpirun_line;

static bool compose(mpirun_line *line, int rank_count, const char *command,
                    const char *const *arguments) {
    const char *first[] = {"mpirun", "--oversubscribe", "--bind-to",   "none",
                           "-n",     line->count,       line->program, command};
    installed_program(line->program);
    snprintf(line->count, sizeof line->count, "%d", rank_count);
    memcpy(line->argv, first, sizeof first);
    size_t count = sizeof first / sizeof *first;
    while (*arguments && count < PROCESS_MAX_WORDS)
        line->argv[count++] = *arguments++;
    line->argv[count] = NULL;
    return !*arguments;
}

status launcher_become(int rank_count, const char *command, char **arguments,
                       error_message *error) {
    mpirun_line line;
    if (!compose(&line, rank_count, command, (const char *const *)arguments))
        return error_set(error, STATUS_BAD_INPUT, "more than the limit of %d arguments",
                         PROCESS_MAX_WORDS);
    for (const char *const *setting = mpirun_environment; *setting; setting++)
        putenv((char *)*setting);
    execvp(line.argv[0], (char *const *)line.argv);
    return error_set(error, STATUS_FAILED,
                     "several ranks need Open MPI (the package openmpi-bin): %s", strerror(errno));
}

static status start_mpirun(int rank_count, const char *socket_path, process **mpirun,
                           error_message *error) {
    mpirun_line line;
    compose(&line, rank_count, "rank", (const char *[]){socket_path, NULL});
    process_options options = {.argv = line.argv,
                               .environment = mpirun_environment,
                               .input = STREAM_NULL,
                               .output = STREAM_NULL,
                               .gentle_orphaning = true};
    if (process_start(&options, mpirun, error) != STATUS_OK)
        return error_prefix(error, STATUS_FAILED,
                            "several ranks need Open MPI (the package openmpi-bin): ");
    return STATUS_OK;
}

static void watch_peer(rank_watch *watch, int connection) {
    struct ucred peer;
    if (getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) == 0)
        rank_watch_add(watch, peer.pid);
}

/* Rank 0 connects last, as no rank can join the others before all have announced themselves. */
static status accept_ranks(int listener, int rank_count, int64_t deadline_ns, launched_ranks *ranks,
                           error_message *error) {
    channel *line = &ranks->to_rank_zero;
    channel door = {listener, line->watch, deadline_ns, NULL};
    for (int announced = 0; line->socket < 0;) {
        int64_t now_ns = clock_now_ns(clock_real());
        int exit_code;
        if (channel_await(&door, -1, now_ns + RANK_WATCH_PERIOD_NS)) {
            int connection = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
            if (connection < 0)
                return socket_failure("to the ranks", error);
            if (announced++ < rank_count) {
                watch_peer(line->watch, connection);
                close(connection);
            } else {
                line->socket = connection;
            }
        } else if (process_wait(ranks->mpirun, 0, &exit_code)) {
            return error_set(error, STATUS_FAILED,
                             "mpirun ended with status %d before the ranks started", exit_code);
        } else if (door.trouble || now_ns > deadline_ns) {
            channel_time_out(&door);
            return error_set(error, STATUS_FAILED, "%s while the ranks were starting",
                             door.trouble);
        }
    }
    return STATUS_OK;
}

status launcher_start(int rank_count, int64_t deadline_ns, launched_ranks *ranks,
                      error_message *error) {
    *ranks = (launched_ranks){.to_rank_zero = {.socket = -1, .deadline_ns = deadline_ns}};
    /* Only this user may enter the folder. A socket's path must be short. */
    char folder[FOLDER_MAX_BYTES];
    const char *parent = getenv("TMPDIR");
    bool fits = parent && *parent && strlen(parent) + sizeof "/zaffre-XXXXXX" <= sizeof folder;
    snprintf(folder, sizeof folder, "%s/zaffre-XXXXXX", fits ? parent : "/tmp");
    if (!mkdtemp(folder))
        return socket_failure(folder, error);
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s/socket", folder);

    status result = STATUS_OK;
    int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (listener < 0 || bind(listener, (struct sockaddr *)&address, sizeof address) != 0 ||
        listen(listener, rank_count + 1) != 0)
        result = socket_failure(address.sun_path, error);
    if (result == STATUS_OK && !(ranks->to_rank_zero.watch = rank_watch_create(rank_count)))
        result = error_set(error, STATUS_FAILED, "out of memory for the ranks");
    if (result == STATUS_OK)
        result = start_mpirun(rank_count, address.sun_path, &ranks->mpirun, error);
    if (result == STATUS_OK)
        result = accept_ranks(listener, rank_count, deadline_ns, ranks, error);

    if (listener >= 0)
        close(listener);
    unlink(address.sun_path);
    rmdir(folder);
    if (result != STATUS_OK)
        channel_time_out(&ranks->to_rank_zero);
    return result;
}

void launcher_kill(launched_ranks *ranks) {
    if (!ranks->mpirun)
        return;
    /* Asked to end, mpirun tidies up without reporting the deaths that follow. After a death it
     * is ending already, and Open MPI 4's would crash if it were asked again. */
    if (!channel_saw_rank_end(&ranks->to_rank_zero))
        process_signal(ranks->mpirun, SIGTERM);
    rank_watch_kill(ranks->to_rank_zero.watch);
}

/* Rank 0 closes its end once all have left MPI. */
static bool let_end(launched_ranks *ranks) {
    channel *line = &ranks->to_rank_zero;
    shutdown(line->socket, SHUT_WR);
    int64_t start_ns = clock_now_ns(clock_real());
    bool has_left = false;
    while (!process_wait(ranks->mpirun, clock_now_ns(clock_real()) + RANK_WATCH_PERIOD_NS, NULL)) {
        char unwanted[1 << 16];
        has_left |= recv(line->socket, unwanted, sizeof unwanted, MSG_DONTWAIT) == 0;
        if (rank_watch_look(line->watch) == RANK_STOPPED ||
            clock_seconds_since(clock_real(), start_ns) >
                (has_left ? EXITING_SECONDS : LEAVING_SECONDS))
            return false;
    }
    return true;
}

void launcher_stop(launched_ranks *ranks) {
    channel *line = &ranks->to_rank_zero;
    if (ranks->mpirun && !line->trouble && !let_end(ranks))
        launcher_kill(ranks);
    if (ranks->mpirun && line->socket >= 0)
        close(line->socket);
    process_close(ranks->mpirun, MPIRUN_GRACE_MS);
    if (line->watch)
        rank_watch_kill(line->watch);
    rank_watch_destroy(line->watch);
    *ranks = (launched_ranks){0};
}

status launcher_connect(const char *path, channel *connected, error_message *error) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s", path);
    *connected =
        (channel){socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0), .deadline_ns = INT64_MAX};
    if (connected->socket < 0)
        return socket_failure(path, error);
    if (connect(connected->socket, (struct sockaddr *)&address, sizeof address) == 0)
        return STATUS_OK;
    status result = socket_failure(path, error);
    close(connected->socket);
    return result;
}

status launcher_announce(const char *path, error_message *error) {
    channel brief;
    status result = launcher_connect(path, &brief, error);
    if (result == STATUS_OK)
        close(brief.socket);
    return result;
}
