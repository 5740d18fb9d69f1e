/* The starts of games: from a PGN or EPD file, or made up from a seed. The n-th opening depends on
 * nothing but the options, so a resumed match gets the same ones. */
#pragma once
#include "match/game_record.h"

enum { OPENING_MAX_PLIES = 200, OPENING_RANDOM_PLIES = 8 };

typedef struct {
    const char *path; /* NULL for random openings */
    int plies;        /* a PGN's games are cut here, and random ones are this long; -1 for usual */
    uint64_t seed;
    bool in_order;
    /* Every opening is then played as Chess960, and random ones have random starts. Without it, a
     * file's Chess960 records are left out. */
    bool is_chess960;
    /* Told of each bad record, which is left out. May be NULL. */
    void (*on_skip)(void *context, const error_message *reason);
    void *context;
} opening_options;

typedef struct opening_set opening_set;

/* STATUS_BAD_INPUT if the file cannot be read or has no opening that can be played on from. */
status openings_open(const opening_options *options, opening_set **set, error_message *error);
void openings_close(opening_set *set); /* takes NULL */

/* After this many they repeat. 0 for random openings, which have no end. */
int openings_count(const opening_set *set);

/* The first thing that was mended in reading the file, such as castling rights; may be empty. */
const error_message *openings_note(const opening_set *set);

/* Differs when the openings or their order do. */
uint64_t openings_fingerprint(const opening_set *set);

/* Starts `game` with opening number `index`. Thread-safe. */
void openings_start_game(const opening_set *set, int index, game_record *game);
