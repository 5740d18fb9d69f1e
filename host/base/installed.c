#include "base/installed.h"

#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/util.h"

void installed_program(char path[PATH_MAX]) {
    /* If the file was replaced since we started, only /proc still has this version. */
    if (!realpath("/proc/self/exe", path))
        snprintf(path, PATH_MAX, "/proc/%ld/exe", (long)getpid());
}

bool installed_file(const char *name, char path[PATH_MAX]) {
    char program[PATH_MAX];
    installed_program(program);
    const char *folder = dirname(program);
    const char *places[][2] = {
        {folder, "../share/zaffre"}, {folder, "."}, {ZAFFRE_SOURCE_FOLDER, "."}};
    for (int i = 0; i < COUNT_OF(places); i++)
        if (snprintf(path, PATH_MAX, "%s/%s/%s", places[i][0], places[i][1], name) < PATH_MAX &&
            access(path, R_OK) == 0)
            return true;
    return false;
}
