/* The line of JSON that ends `zaffre match --json`. */
#pragma once
#include "match/match.h"

void match_json_print(const match_state *state, double seconds);
