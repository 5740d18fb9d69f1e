#include "knowledge/syzygy.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tbprobe.h>
#include <unistd.h>

#include "knowledge/syzygy_file.h"

#define MEN_OF(pos)                                                                                \
    (pos)->by_color[WHITE], (pos)->by_color[BLACK], (pos)->by_type[KING], (pos)->by_type[QUEEN],   \
        (pos)->by_type[ROOK], (pos)->by_type[BISHOP], (pos)->by_type[KNIGHT], (pos)->by_type[PAWN]

/* Fathom grades a move from -1000 to 1000. From this grade on, the fifty-move rule allows the win.
 */
enum { DECISIVE_GRADE = 900, GRADES = 2001 };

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

/* As it lets go of its old tables, Fathom reports each success on standard error as a failure. */
static bool load_quietly(const char *path) {
    int kept = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
    int nowhere = kept < 0 ? -1 : open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (nowhere >= 0) {
        dup2(nowhere, STDERR_FILENO);
        close(nowhere);
    }
    bool is_loaded = tb_init(path);
    if (kept >= 0) {
        dup2(kept, STDERR_FILENO);
        close(kept);
    }
    return is_loaded;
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
    if (tables == 0 || !load_quietly(path) || TB_LARGEST == 0)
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

static int grade_of(const struct TbRootMoves *graded, chess_move move) {
    int promotion =
        move_is_promotion(move) ? TB_PROMOTES_QUEEN + QUEEN - move_promoted_type(move) : 0;
    for (const struct TbRootMove *one = graded->moves; one < graded->moves + graded->size; one++)
        if (TB_MOVE_FROM(one->move) == move_from(move) && TB_MOVE_TO(one->move) == move_to(move) &&
            TB_MOVE_PROMOTES(one->move) == promotion)
            return one->tbRank;
    return 0;
}

static int outcome_of(int grade) {
    return (grade >= DECISIVE_GRADE) - (grade <= -DECISIVE_GRADE);
}

/* The outcome tables come first, and distances only choose among equals: this Fathom misreads the
 * distances of some long endings of seven men. */
syzygy_knowledge syzygy_judge(const game_state *game, const chess_move *moves, int count,
                              syzygy_verdict *verdicts) {
    const position *pos = &game->pos;
    struct {
        struct TbRootMoves by_outcome, by_distance;
    } *graded = pos->castling ? NULL : malloc(sizeof *graded);
    if (!graded)
        return SYZYGY_UNKNOWN;
    pthread_mutex_lock(&root_lock);
    bool has_outcomes = tb_probe_root_wdl(MEN_OF(pos), pos->rule50, 0, en_passant_of(pos),
                                          pos->side == WHITE, true, &graded->by_outcome);
    bool has_distances =
        has_outcomes &&
        tb_probe_root_dtz(MEN_OF(pos), pos->rule50, 0, en_passant_of(pos), pos->side == WHITE,
                          has_repeated(game), true, &graded->by_distance);
    pthread_mutex_unlock(&root_lock);
    for (int i = 0; i < count && has_outcomes; i++) {
        int coarse = grade_of(&graded->by_outcome, moves[i]);
        int fine = has_distances ? grade_of(&graded->by_distance, moves[i]) : coarse;
        verdicts[i] = (syzygy_verdict){
            coarse * GRADES + fine, outcome_of(fine) == outcome_of(coarse) ? outcome_of(fine) : 0};
    }
    free(graded);
    return has_distances ? SYZYGY_DISTANCES : has_outcomes ? SYZYGY_OUTCOMES : SYZYGY_UNKNOWN;
}
