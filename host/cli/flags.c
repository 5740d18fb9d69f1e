#include "cli/flags.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/output.h"
#include "base/text.h"
#include "cli/command.h"

enum { HELP_WIDTH = 80, HELP_COLUMN = 26 };

/* Prints `text` from `column` on, breaking lines between words. */
static void print_wrapped(const char *text, int column, int indent) {
    while (*text) {
        int length = (int)strcspn(text, " \n");
        if (column > indent && column + 1 + length > HELP_WIDTH)
            column = printf("\n%*s", indent, "") - 1;
        column += printf("%s%.*s", column > indent ? " " : "", length, text);
        text += length;
        if (*text == '\n') {
            column = printf("\n%*s", indent, "") - 1;
            int kept_spaces = (int)strspn(text + 1, " ");
            printf("%*s", kept_spaces, "");
            text += kept_spaces;
        }
        text += *text != '\0';
    }
    putchar('\n');
}

static void print_flags(const flag *flags) {
    for (const flag *entry = flags; entry && entry->name; entry++) {
        if (!entry->help)
            continue;
        int column = printf("  %s %s", entry->name, entry->value_name ? entry->value_name : "");
        if (column >= HELP_COLUMN)
            printf("\n%*s", HELP_COLUMN, "");
        else
            printf("%*s", HELP_COLUMN - column, "");
        print_wrapped(entry->help, HELP_COLUMN, HELP_COLUMN);
    }
}

static void print_help(const flag_syntax *syntax) {
    bool names_program = strncmp(syntax->usage, "zaffre", strlen("zaffre")) == 0;
    printf("usage: %s%s\n\n", names_program ? "" : "zaffre ", syntax->usage);
    print_wrapped(syntax->description, 0, 0);
    printf("\noptions:\n");
    print_flags(syntax->flags);
    print_flags(syntax->more_flags);
    print_flags((const flag[]){{.name = "--help", .help = "show this text"}, {0}});
}

static const flag *find_flag(const flag *flags, const char *word, size_t length) {
    for (const flag *entry = flags; entry && entry->name; entry++)
        if (strlen(entry->name) == length && strncmp(entry->name, word, length) == 0)
            return entry;
    return NULL;
}

static int append(flag_list *list, const char *what, const char *value) {
    if (list->count == FLAG_LIST_MAX)
        return cli_bad_input("more than the limit of %d %s", FLAG_LIST_MAX, what);
    list->items[list->count++] = value;
    return EXIT_DONE;
}

static int store(const flag *entry, const char *value) {
    int64_t integer;
    double real;
    if (entry->list)
        return append(entry->list, entry->name, value);
    if (entry->text)
        *entry->text = value;
    else if (entry->integer && text_to_int(value, &integer) && integer >= entry->min &&
             integer <= entry->max)
        *entry->integer = integer;
    else if (entry->real && text_to_double(value, &real) && real >= (double)entry->min &&
             real <= (double)entry->max)
        *entry->real = real;
    else
        return cli_bad_input("%s takes a %snumber from %" PRId64 " to %" PRId64 ", not '%s'",
                             entry->name, entry->integer ? "whole " : "", entry->min, entry->max,
                             value);
    return EXIT_DONE;
}

/* Takes the flag at argv[*index], and moves past its value. */
static int take_flag(const flag_syntax *syntax, int argc, char **argv, int *index) {
    const char *word = argv[*index];
    size_t length = strcspn(word, "=");
    const char *attached = word[length] ? word + length + 1 : NULL;
    const flag *entry = find_flag(syntax->flags, word, length);
    if (!entry)
        entry = find_flag(syntax->more_flags, word, length);
    if (!entry)
        return cli_bad_input("unknown option %.*s; --help lists the options", (int)length, word);
    if (entry->on) {
        *entry->on = true;
        return attached ? cli_bad_input("%s takes no value", entry->name) : EXIT_DONE;
    }
    if (!attached && *index + 1 == argc)
        return cli_bad_input("%s needs a value", entry->name);
    return store(entry, attached ? attached : argv[++*index]);
}

static int check_outputs(const flag *flags) {
    error_message error;
    for (const flag *entry = flags; entry && entry->name; entry++)
        if (entry->is_output && *entry->text && output_check(*entry->text, &error) != STATUS_OK)
            return cli_fail(STATUS_BAD_INPUT, &error);
    return EXIT_DONE;
}

bool flags_parse(const flag_syntax *syntax, int argc, char **argv, int *exit_status) {
    bool only_operands = false;
    *exit_status = EXIT_DONE;
    for (int i = 1; i < argc && *exit_status == EXIT_DONE; i++) {
        const char *word = argv[i];
        if (only_operands || word[0] != '-' || word[1] == '\0') {
            *exit_status = syntax->operands
                               ? append(syntax->operands, "files", word)
                               : cli_bad_input("unexpected '%s'; a value with spaces needs quotes, "
                                               "and --help lists the options",
                                               word);
        } else if (strcmp(word, "--") == 0) {
            only_operands = true;
        } else if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
            print_help(syntax);
            return false;
        } else {
            *exit_status = take_flag(syntax, argc, argv, &i);
        }
    }
    if (*exit_status == EXIT_DONE)
        *exit_status = check_outputs(syntax->flags);
    if (*exit_status == EXIT_DONE)
        *exit_status = check_outputs(syntax->more_flags);
    return *exit_status == EXIT_DONE;
}
