#include "knowledge/syzygy.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tbprobe.h>

#include "knowledge/syzygy_file.h"

#define MEN_OF(pos)                                                                                \
    (pos)->by_color[WHITE], (pos)->by_color[BLACK], (pos)->by_type[KING], (pos)->by_type[QUEEN],   \
        (pos)->by_type[ROOK], (pos)->by_type[BISHOP], (pos)->by_type[KNIGHT], (pos)->by_type[PAWN]

/* Fathom ranks a win that the fifty-move rule allows above this, and such a loss below minus it. */
enum { DECISIVE_RANK = 900 };

static pthread_mutex_t root_lock = PTHREAD_MUTEX_INITIALIZER;

static status check_folder(const char *folder, int *tables, error_message *error) {
    DIR *listing = opendir(folder);
    if (!listing)
        return error_set(error, STATUS_BAD_INPUT, "cannot read the tables in %s: %s", folder,
                         strerror(errno));
    status result = STATUS_OK;
    for (struct dirent *entry; result == STATUS_OK && (entry = readdir(listing));) {
        const char *suffix = strrchr(entry->d_name, '.');
        if (*entry->d_name != 'K' || !suffix ||
            (strcmp(suffix, ".rtbw") != 0 && strcmp(suffix, ".rtbz") != 0))
            continue;
        result = syzygy_check_file(folder, entry->d_name, error);
        *tables += strcmp(suffix, ".rtbw") == 0;
    }
    closedir(listing);
    return result;
}

status syzygy_open(const char *path, int *men, error_message *error) {
    *men = 0;
    if (!*path)
        return STATUS_OK; /* Fathom cannot safely free its tables, so they are only left unused */
    int tables = 0;
    for (const char *at = path; *(at += strspn(at, ":")); at += strcspn(at, ":")) {
        char folder[PATH_MAX];
        snprintf(folder, sizeof folder, "%.*s", (int)strcspn(at, ":"), at);
        status result = check_folder(folder, &tables, error);
        if (result != STATUS_OK)
            return result;
    }
    if (tables == 0 || !tb_init(path) || TB_LARGEST == 0)
        return error_set(error, STATUS_BAD_INPUT,
                         "there are no Syzygy tables (such as KQvK.rtbw) in %s", path);
    *men = (int)TB_LARGEST;
    return STATUS_OK;
}

static unsigned en_passant_of(const position *pos) {
    return pos->en_passant == NO_SQUARE ? 0 : pos->en_passant;
}

bool syzygy_probe(const position *pos, int *outcome) {
    unsigned result = tb_probe_wdl(MEN_OF(pos), 0, 0, en_passant_of(pos), pos->side == WHITE);
    *outcome = (result == TB_WIN) - (result == TB_LOSS);
    return result != TB_RESULT_FAILED;
}

static bool has_repeated(const game_state *game) {
    for (int i = 0; i < game->history_length; i++)
        for (int j = i + 1; j <= game->history_length; j++)
            if (game->history[i] == (j < game->history_length ? game->history[j] : game->pos.key))
                return true;
    return false;
}

static int rank_of(const struct TbRootMoves *ranked, chess_move move) {
    int promotion =
        move_is_promotion(move) ? TB_PROMOTES_QUEEN + QUEEN - move_promoted_type(move) : 0;
    for (const struct TbRootMove *one = ranked->moves; one < ranked->moves + ranked->size; one++)
        if (TB_MOVE_FROM(one->move) == move_from(move) && TB_MOVE_TO(one->move) == move_to(move) &&
            TB_MOVE_PROMOTES(one->move) == promotion)
            return one->tbRank;
    return INT_MIN;
}

syzygy_verdict syzygy_keep_best(const game_state *game, chess_move *moves, int *count) {
    const position *pos = &game->pos;
    syzygy_verdict verdict = {0};
    struct TbRootMoves *ranked = pos->castling || *count == 0 ? NULL : malloc(sizeof *ranked);
    if (!ranked)
        return verdict;
    pthread_mutex_lock(&root_lock);
    verdict.makes_progress =
        tb_probe_root_dtz(MEN_OF(pos), pos->rule50, 0, en_passant_of(pos), pos->side == WHITE,
                          has_repeated(game), true, ranked);
    verdict.is_known =
        verdict.makes_progress || tb_probe_root_wdl(MEN_OF(pos), pos->rule50, 0, en_passant_of(pos),
                                                    pos->side == WHITE, true, ranked);
    pthread_mutex_unlock(&root_lock);
    int best = INT_MIN;
    int kept = 0;
    for (int i = 0; i < *count && verdict.is_known; i++) {
        int rank = rank_of(ranked, moves[i]);
        kept = rank > best ? 0 : kept;
        best = rank > best ? rank : best;
        if (rank == best)
            moves[kept++] = moves[i];
    }
    *count = verdict.is_known ? kept : *count;
    verdict.outcome = (best >= DECISIVE_RANK) - (best <= -DECISIVE_RANK);
    free(ranked);
    return verdict;
}
