#include "base/safe_file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static status cannot_write(const char *path, status result, int cause, error_message *error) {
    return error_set(error, result, "cannot write %s: %s", path, strerror(cause));
}

static void release(safe_file *file) {
    free(file->path);
    free(file->temporary_path);
    *file = (safe_file){0};
}

/* Whether `name` is STEM.DIGITS.tmp. */
static bool is_temporary_of(const char *name, const char *stem) {
    size_t length = strlen(stem);
    if (strncmp(name, stem, length) != 0 || name[length] != '.')
        return false;
    size_t digits = strspn(name + length + 1, "0123456789");
    return digits > 0 && strcmp(name + length + 1 + digits, ".tmp") == 0;
}

/* A writer locks its temporary file, so one that can be locked was left by a kill. */
void safe_file_tidy(const char *path) {
    char *copy = strdup(path);
    DIR *folder = copy ? opendir(dirname(copy)) : NULL;
    const char *stem = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        if (!is_temporary_of(entry->d_name, stem))
            continue;
        int left = openat(dirfd(folder), entry->d_name, O_RDWR | O_CLOEXEC | O_NOFOLLOW);
        if (left < 0)
            continue;
        if (flock(left, LOCK_EX | LOCK_NB) == 0)
            unlinkat(dirfd(folder), entry->d_name, 0);
        close(left);
    }
    if (folder)
        closedir(folder);
    free(copy);
}

status safe_file_open(safe_file *file, const char *path, error_message *error) {
    *file = (safe_file){0};
    struct stat old;
    bool exists = stat(path, &old) == 0;
    /* Through a symbolic link, it is the target that must be replaced. */
    file->path = exists && S_ISREG(old.st_mode) ? realpath(path, NULL) : strdup(path);
    if (!file->path)
        return cannot_write(path, STATUS_FAILED, errno, error);

    if (exists && !S_ISREG(old.st_mode)) {
        file->stream = fopen(path, "we"); /* a device or a pipe is written in place */
    } else if (asprintf(&file->temporary_path, "%s.%ld.tmp", file->path, (long)getpid()) < 0) {
        file->temporary_path = NULL;
    } else {
        safe_file_tidy(file->path);
        file->stream = fopen(file->temporary_path, "we");
        if (file->stream)
            flock(fileno(file->stream), LOCK_EX | LOCK_NB);
        if (file->stream && exists)
            fchmod(fileno(file->stream), old.st_mode & ACCESSPERMS);
    }
    if (file->stream)
        return STATUS_OK;
    int cause = errno;
    release(file);
    return cannot_write(path, STATUS_BAD_INPUT, cause, error);
}

/* Makes the rename durable. Some file systems cannot, which is no reason to fail. */
static void sync_directory_of(char *path) {
    int directory = open(dirname(path), O_RDONLY | O_CLOEXEC);
    if (directory >= 0) {
        fsync(directory);
        close(directory);
    }
}

status safe_file_commit(safe_file *file, error_message *error) {
    bool replaces = file->temporary_path != NULL;
    errno = 0;
    bool written = fflush(file->stream) == 0 && !ferror(file->stream) &&
                   (!replaces || fsync(fileno(file->stream)) == 0);
    /* Closing ends the lock, after which another writer would tidy the file away. */
    written = written && (!replaces || rename(file->temporary_path, file->path) == 0);
    int cause = errno ? errno : EIO;
    fclose(file->stream);

    status result = STATUS_OK;
    if (!written) {
        result = cannot_write(file->path, STATUS_FAILED, cause, error);
        if (replaces)
            unlink(file->temporary_path);
    } else if (replaces) {
        sync_directory_of(file->path);
    }
    release(file);
    return result;
}

void safe_file_abandon(safe_file *file) {
    fclose(file->stream);
    if (file->temporary_path)
        unlink(file->temporary_path);
    release(file);
}
