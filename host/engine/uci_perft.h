/* `go perft`, in the form that tools for debugging move generators read. */
#pragma once
#include <stdio.h>

#include "search/search.h"

/* Prints the count for each move, then the total. False if the listener's poll stopped it. */
bool uci_perft(FILE *out, const position *pos, int depth, const search_listener *listener);
