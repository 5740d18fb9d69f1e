/* zaffre play: an exhibition match in a terminal. */
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "base/util.h"
#include "chess/pgn_text.h"
#include "cli/command.h"
#include "cli/exhibition_flags.h"
#include "cli/narration.h"
#include "cli/terminal_board.h"
#include "engine/uci_input.h"
#include "exhibition/fields.h"

static const char help[] = "Type a move as you like: e4, Nf3, nf3, g1f3, g1-f3, 0-0, e8=Q. Or:\n"
                           "  draw          offer a draw, or accept one\n"
                           "  claim [MOVE]  claim a draw by repetition or fifty moves\n"
                           "  resign\n"
                           "  undo          take back your last move\n"
                           "  pause         stop the clocks, until resume\n"
                           "  board, moves  show the position, or the game so far\n"
                           "  quit          leave; the same command resumes the match";

typedef struct {
    exhibition *match;
    const ledger *standing;
    uci_input input;
    unsigned drawn_revision;
    bool has_prompted, has_quit;
} console;

static void print_record(void *context, const ledger *match, const json_t *record) {
    console *self = context;
    if (self->has_prompted)
        putchar('\n');
    self->has_prompted = false;
    narrate_record(match, record);
}

static void draw_board(const console *self) {
    const ledger *match = self->standing;
    const ledger_game *game = ledger_game_at(match, match->boards);
    char captions[COLORS][NAME_BYTES + CLOCK_TEXT_BYTES + 2];
    for (int color = WHITE; color < COLORS; color++) {
        char time[CLOCK_TEXT_BYTES] = "";
        if (game_clock_is_used(&match->boards->clocks[color]))
            narrate_clock(exhibition_clock_ms(self->match, match->boards, color), time);
        snprintf(captions[color], sizeof captions[color], "%s  %s",
                 color == game->player_color ? game->player : "Zaffre", time);
    }
    terminal_board_draw(&match->boards->state.pos, match->boards->state.last_move,
                        game->player_color, (const char *[]){captions[WHITE], captions[BLACK]});
}

static void list_moves(const ledger *match) {
    const ledger_game *game = ledger_game_at(match, match->boards);
    for (int ply = 0; ply < game->ply_count; ply++) {
        char number[16] = "";
        if (ply == 0 || ledger_mover(game, ply) == WHITE)
            ledger_move_number(game, ply, number);
        printf("%s%s%c", number, game->plies[ply].san,
               ply % 12 == 11 || ply == game->ply_count - 1 ? '\n' : ' ');
    }
}

/* Takes over `arguments`, which may be NULL. */
static bool act(console *self, actor by, const char *action, json_t *arguments) {
    error_message reason;
    action_outcome outcome = exhibition_act(self->match, by, 0, action, arguments, &reason);
    json_decref(arguments);
    if (outcome != ACTION_DONE) {
        narrate_text(reason.text);
        putchar('\n');
    }
    return outcome == ACTION_DONE;
}

static void act_with_move(console *self, const char *action, const char *move) {
    json_t *arguments =
        json_pack("{si}", "ply", ledger_game_at(self->standing, self->standing->boards)->ply_count);
    move = cli_skip_move_number(move);
    if (*move)
        json_object_set_new(arguments, "move", json_from_text(move));
    act(self, ACTOR_PLAYER, action, arguments);
}

/* At a terminal the player is the operator too, and the log says so. */
static void undo(console *self) {
    bool was_paused = self->standing->boards->is_paused;
    while (act(self, ACTOR_OPERATOR, "takeback", NULL) &&
           ledger_is_engines_turn(self->standing, self->standing->boards))
        continue;
    if (self->standing->boards->is_paused && !was_paused)
        act(self, ACTOR_OPERATOR, "resume", NULL);
}

static void obey(console *self, char *line) {
    enum {
        DRAW,
        RESIGN,
        PAUSE,
        RESUME,
        CLAIM,
        UNDO,
        BOARD,
        MOVES,
        HELP,
        QUESTION,
        QUIT,
        EXIT,
        WORDS
    };
    static const char *const words[WORDS] = {"draw",  "resign", "pause", "resume", "claim", "undo",
                                             "board", "moves",  "help",  "?",      "quit",  "exit"};
    char first[16];
    size_t length = strcspn(line, " \t");
    snprintf(first, sizeof first, "%.*s", (int)length, line);
    int word = text_index_of(first, words, WORDS);
    if (word <= RESUME)
        act(self, word <= RESIGN ? ACTOR_PLAYER : ACTOR_OPERATOR, words[word], NULL);
    else if (word == CLAIM)
        act_with_move(self, "claim", text_trim(line + length));
    else if (word == UNDO)
        undo(self);
    else if (word == BOARD)
        draw_board(self);
    else if (word == MOVES)
        list_moves(self->standing);
    else if (word == HELP || word == QUESTION)
        puts(help);
    else if (word == QUIT || word == EXIT)
        self->has_quit = true;
    else if (*line)
        act_with_move(self, "move", line);
}

/* Input waits for the person's turn, so that a script may give all its moves at once. */
static bool awaits_person(const ledger *match) {
    return !ledger_is_engines_turn(match, match->boards) || match->boards->is_paused;
}

static void prompt(console *self) {
    const ledger *match = self->standing;
    if (match->game_count > 0 && self->drawn_revision != match->boards->revision)
        draw_board(self);
    self->drawn_revision = match->boards->revision;
    if (!self->has_prompted && !ledger_is_finished(match))
        fputs(!ledger_is_playing(match, match->boards)
                  ? "Press Enter for the next game, or type quit: "
              : match->boards->is_paused ? "Paused; type resume: "
                                         : "Your move: ",
              stdout);
    fflush(stdout);
    self->has_prompted = true;
}

static void listen_once(console *self) {
    char *line;
    input_event event = uci_input_next(&self->input, false, &line);
    if (event == INPUT_LINE && !isatty(STDIN_FILENO))
        putchar('\n'); /* as a terminal would have */
    self->has_prompted &= event != INPUT_LINE;
    if (event == INPUT_LINE)
        line = text_trim(pgn_text_skip_space(line));
    if (event == INPUT_ENDED)
        self->has_quit = true;
    else if (event == INPUT_TOO_LONG)
        puts("that line is longer than the limit of 1 MiB");
    else if (event == INPUT_LINE && !*line &&
             !ledger_is_playing(self->standing, self->standing->boards))
        act(self, ACTOR_PLAYER, "start", NULL);
    else if (event == INPUT_LINE)
        obey(self, line);
    if (event != INPUT_NONE_YET)
        return;
    struct pollfd waiting[] = {{exhibition_descriptor(self->match), POLLIN, 0},
                               {STDIN_FILENO, POLLIN, 0}};
    poll(waiting, COUNT_OF(waiting), EXHIBITION_STEP_MS);
}

static void play(console *self, const volatile sig_atomic_t *is_interrupted) {
    const ledger *match = self->standing = exhibition_ledger(self->match);
    puts("Type help for the commands.");
    if (!ledger_is_playing(match, match->boards) && !ledger_is_finished(match))
        self->has_quit = !act(self, ACTOR_PLAYER, "start", NULL);
    while (!self->has_quit && !*is_interrupted) {
        exhibition_step(self->match);
        if (awaits_person(match))
            prompt(self);
        if (ledger_is_finished(match))
            break;
        if (awaits_person(match))
            listen_once(self);
        else
            poll(&(struct pollfd){exhibition_descriptor(self->match), POLLIN, 0}, 1,
                 EXHIBITION_STEP_MS);
    }
}

static int run(int argc, char **argv) {
    static console self = {.input.descriptor = STDIN_FILENO};
    exhibition_flags flags;
    const flag_syntax syntax = {"play [options]",
                                "Plays a match against you in the terminal. It is kept as `serve` "
                                "keeps one, so either command can resume it.",
                                .more_flags = exhibition_flags_start(&flags, 1)};
    int exit_status;
    if (!flags_parse(&syntax, argc, argv, &exit_status))
        return exit_status;
    const volatile sig_atomic_t *is_interrupted;
    error_message error;
    flags.options.has_one_seat = true;
    flags.options.context = &self;
    flags.options.on_record = print_record;
    status result = exhibition_flags_open(&flags, &self.match, &is_interrupted, &error);
    if (result != STATUS_OK)
        return cli_fail(result, &error);
    play(&self, is_interrupted);
    if (self.has_prompted)
        putchar('\n');
    self.has_prompted = false;
    return exhibition_flags_close(&flags, self.match);
}

const cli_command cmd_play = {"play", "play against it in the terminal", run};
