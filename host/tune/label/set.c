#include "tune/label/set.h"

#include <dirent.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static status add_file(label_set *set, const char *path, error_message *error) {
    label_file *files = reallocarray(set->files, (size_t)set->file_count + 1, sizeof *files);
    if (!files)
        return error_set(error, STATUS_FAILED, "out of memory for the labels");
    set->files = files;
    label_file *file = &files[set->file_count++];
    status result = label_file_open(path, file, error);
    set->label_count += file->label_count;
    return result;
}

static int names_labels(const struct dirent *entry) {
    return fnmatch("*" LABEL_FILE_SUFFIX, entry->d_name, 0) == 0;
}

static status add_path(label_set *set, const char *path, error_message *error) {
    struct dirent **entries;
    int count = scandir(path, &entries, names_labels, alphasort);
    if (count < 0)
        return add_file(set, path, error);
    status result = STATUS_OK;
    for (int i = 0; i < count; i++) {
        char inside[PATH_MAX];
        snprintf(inside, sizeof inside, "%s/%s", path, entries[i]->d_name);
        /* An empty file is one that another rank has only just made. */
        struct stat facts;
        if (result == STATUS_OK && (stat(inside, &facts) != 0 || facts.st_size > 0))
            result = add_file(set, inside, error);
        free(entries[i]);
    }
    free((void *)entries);
    return result;
}

status label_set_open(const char *const *paths, int path_count, label_set *set,
                      error_message *error) {
    *set = (label_set){0};
    status result = STATUS_OK;
    for (int i = 0; i < path_count && result == STATUS_OK; i++)
        result = add_path(set, paths[i], error);
    return result;
}

void label_set_close(label_set *set) {
    for (int i = 0; i < set->file_count; i++)
        label_file_close(&set->files[i]);
    free(set->files);
    *set = (label_set){0};
}

status label_set_teachers(const label_set *set, char *text, size_t size, error_message *error) {
    size_t length = 0;
    for (int i = 0; i < set->file_count; i++) {
        int first = 0;
        while (strcmp(set->files[first].teacher, set->files[i].teacher) != 0)
            first++;
        if (first == i)
            length += (size_t)snprintf(text + length, size - length, "%s%s", length ? "; " : "",
                                       set->files[i].teacher);
        if (length >= size)
            return error_set(error, STATUS_BAD_INPUT,
                             "the teachers' names take more than %zu bytes: use fewer", size - 1);
    }
    return STATUS_OK;
}
