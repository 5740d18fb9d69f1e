/* Who may see what, and when. */
#include "exhibition/fields.h"
#include "exhibition/private.h"

const ledger *exhibition_seen_by(const exhibition *self, viewer_role role) {
    return role == ROLE_SPECTATOR && self->delayed.seconds ? &self->delayed.match : &self->match;
}

/* A line, or even the machine's falling quiet, would give away a move that is held back. */
int exhibition_delay_seconds(const exhibition *self, view_kind kind) {
    int own = kind == VIEW_ANALYSIS ? self->match.analysis_delay_seconds : 0;
    return own == ANALYSIS_HIDDEN || own > self->delayed.seconds ? own : self->delayed.seconds;
}

const ledger_game *exhibition_game_for(const exhibition *self, viewer who, int64_t number) {
    const ledger *match = exhibition_seen_by(self, who.role);
    const ledger_game *game =
        number >= 1 && number <= match->game_count ? &match->games[number - 1] : NULL;
    return game && (who.role != ROLE_PLAYER || game->board == who.board) ? game : NULL;
}

/* A result can be taken back until the next game starts there. So until then, the game's scores are
 * no more public than its analysis was. */
static bool is_open(const ledger *match, const ledger_game *game) {
    int delay = match->analysis_delay_seconds;
    return game->how &&
           (match->boards[game->board].game_number != game->number || delay == 0 ||
            (delay != ANALYSIS_HIDDEN && field_now_ms() - game->ended_ms >= 1000LL * delay));
}

bool exhibition_shows_scores(const exhibition *self, viewer_role role, const ledger_game *game) {
    const ledger_game *live = &self->match.games[game->number - 1];
    return role == ROLE_OPERATOR ||
           (game->how && game->ended_ms == live->ended_ms && is_open(&self->match, live));
}

static int count_closed_games(const ledger *match) {
    int count = 0;
    for (int i = 0; i < match->settings.boards; i++)
        count += match->boards[i].game_number &&
                 !is_open(match, ledger_game_at(match, &match->boards[i]));
    return count;
}

bool exhibition_is_log_open(const exhibition *self) {
    return count_closed_games(&self->match) == 0 && !delay_holds_play(&self->delayed);
}

const char *exhibition_offer_log(exhibition *self, viewer_role role) {
    if (role != ROLE_OPERATOR && !exhibition_is_log_open(self))
        return NULL;
    exhibition_settle(self);
    if (!self->match.is_sealed && !*self->disk_trouble.text)
        exhibition_record(self, NULL, "copy", ACTOR_SERVER, json_object(), NULL);
    return self->folder.log_path;
}

typedef struct {
    const exhibition *self;
    viewer who;
    bool wants_latest; /* only the last game at each chessboard */
} pgn_reader_rights;

static export_detail detail_for(const void *context, const ledger_game *game) {
    const pgn_reader_rights *rights = context;
    const ledger *match = exhibition_seen_by(rights->self, rights->who.role);
    if (!exhibition_game_for(rights->self, rights->who, game->number) ||
        (rights->wants_latest && match->boards[game->board].game_number != game->number))
        return EXPORT_NOTHING;
    return exhibition_shows_scores(rights->self, rights->who.role, game) ? EXPORT_EVALUATIONS
                                                                         : EXPORT_MOVES;
}

char *exhibition_pgn(const exhibition *self, viewer who) {
    pgn_reader_rights rights = {self, who, false};
    return export_pgn_text(exhibition_seen_by(self, who.role),
                           &(export_choice){detail_for, .context = &rights});
}

uint64_t exhibition_pgn_stamp(const exhibition *self) {
    uint64_t records = (uint64_t)(exhibition_seen_by(self, ROLE_SPECTATOR)->head.records +
                                  self->match.head.records);
    return records * (CHESSBOARDS_MAX + 1) + (uint64_t)count_closed_games(&self->match);
}

void exhibition_publish(exhibition *self) {
    const ledger *match = exhibition_seen_by(self, ROLE_SPECTATOR);
    uint64_t stamp = exhibition_pgn_stamp(self);
    if (match->game_count == 0 || stamp == self->live_pgn_stamp)
        return;
    self->live_pgn_stamp = stamp;
    error_message failure;
    pgn_reader_rights rights = {self, {.role = ROLE_SPECTATOR}, true};
    bool fails =
        folder_save_pgn(self->folder.live_path, match,
                        &(export_choice){detail_for, .context = &rights}, &failure) != STATUS_OK;
    if (fails && !self->has_live_pgn_failed)
        exhibition_report_trouble(self, failure.text);
    self->has_live_pgn_failed = fails;
}
