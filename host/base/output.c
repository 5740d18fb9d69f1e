#include "base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/safe_file.h"

static status cannot_write(const char *path, int cause, error_message *error) {
    return error_set(error, STATUS_BAD_INPUT, "cannot write %s: %s", path, strerror(cause));
}

status output_check(const char *path, error_message *error) {
    if (!*path)
        return error_set(error, STATUS_BAD_INPUT, "the name of the file to write is empty");
    struct stat facts;
    if (stat(path, &facts) == 0 && !S_ISREG(facts.st_mode)) {
        if (S_ISDIR(facts.st_mode))
            return cannot_write(path, EISDIR, error);
        /* Opening a pipe would wait for its reader, and closing it would send that away. */
        return access(path, W_OK) == 0 ? STATUS_OK : cannot_write(path, errno, error);
    }
    safe_file trial;
    status result = safe_file_open(&trial, path, error);
    if (result != STATUS_OK)
        return result;
    if (fputc('\n', trial.stream) == EOF || fflush(trial.stream) != 0)
        result = cannot_write(path, errno, error);
    safe_file_abandon(&trial);
    return result;
}

bool output_is_same_file(const char *path, const char *other_path) {
    struct stat one;
    struct stat other;
    return path && other_path && stat(path, &one) == 0 && stat(other_path, &other) == 0 &&
           S_ISREG(one.st_mode) && one.st_dev == other.st_dev && one.st_ino == other.st_ino;
}

status output_lock(int descriptor, const char *path, error_message *error) {
    /* A file system that has no locks is no reason to refuse. */
    if (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return error_set(error, STATUS_BAD_INPUT, "%s is in use by another process", path);
    return STATUS_OK;
}

static bool is_still_named(int descriptor, const char *path) {
    struct stat held;
    struct stat named;
    return fstat(descriptor, &held) == 0 && stat(path, &named) == 0 && held.st_ino == named.st_ino;
}

/* The last holder may remove the lock's file between our opening and locking it. */
static status hold(output_claim *claim, const char *path, error_message *error) {
    for (;;) {
        claim->descriptor = open(claim->lock_path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
        if (claim->descriptor < 0)
            return cannot_write(claim->lock_path, errno, error);
        status result = output_lock(claim->descriptor, path, error);
        if (result == STATUS_OK && is_still_named(claim->descriptor, claim->lock_path))
            return STATUS_OK;
        close(claim->descriptor);
        if (result != STATUS_OK)
            return result;
    }
}

status output_claim_take(output_claim *claim, const char *path, error_message *error) {
    *claim = (output_claim){0};
    status result = output_check(path, error);
    struct stat facts;
    if (result != STATUS_OK || (stat(path, &facts) == 0 && !S_ISREG(facts.st_mode)))
        return result;
    char *target = realpath(path, NULL); /* so that a symbolic link shares the lock */
    int length = asprintf(&claim->lock_path, "%s.lock", target ? target : path);
    free(target);
    result =
        length < 0 ? error_set(error, STATUS_FAILED, "out of memory") : hold(claim, path, error);
    if (result != STATUS_OK) {
        free(length < 0 ? NULL : claim->lock_path);
        *claim = (output_claim){0};
    }
    return result;
}

void output_claim_release(output_claim *claim) {
    if (!claim->lock_path)
        return;
    unlink(claim->lock_path);
    close(claim->descriptor);
    free(claim->lock_path);
    *claim = (output_claim){0};
}
