#include "knowledge/book_games.h"

#include <string.h>

#include "base/fingerprint.h"
#include "base/random.h"
#include "base/util.h"
#include "knowledge/player_name.h"

/* Two players may well play a shorter game twice. */
enum { UNMISTAKABLE_PLIES = 40 };

static const char *tag_of(const pgn_game *game, const char *name) {
    const char *value = pgn_find_tag(game, name);
    return value ? value : "";
}

static const char *player_of(const pgn_game *game, int color) {
    return tag_of(game, color == WHITE ? "White" : "Black");
}

static uint64_t add_text(uint64_t fingerprint, const char *text) {
    return fingerprint_add(fingerprint, text, strlen(text) + 1);
}

static void *take(book_games *games, key_map *map, size_t record_bytes, uint64_t fingerprint) {
    map->record_bytes = record_bytes;
    void *record = key_map_take(map, rng_next(&(rng){fingerprint}));
    games->is_out_of_memory |= !record;
    return record;
}

bool book_games_is_repeat(book_games *games, const pgn_game *game) {
    static const char *const occasion[] = {"Event", "Site", "Date", "Round"};
    uint64_t fingerprint = add_text(game->start.key, pgn_result_text(game->result));
    for (int ply = 0; ply < game->ply_count; ply++)
        fingerprint =
            fingerprint_add(fingerprint, (const char *)&game->plies[ply].move, sizeof(chess_move));
    for (int color = WHITE; color < COLORS; color++) {
        player_name name = player_name_read(player_of(game, color));
        fingerprint = add_text(fingerprint, name.words[0]);
    }
    for (int i = 0; i < COUNT_OF(occasion) && game->ply_count < UNMISTAKABLE_PLIES; i++)
        fingerprint = add_text(fingerprint, tag_of(game, occasion[i]));
    size_t known = games->seen.count;
    return take(games, &games->seen, sizeof(uint64_t), fingerprint) && games->seen.count == known;
}

static bool same_player(const char *one, const char *other) {
    player_name names[] = {player_name_read(one), player_name_read(other)};
    return player_name_matches(&names[0], &names[1]);
}

bool book_games_has_opponent(book_games *games, const pgn_game *game, int color) {
    if (games->opponent_count == 0)
        return false;
    const char *name = player_of(game, color);
    size_t known = games->spellings.count;
    book_spelling *spelling =
        take(games, &games->spellings, sizeof *spelling, add_text(FINGERPRINT_EMPTY, name));
    if (!spelling)
        return false;
    if (games->spellings.count > known) {
        snprintf(spelling->text, sizeof spelling->text, "%s", name);
        for (int i = 0; i < games->opponent_count; i++)
            spelling->is_opponent |= same_player(games->opponents[i], name);
    }
    spelling->games += spelling->is_opponent;
    return spelling->is_opponent;
}

const char *book_games_missing_opponent(const book_games *games) {
    const book_spelling *spellings = games->spellings.records;
    for (int i = 0; i < games->opponent_count; i++) {
        bool is_met = false;
        for (size_t at = 0; at < games->spellings.count && !is_met; at++)
            is_met =
                spellings[at].is_opponent && same_player(games->opponents[i], spellings[at].text);
        if (!is_met)
            return games->opponents[i];
    }
    return NULL;
}

void book_games_free(book_games *games) {
    key_map_free(&games->seen);
    key_map_free(&games->spellings);
}
