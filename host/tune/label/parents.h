/* The positions whose moves a teacher is asked to score. They are drawn from quick games of the
 * engine against itself, and from the lines that it considered on the way. */
#pragma once
#include "base/error.h"
#include "chess/position.h"

typedef struct parent_source parent_source;

/* `nodes` is for each move. Games depend only on that, the seed and the engine. */
status parent_source_open(uint64_t seed, int64_t nodes, parent_source **source,
                          error_message *error);
void parent_source_close(parent_source *source); /* takes NULL */

/* The position has a legal move, and its counter of reversible plies is zero. */
status parent_source_next(parent_source *source, position *parent, error_message *error);
