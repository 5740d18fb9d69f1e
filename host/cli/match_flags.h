/* The command line of `zaffre match`, checked and turned into a plan. */
#pragma once
#include "match/plan.h"

/* It points into itself and into argv. */
typedef struct {
    match_plan plan;
    sprt_test sprt;
    bool json, quiet;
} match_request;

/* As flags_parse. `request` starts zeroed. */
bool match_flags_parse(int argc, char **argv, match_request *request, int *exit_status);
