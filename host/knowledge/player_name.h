/* Tells whether two spellings can name one player, as databases and people write names. */
#pragma once
#include <stdbool.h>

enum { NAME_WORDS_MAX = 8, NAME_WORD_BYTES = 32 };

/* Words in lower case, without accents or punctuation. What does not fit is cut off. */
typedef struct {
    int word_count;
    int surname_words; /* those before a comma, or 0 if there is none */
    char words[NAME_WORDS_MAX][NAME_WORD_BYTES];
} player_name;

player_name player_name_read(const char *text);

/* The surnames are the same, and the given names agree as far as both go: so "Polgar,Ju" is
 * "Judit Polgar", and "Tal" is not "Taleb,M". With no comma, the surname may come first or last. */
bool player_name_matches(const player_name *one, const player_name *other);
