#include "match/uci_commands.h"

#include <inttypes.h>
#include <string.h>

#include "base/clock.h"
#include "chess/fen.h"
#include "chess/notation.h"

char *uci_text_start_position(const position *start, char command[UCI_POSITION_BYTES]) {
    char fen[FEN_MAX_BYTES];
    fen_format(start, fen);
    return strcmp(fen, FEN_START) == 0 ? stpcpy(command, "position startpos")
                                       : stpcpy(stpcpy(command, "position fen "), fen);
}

char *uci_text_add_move(char *end, int ply, chess_move move) {
    char text[MOVE_TEXT_BYTES];
    return stpcpy(stpcpy(end, ply == 0 ? " moves " : " "), notation_uci(move, text));
}

void uci_text_position(const game_record *game, char command[UCI_POSITION_BYTES]) {
    char *end = uci_text_start_position(&game->start, command);
    for (int ply = 0; ply < game->ply_count; ply++)
        end = uci_text_add_move(end, ply, game->moves[ply].move);
    stpcpy(end, "\n");
}

static void add_limit(char command[UCI_GO_BYTES], const char *name, int64_t value) {
    size_t length = strlen(command);
    if (value > 0)
        snprintf(command + length, UCI_GO_BYTES - length, " %s %" PRId64, name, value);
}

void uci_text_go_for(int side, const game_clock *clocks, const player_limits *limits, bool ponders,
                     char command[UCI_GO_BYTES]) {
    const game_clock *own = &clocks[side];
    stpcpy(command, ponders ? "go ponder" : "go");
    for (int color = WHITE; color < COLORS && game_clock_is_used(own); color++) {
        /* Engines expect both clocks, and some read a time of 0 as no limit. */
        const game_clock *clock = game_clock_is_used(&clocks[color]) ? &clocks[color] : own;
        int64_t remaining_ms = clock->remaining_ns / NS_PER_MS;
        add_limit(command, color == WHITE ? "wtime" : "btime", remaining_ms > 0 ? remaining_ms : 1);
        add_limit(command, color == WHITE ? "winc" : "binc",
                  game_clock_increment_ns(clock) / NS_PER_MS);
    }
    add_limit(command, "movestogo", own->moves_to_go);
    add_limit(command, "movetime", limits->movetime_ms);
    add_limit(command, "nodes", limits->nodes);
    add_limit(command, "depth", limits->depth);
    stpcpy(command + strlen(command), "\n");
}

void uci_text_go(const move_request *request, char command[UCI_GO_BYTES]) {
    uci_text_go_for(request->game->state.pos.side, request->clocks, request->limits, false,
                    command);
}
