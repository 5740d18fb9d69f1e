#include "exhibition/thought.h"

#include <string.h>

#include "base/text.h"
#include "base/util.h"
#include "exhibition/fields.h"
#include "search/search.h"

/* With these, a move's record stays within a log line. */
enum { ITERATIONS_MAX = 200, LINE_BYTES = 40 * 6 };

json_t *thought_create(void) {
    return json_pack("{ss s[] s[]}", "source", "search", "iterations", "ranks");
}

/* Reads pairs of a name and a number. The last name may take the rest of the line. */
static json_t *read_pairs(const char *key, char *words) {
    json_t *pairs = json_object();
    for (int64_t number; key; key = text_next_word(&words)) {
        const char *value = NULL;
        if (strcmp(key, "pv") == 0) {
            if (strlen(words) > LINE_BYTES && strchr(words + LINE_BYTES, ' '))
                *strchr(words + LINE_BYTES, ' ') = '\0';
            json_object_set_new(pairs, key, json_from_text(words));
            break;
        }
        if (strcmp(key, "core_nodes") == 0) {
            json_t *cores = json_array();
            while ((value = text_next_word(&words)) && text_to_int(value, &number))
                json_array_append_new(cores, json_integer(number));
            json_object_set_new(pairs, key, cores);
        } else if (strcmp(key, "wdl") == 0) {
            for (int i = 0; i < 3; i++)
                text_next_word(&words);
        } else if (strcmp(key, "lowerbound") == 0 || strcmp(key, "upperbound") == 0) {
            json_object_set_new(pairs, key, json_true());
        } else if (strcmp(key, "score") != 0 && (value = text_next_word(&words))) {
            bool is_number = strcmp(key, "bitstream") != 0 && text_to_int(value, &number);
            json_object_set_new(pairs, key,
                                is_number ? json_integer(number) : json_from_text(value));
        }
    }
    return pairs;
}

static void hear_rank(json_t *thought, char *words) {
    json_t *ranks = json_object_get(thought, "ranks");
    json_t *counters = read_pairs("rank", words);
    size_t rank = (size_t)field_number(counters, "rank");
    if (rank == json_array_size(ranks) && rank < RANKS_MAX)
        json_array_append_new(ranks, counters);
    else
        json_array_set_new(ranks, rank, counters);
}

static void hear_string(json_t *thought, char *text) {
    static const char rank[] = "rank ";
    if (strncmp(text, rank, strlen(rank)) == 0)
        hear_rank(thought, text + strlen(rank));
    else if (strcmp(text, "book move") == 0 || strcmp(text, "table move") == 0)
        json_object_set_new(thought, "source", json_string(*text == 'b' ? "book" : "tables"));
    else
        json_object_set_new(thought, "news", json_from_text(text));
}

void thought_hear(json_t *thought, const uci_reply *reply) {
    char *words = reply->text;
    if (reply->kind == REPLY_STRING) {
        hear_string(thought, words);
        return;
    }
    const char *first = text_next_word(&words);
    json_t *iterations = json_object_get(thought, "iterations");
    json_t *iteration = read_pairs(first, words);
    if (json_object_get(iteration, "pv") && field_number(iteration, "multipv") <= 1) {
        json_object_del(iteration, "multipv");
        json_array_append(iterations, iteration);
    }
    json_decref(iteration);
    if (json_array_size(iterations) > ITERATIONS_MAX)
        json_array_remove(iterations, 0);
}

json_t *thought_all_ranks(const json_t *thought) {
    json_t *ranks = json_object_get(thought, "ranks");
    const json_t *first = json_array_get(ranks, 0);
    return first && (int64_t)json_array_size(ranks) >= field_number(first, "of") ? ranks : NULL;
}

json_t *thought_last_iteration(const json_t *thought) {
    const json_t *iterations = json_object_get(thought, "iterations");
    return json_array_get(iterations, json_array_size(iterations) - 1);
}

/* A failed window has only a bound and a stump of a line, so an exact score is better. */
const json_t *thought_line_for(const json_t *thought, const char *first) {
    const json_t *iterations = json_object_get(thought, "iterations");
    const json_t *bounded = NULL;
    for (size_t i = json_array_size(iterations); i-- > 0;) {
        const json_t *iteration = json_array_get(iterations, i);
        const char *line = field_text(iteration, "pv");
        first = first ? first : line;
        size_t length = strcspn(first, " ");
        if (strcspn(line, " ") != length || strncmp(line, first, length) != 0)
            break;
        if (!json_object_get(iteration, "lowerbound") && !json_object_get(iteration, "upperbound"))
            return iteration;
        bounded = bounded ? bounded : iteration;
    }
    return bounded;
}

int thought_play_line(const json_t *iteration, position *pos, chess_move *moves, int room) {
    int count = 0;
    chess_move move;
    for (const char *rest = field_text(iteration, "pv"); (move = uci_read_move(pos, rest));) {
        if (count < room)
            moves[count++] = move;
        position_advance(pos, move);
        rest += strcspn(rest, " ");
        rest += strspn(rest, " ");
    }
    return count;
}

int thought_iteration_score(const json_t *iteration) {
    if (json_object_get(iteration, "mate"))
        return uci_mate_score(field_number(iteration, "mate"));
    int64_t cp = field_number(iteration, "cp");
    return json_object_get(iteration, "cp") && cp > -SCORE_MATE_MIN && cp < SCORE_MATE_MIN
               ? (int)cp
               : SCORE_NONE;
}

int thought_score(const json_t *thought) {
    return thought_iteration_score(thought_last_iteration(thought));
}
