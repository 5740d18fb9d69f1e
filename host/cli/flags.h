/* Command-line flags from a table, which also writes the command's --help. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

enum { FLAG_LIST_MAX = 256 };

typedef struct {
    int count;
    const char *items[FLAG_LIST_MAX];
} flag_list;

/* Set exactly one of the targets. It holds the default, and changes only if the flag is given. */
typedef struct {
    const char *name;       /* with its dashes */
    const char *value_name; /* for the help, such as "MS" */
    const char *help;       /* state the default here; NULL leaves the flag out of the help */
    bool *on;
    const char **text;
    flag_list *list; /* may be given many times */
    int64_t *integer;
    double *real;
    bool is_output;   /* `text` names a file that will be replaced: it is tried before any work */
    int64_t min, max; /* the range of an integer or a real */
} flag;

typedef struct {
    const char *usage;       /* after any "zaffre ", such as "suite FILE.epd [options]" */
    const char *description; /* a paragraph */
    const flag *flags;       /* ended by one with no name */
    const flag *more_flags;  /* a second table, or NULL */
    flag_list *operands;     /* receives the words that are not flags; NULL refuses them */
} flag_syntax;

/* Takes "--flag value" and "--flag=value". Returns true to go on. Otherwise it has printed the
 * help or an error, and the command should return *exit_status. */
bool flags_parse(const flag_syntax *syntax, int argc, char **argv, int *exit_status);
