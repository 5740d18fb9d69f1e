/* Positions as Forsyth-Edwards Notation. */
#pragma once
#include "base/error.h"
#include "chess/position.h"

#define FEN_START "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"

enum { FEN_MAX_BYTES = 100 };

/* Refuses a malformed or impossible position with STATUS_BAD_INPUT and the cause in `message`,
 * leaving `pos` as it was. The move counters may be missing or dashes, and spaces and dashes may be
 * a word processor's. Castling rights or an en passant square that the position contradicts are
 * dropped: then the result is STATUS_OK and `message` holds a note, where otherwise it is empty.
 * `message` may be NULL.
 *
 * A rook's file among the castling rights, as in "HAha", makes the position Chess960. So, with a
 * note, do KQkq where both sides' kings and rooks mirror each other off their ordinary squares. */
status fen_parse(const char *text, position *pos, error_message *message);

/* The same for a caller who knows the game. In Chess960, KQkq mean the outermost rooks. */
status fen_parse_as(const char *text, bool chess960, position *pos, error_message *message);

/* Chess960 rights are written as the rooks' files (Shredder-FEN), which fen_parse reads back. */
void fen_format(const position *pos, char text[FEN_MAX_BYTES]);

/* X-FEN, which PGN uses: KQkq, and a file only for a rook that is not the outermost. */
void fen_format_xfen(const position *pos, char text[FEN_MAX_BYTES]);

/* The position before the first move. */
position fen_start_position(void);
