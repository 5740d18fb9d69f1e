#include "tune/label/teacher.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/installed.h"
#include "base/util.h"
#include "chess/fen.h"
#include "chess/movegen.h"
#include "chess/notation.h"
#include "engine/uci_client.h"
#include "search/exchange.h"

enum {
    START_SECONDS = 30,
    ANSWER_SECONDS = 600,
    QUIT_MS = 200,
    /* Most moves that give material away lead to positions that are plainly lost. */
    SACRIFICE_ONE_IN = 3,
};

typedef struct {
    position pos;
    int score; /* SCORE_NONE if the line gave no label */
} labelled_position;

struct teacher {
    uci_client *client;
    int depth, lines;
    char name[LABEL_TEACHER_BYTES], lines_setting[sizeof "MultiPV=-2147483648"];
    position parent;
    labelled_position ends[FAMILY_MAX];
};

static status check_settings(const teacher *self, const uci_config *config, int first,
                             error_message *error) {
    for (int i = first; i < config->setting_count; i++)
        if (!uci_client_took(self->client, i))
            return error_set(error, STATUS_BAD_INPUT, "%s has no option for \"%s\"",
                             uci_client_name(self->client), config->settings[i]);
    return STATUS_OK;
}

status teacher_open(const teacher_options *options, teacher **opened, error_message *error) {
    char program[PATH_MAX];
    installed_program(program);
    const char *const ourselves[] = {program, "uci", NULL};
    teacher *self = calloc(1, sizeof *self);
    if (!self)
        return error_set(error, STATUS_FAILED, "out of memory for the teacher");
    self->depth = (int)options->depth;
    self->lines = (int)options->lines;
    snprintf(self->lines_setting, sizeof self->lines_setting, "MultiPV=%d", self->lines);
    uci_config config = {.command = options->command,
                         .argv = options->command ? NULL : ourselves,
                         .settings = {"Hash=1", "OwnBook=false", self->lines_setting},
                         .setting_count = 3,
                         .timeout_ns = START_SECONDS * (int64_t)NS_PER_SECOND};
    int optional = config.setting_count;
    for (int i = 0; i < options->setting_count; i++)
        config.settings[config.setting_count++] = options->settings[i];
    status result = uci_client_open(&config, &self->client, error);
    if (result == STATUS_OK)
        result = check_settings(self, &config, optional, error);
    if (result != STATUS_OK) {
        teacher_close(self);
        return result;
    }
    snprintf(self->name, sizeof self->name, "%.64s at depth %d", uci_client_name(self->client),
             self->depth);
    *opened = self;
    return STATUS_OK;
}

void teacher_close(teacher *self) {
    if (self)
        uci_client_close(self->client, QUIT_MS);
    free(self);
}

const char *teacher_name(const teacher *self) {
    return self->name;
}

void teacher_ask(teacher *self, const position *parent, rng *random) {
    self->parent = *parent;
    char fen[FEN_MAX_BYTES], text[MOVE_TEXT_BYTES];
    char command[FEN_MAX_BYTES + (FAMILY_MAX + 8) * MOVE_TEXT_BYTES];
    fen_format(parent, fen);
    char *end =
        command + sprintf(command, "position fen %s\ngo depth %d searchmoves", fen, self->depth);
    chess_move moves[MOVES_MAX];
    for (int left = movegen_all(parent, moves), asked = 0; left > 0 && asked < self->lines;) {
        int drawn = rng_below(random, left);
        chess_move move = moves[drawn];
        moves[drawn] = moves[--left];
        if (exchange_gains(parent, move, 0) || rng_below(random, SACRIFICE_ONE_IN) == 0 ||
            left + asked == 0) {
            end = stpcpy(stpcpy(end, " "), notation_uci(move, text));
            asked++;
        }
    }
    stpcpy(end, "\n");
    uci_client_send(self->client, command);
}

/* An engine may cut its line short, where its hash table knew the rest. */
static bool has_winning_capture(const position *pos) {
    chess_move moves[MOVES_MAX];
    for (int i = movegen_noisy(pos, moves) - 1; i >= 0; i--)
        if (exchange_gains(pos, moves[i], 1))
            return true;
    return false;
}

/* A line's score belongs to each position on it. The network is asked only about quiet ones, so
 * the label goes to the first from which the line goes on with no capture or check. */
static labelled_position first_quiet_position(const position *parent, const uci_info *info) {
    labelled_position end = {*parent, info->score};
    int plies = 0;
    for (const char *word = info->pv; *word; plies++) {
        chess_move move = uci_read_move(&end.pos, word);
        if (!move)
            break;
        position next;
        position_play(&end.pos, move, &next);
        if (plies > 0 && !end.pos.checkers && !next.checkers && !position_is_noisy(&end.pos, move))
            break;
        end = (labelled_position){next, -end.score};
        word += strcspn(word, " \t");
        word += strspn(word, " \t");
    }
    if (plies == 0 || end.pos.checkers || abs(info->score) > SCORE_EVAL_MAX ||
        has_winning_capture(&end.pos))
        end.score = SCORE_NONE;
    return end;
}

status teacher_answer(teacher *self, label_family *family, error_message *error) {
    for (int i = 0; i < self->lines; i++)
        self->ends[i].score = SCORE_NONE;
    int64_t deadline_ns = clock_now_ns(clock_real()) + ANSWER_SECONDS * (int64_t)NS_PER_SECOND;
    uci_reply reply;
    uci_outcome outcome;
    while ((outcome = uci_client_await(self->client, deadline_ns, &reply)) == UCI_HEARD &&
           reply.kind != REPLY_BEST_MOVE) {
        const uci_info *info = &reply.info;
        if (reply.kind == REPLY_INFO && info->bound == BOUND_EXACT && info->line_number >= 1 &&
            info->line_number <= self->lines)
            self->ends[info->line_number - 1] = first_quiet_position(&self->parent, info);
    }
    if (outcome != UCI_HEARD) {
        uci_client_explain(self->client, outcome, "bestmove", error);
        return error_prefix(error, STATUS_FAILED, "the teacher, %s: ", self->name);
    }
    label_family_start(family, &self->parent);
    for (const labelled_position *end = self->ends; end < self->ends + self->lines; end++)
        if (end->score != SCORE_NONE)
            label_family_add(family, &end->pos, end->score);
    return STATUS_OK;
}
