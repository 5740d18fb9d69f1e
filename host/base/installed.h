/* Files that come with the program. */
#pragma once
#include <limits.h>
#include <stdbool.h>

/* Finds `name` under share/zaffre if the program is installed, or else beside it, or in the
 * checkout that it was built from. */
bool installed_file(const char *name, char path[PATH_MAX]);

/* The program itself, for starting it again. */
void installed_program(char path[PATH_MAX]);
