#include "cluster/launcher.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/installed.h"

enum { START_TIMEOUT_SECONDS = 120, START_POLL_MS = 20, STOP_GRACE_MS = 3000 };
enum { FOLDER_MAX_BYTES = 80 };

static const char *const mpirun_environment[] = {
    "OMPI_ALLOW_RUN_AS_ROOT=1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1",
    /* One host needs no ssh and no network, and looking for fabrics takes most of the start-up. */
    "OMPI_MCA_plm=isolated",
    "OMPI_MCA_pml=ob1",
    "OMPI_MCA_btl=self,vader",
    "OMPI_MCA_osc=sm,pt2pt",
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

static status accept_rank_zero(int listener, launched_ranks *ranks, error_message *error) {
    int64_t start_ns = clock_now_ns(clock_real());
    struct pollfd waiting = {listener, POLLIN, 0};
    while (poll(&waiting, 1, START_POLL_MS) <= 0) {
        int exit_code;
        if (process_wait(ranks->mpirun, 0, &exit_code))
            return error_set(error, STATUS_FAILED,
                             "mpirun ended with status %d before the ranks started", exit_code);
        if (clock_seconds_since(clock_real(), start_ns) > START_TIMEOUT_SECONDS)
            return error_set(error, STATUS_FAILED, "the ranks did not start within %d seconds",
                             START_TIMEOUT_SECONDS);
    }
    ranks->socket = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
    return ranks->socket < 0 ? socket_failure("to rank 0", error) : STATUS_OK;
}

status launcher_start(int rank_count, launched_ranks *ranks, error_message *error) {
    *ranks = (launched_ranks){.socket = -1};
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
        listen(listener, 1) != 0)
        result = socket_failure(address.sun_path, error);
    if (result == STATUS_OK)
        result = start_mpirun(rank_count, address.sun_path, &ranks->mpirun, error);
    if (result == STATUS_OK)
        result = accept_rank_zero(listener, ranks, error);

    if (listener >= 0)
        close(listener);
    unlink(address.sun_path);
    rmdir(folder);
    if (result != STATUS_OK)
        launcher_stop(ranks);
    return result;
}

void launcher_stop(launched_ranks *ranks) {
    if (ranks->mpirun && ranks->socket >= 0)
        close(ranks->socket);
    process_close(ranks->mpirun, STOP_GRACE_MS);
    *ranks = (launched_ranks){.socket = -1};
}

status launcher_connect(const char *path, int *connected, error_message *error) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s", path);
    *connected = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (*connected < 0)
        return socket_failure(path, error);
    if (connect(*connected, (struct sockaddr *)&address, sizeof address) == 0)
        return STATUS_OK;
    status result = socket_failure(path, error);
    close(*connected);
    return result;
}

bool launcher_send(int socket, const void *data, size_t bytes) {
    for (size_t done = 0; done < bytes;) {
        ssize_t count = send(socket, (const char *)data + done, bytes - done, MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR)
            return false;
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

bool launcher_receive(int socket, void *data, size_t bytes) {
    for (size_t done = 0; done < bytes;) {
        ssize_t count = recv(socket, (char *)data + done, bytes - done, 0);
        if (count == 0 || (count < 0 && errno != EINTR))
            return false;
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}
