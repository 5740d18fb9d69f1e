/* Requests to a match that has no engine, and whose log goes nowhere. HTTP itself is the library's.
 */
#include <string.h>

#include "chess/fen.h"
#include "exhibition/reviews.h"
#include "fuzz.h"
#include "web/routes.h"

#define PLAYER_KEY "pppppppppppppppppppppppppppppppp"
#define OPERATOR_KEY "oooooooooooooooooooooooooooooooo"

static void open_match(exhibition *self) {
    self->match.head = chain_empty_head();
    self->folder = (match_folder){.pgn_path = "/dev/null", .bookmark = -1};
    self->findings = json_array();
    json_t *fields = json_pack("{ss si ss ss si sb ss ss ss}", "format", LOG_FORMAT, "version",
                               LOG_VERSION, "event", "E", "player", "P", "games", 3, "fair", true,
                               "color", "white", "time_control", "2/60:30+1", "fen", FEN_START);
    REQUIRE(append_file_open(&self->folder.log, "/dev/null", NULL) == STATUS_OK);
    REQUIRE(exhibition_record(self, NULL, "match", ACTOR_OPERATOR, fields, NULL) == STATUS_OK);
}

static const char *next_field(char **line) {
    const char *field = strsep(line, " ");
    return field ? field : "";
}

/* A line is METHOD PATH AUTHORIZATION ORIGIN BODY. "p" and "o" stand for the keys, "-" for none. */
static void ask(web_site *site, char *line) {
    web_request request = {.method = next_field(&line), .host = "here"};
    request.path = next_field(&line);
    const char *key = next_field(&line);
    const char *origin = next_field(&line);
    request.authorization = *key == 'p'   ? "Bearer " PLAYER_KEY
                            : *key == 'o' ? "Bearer " OPERATOR_KEY
                            : *key == '-' ? NULL
                                          : key;
    request.origin = *origin == '-' ? NULL : origin;
    request.game = "1";
    request.body = line;
    request.body_bytes = line ? strlen(line) : 0;
    const ledger *match = &site->match->match;
    int64_t records = match->head.records;
    web_reply reply = routes_answer(site, &request);
    bool has_changed = match->head.records != records;
    bool has_flag_fallen = has_changed && match->game_count &&
                           ledger_game_at(match, match->boards)->how == FINISH_FLAG;
    REQUIRE(reply.code < 500);
    REQUIRE(!has_changed || has_flag_fallen || reply.kind == BODY_FILE ||
            (reply.code == 200 && (*key == 'p' || *key == 'o')));
    if (reply.kind == BODY_ALLOCATED)
        free((void *)reply.body);
}

void fuzz_web(char *bytes, size_t length) {
    (void)length;
    exhibition *match = calloc(1, sizeof *match);
    REQUIRE(match);
    open_match(match);
    web_site site = {
        .match = match, .access = {{"", PLAYER_KEY, OPERATOR_KEY}, {PLAYER_KEY}}, .url = ""};
    for (char *line; (line = strsep(&bytes, "\n"));)
        ask(&site, line);
    free(site.public_pgn);
    json_decref(match->findings);
    reviews_free(match);
    folder_close(&match->folder);
    ledger_free(&match->match);
    free(match);
}
