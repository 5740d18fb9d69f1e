/* The characters of a PGN file: what word processors make of moves. */
#pragma once
#include <stddef.h>

/* If `text` starts with a typographic sign that has a plain form (a dash, a figurine, a hard
 * space), sets *plain and returns the sign's length in bytes. Otherwise returns 0. */
size_t pgn_text_plain_form(const char *text, const char **plain);

/* Replaces hard spaces, dashes and curly quotes by plain ones, in place. What stands between plain
 * quotes is left alone. For a FEN or an EPD line that has been through a word processor. */
void pgn_text_tidy(char *text);

/* Skips white space, hard spaces, control characters, and the byte-order marks that joining files
 * leaves behind. */
char *pgn_text_skip_space(char *text);

/* The NAG that a sign such as "!?" or "+-" stands for, 0 for a sign that is only noise, such as
 * "e.p.", and -1 for any other word. */
int pgn_text_nag(const char *word);
