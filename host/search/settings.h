/* How to search: the same on every rank, and fixed during a search. */
#pragma once
#include <stdbool.h>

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
    X(scouting, "Scouting", true)                                                                  \
    X(hash_exchange, "HashExchange", true)

/* The margins that `tune highlander` can tune, likewise. Most are for each ply of depth. */
#define SEARCH_MARGINS(X)                                                                          \
    X(ASPIRATION_WINDOW, "AspirationWindow", 12)                                                   \
    X(REVERSE_FUTILITY_MARGIN, "ReverseFutilityMargin", 70)                                        \
    X(RAZORING_MARGIN, "RazoringMargin", 240)                                                      \
    X(PROBCUT_MARGIN, "ProbCutMargin", 170)                                                        \
    X(FUTILITY_BASE, "FutilityBase", 90)                                                           \
    X(FUTILITY_MARGIN, "FutilityMargin", 80)                                                       \
    X(HISTORY_PRUNING_MARGIN, "HistoryPruningMargin", 3500)                                        \
    X(EXCHANGE_QUIET_MARGIN, "QuietExchangeMargin", 22)                                            \
    X(EXCHANGE_NOISY_MARGIN, "CaptureExchangeMargin", 90)                                          \
    X(QUIESCENCE_FUTILITY_MARGIN, "QuiescenceMargin", 120)

enum {
#define X(index, name, value) index,
    SEARCH_MARGINS(X)
#undef X
        SEARCH_MARGIN_COUNT
};
enum { SEARCH_MARGIN_MIN = 2, SEARCH_MARGIN_MAX = 10000 };

extern const char *const search_margin_names[SEARCH_MARGIN_COUNT];

typedef struct {
#define X(field, name, on) bool field;
    SEARCH_TECHNIQUES(X)
#undef X
    int margins[SEARCH_MARGIN_COUNT];
} search_techniques;

enum { JOB_DEPTH_MAX = 8 };

typedef struct {
    search_techniques use;
    int job_depth; /* nodes with at most this depth left go to the cores; 0 follows the link */
    int multi_pv;
    /* If not 0, the clock moves only when slept on, and the search sleeps this long for each node.
     */
    int node_ns;
    int move_overhead_ms; /* kept back from the clock, for delays outside the engine */
} search_settings;

search_settings search_default_settings(void);

/* Only the techniques that order moves, which cannot change the score. */
search_techniques search_plain_techniques(void);

bool search_techniques_equal(const search_techniques *first, const search_techniques *second);
