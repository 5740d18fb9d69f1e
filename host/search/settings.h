/* How to search: the same on every rank, and fixed during a search. */
#pragma once
#include <stdbool.h>

#include "core/margins.h"
#include "search/numbers.h"

/* Every technique, with its UCI name and its default. docs/search.md describes each. */
#define SEARCH_TECHNIQUES(X)                                                                       \
    X(hash_cutoffs, "HashCutoffs", true)                                                           \
    X(previous_best_first, "PreviousBestFirst", true)                                              \
    X(mvv_lva, "MvvLva", true)                                                                     \
    X(killers, "Killers", true)                                                                    \
    X(history, "History", true)                                                                    \
    X(continuation_history, "ContinuationHistory", true)                                           \
    X(capture_history, "CaptureHistory", true)                                                     \
    X(correction_history, "CorrectionHistory", true)                                               \
    X(static_exchange, "StaticExchange", true)                                                     \
    X(aspiration, "AspirationWindows", true)                                                       \
    X(null_move, "NullMove", true)                                                                 \
    X(reverse_futility, "ReverseFutility", true)                                                   \
    X(lazy_evaluation, "LazyEvaluation", true)                                                     \
    X(razoring, "Razoring", true)                                                                  \
    X(probcut, "ProbCut", true)                                                                    \
    X(futility, "Futility", true)                                                                  \
    X(capture_futility, "CaptureFutility", true)                                                   \
    X(late_move_pruning, "LateMovePruning", true)                                                  \
    X(history_pruning, "HistoryPruning", true)                                                     \
    X(late_move_reductions, "LateMoveReductions", true)                                            \
    X(iterative_reduction, "InternalIterativeReduction", true)                                     \
    X(singular_extension, "SingularExtension", true)                                               \
    X(check_extension, "CheckExtension", true)                                                     \
    X(recapture_extension, "RecaptureExtension", true)                                             \
    X(threat_extension, "ThreatExtension", true)                                                   \
    X(mate_proofs, "MateProofs", true)                                                             \
    X(core_selectivity, "CoreSelectivity", true)                                                   \
    X(core_killers, "CoreKillers", true)                                                           \
    X(core_history, "CoreHistory", true)                                                           \
    X(core_exchanges, "CoreExchanges", true)                                                       \
    X(core_hash, "CoreHash", true)                                                                 \
    X(core_null_move, "CoreNullMove", true)                                                        \
    X(core_futility, "CoreFutility", true)                                                         \
    X(core_reverse_futility, "CoreReverseFutility", true)                                          \
    X(core_reductions, "CoreLateMoveReductions", true)                                             \
    X(core_pruning, "CoreLateMovePruning", true)                                                   \
    X(host_pv, "HostPV", true)                                                                     \
    X(lookahead, "Lookahead", true)                                                                \
    X(ballot, "Ballot", true)                                                                      \
    X(residuals, "Residuals", true)                                                                \
    X(scouting, "Scouting", true)                                                                  \
    X(hash_sharing, "HashExchange", true)

typedef struct {
#define X(field, name, on) bool field;
    SEARCH_TECHNIQUES(X)
#undef X
} search_techniques;

enum { JOB_DEPTH_MAX = 8 };

typedef struct {
    search_techniques use;
    search_numbers numbers;
    int job_depth; /* as in search_tree; 0 leaves it to the numbers */
    int multi_pv;
    /* If not 0, the clock moves only when slept on, and the search sleeps this long for each node.
     */
    int node_ns;
    int move_overhead_ms; /* kept back from the clock, for delays outside the engine */
} search_settings;

search_settings search_default_settings(void);

/* Those of the numbers that a core is loaded with. */
core_margins search_core_margins(const search_numbers *numbers);

/* Only the techniques that order moves, which cannot change the score. */
search_techniques search_plain_techniques(void);

/* Whether scores that were stored under one are good under the other. */
bool search_settings_score_alike(const search_settings *first, const search_settings *second);
