#include "web/routes.h"

#include <microhttpd.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"
#include "exhibition/fields.h"
#include "web/assets.h"

#define API "/api/"
#define PGN_TYPE "application/x-chess-pgn; charset=utf-8"

static web_reply allocated(unsigned code, const char *type, const char *text) {
    if (!text)
        return (web_reply){MHD_HTTP_INTERNAL_SERVER_ERROR, "text/plain", .body = ""};
    return (web_reply){code, type, BODY_ALLOCATED, text, .bytes = strlen(text)};
}

static web_reply json_reply(unsigned code, json_t *value) {
    char *text = json_dumps(value, JSON_COMPACT);
    json_decref(value);
    return allocated(code, "application/json", text);
}

web_reply routes_refuse(unsigned code, const char *reason) {
    return json_reply(code, json_pack("{so}", "error", json_from_text(reason)));
}

static int count_boards(const web_site *site) {
    return exhibition_ledger(site->match)->settings.boards;
}

static web_reply describe_match(const web_site *site, viewer who) {
    char link[ACCESS_LINK_BYTES];
    json_t *view = exhibition_view(site->match, who, VIEW_MATCH);
    json_object_set_new(view, "role", json_string(access_role_names[who.role]));
    json_object_set_new(view, "spectator_link",
                        json_from_text(access_link(&site->access, site->url, (viewer){0}, link)));
    if (who.role == ROLE_OPERATOR)
        json_object_set_new(view, "player_link",
                            json_from_text(access_link(&site->access, site->url,
                                                       (viewer){ROLE_PLAYER, who.board}, link)));
    return json_reply(MHD_HTTP_OK, view);
}

static web_reply give_pgn(web_site *site, viewer who) {
    if (who.role != ROLE_SPECTATOR)
        return allocated(MHD_HTTP_OK, PGN_TYPE, exhibition_pgn(site->match, who));
    uint64_t stamp = exhibition_pgn_stamp(site->match);
    if (!site->public_pgn || site->public_pgn_stamp != stamp) {
        free(site->public_pgn);
        site->public_pgn = exhibition_pgn(site->match, who);
        site->public_pgn_stamp = stamp;
    }
    return allocated(MHD_HTTP_OK, PGN_TYPE, site->public_pgn ? strdup(site->public_pgn) : NULL);
}

static web_reply give_log(const web_site *site, viewer who) {
    const char *path = exhibition_offer_log(site->match, who.role);
    return path ? (web_reply){MHD_HTTP_OK, "application/jsonl", BODY_FILE, .body = path}
                : routes_refuse(MHD_HTTP_FORBIDDEN,
                                "the log holds the engine's analysis, so it opens when the game "
                                "ends and its analysis is public");
}

/* 0 if it is missing, or no number. */
static int64_t query_number(const char *text) {
    int64_t number;
    return text && text_to_int(text, &number) ? number : 0;
}

static web_reply give_game(const web_site *site, const web_request *request, viewer who) {
    json_t *view = exhibition_view_game(site->match, who, query_number(request->game));
    return view ? json_reply(MHD_HTTP_OK, view)
                : routes_refuse(MHD_HTTP_NOT_FOUND, "there is no such game");
}

static web_reply give_review(const web_site *site, const web_request *request, viewer who) {
    const char *text = exhibition_review_pgn(site->match, who, query_number(request->game));
    return text ? allocated(MHD_HTTP_OK, PGN_TYPE, text)
                : routes_refuse(MHD_HTTP_NOT_FOUND, "that game has no review yet");
}

static bool names_hall(const web_request *request) {
    return request->board && strcmp(request->board, "all") == 0;
}

static web_reply give(web_site *site, const web_request *request, viewer who) {
    const char *path = request->path;
    if (strcmp(path, API "state") == 0)
        return describe_match(site, who);
    if (strcmp(path, API "events") == 0)
        return (web_reply){MHD_HTTP_OK,
                           "text/event-stream",
                           BODY_STREAM,
                           .who = who,
                           .wants_hall = names_hall(request),
                           .is_once = request->once != NULL};
    if (strcmp(path, API "games") == 0)
        return json_reply(MHD_HTTP_OK, exhibition_view_games(site->match, who));
    if (strcmp(path, API "game") == 0)
        return give_game(site, request, who);
    if (strcmp(path, "/review.pgn") == 0)
        return give_review(site, request, who);
    if (strcmp(path, "/match.pgn") == 0)
        return give_pgn(site, who);
    if (strcmp(path, "/log.jsonl") == 0)
        return give_log(site, who);
    bool is_view =
        strcmp(path, "/") == 0 || strcmp(path, "/play") == 0 || strcmp(path, "/operate") == 0;
    const web_asset *asset = web_asset_find(is_view ? "/index.html" : path);
    if (!asset)
        return routes_refuse(MHD_HTTP_NOT_FOUND, "there is no such page; actions take POST");
    return (web_reply){MHD_HTTP_OK, web_asset_type(asset), BODY_CONSTANT, asset->bytes,
                       .bytes = (uintptr_t)asset->end - (uintptr_t)asset->bytes};
}

/* Browsers name the page that a POST comes from. Scripts need not. */
static bool is_from_another_site(const web_request *request) {
    const char *authority = request->origin ? strstr(request->origin, "://") : NULL;
    return request->origin &&
           (!authority || !request->host || strcasecmp(authority + 3, request->host) != 0);
}

static web_reply act(web_site *site, const web_request *request, viewer who) {
    static const unsigned codes[] = {[ACTION_UNKNOWN] = MHD_HTTP_NOT_FOUND,
                                     [ACTION_INVALID] = MHD_HTTP_BAD_REQUEST,
                                     [ACTION_FORBIDDEN] = MHD_HTTP_FORBIDDEN,
                                     [ACTION_UNTIMELY] = MHD_HTTP_CONFLICT,
                                     [ACTION_NOT_SAVED] = MHD_HTTP_INSUFFICIENT_STORAGE};
    if (is_from_another_site(request))
        return routes_refuse(MHD_HTTP_FORBIDDEN, "another site's page may not act in this match");
    if (who.role == ROLE_SPECTATOR)
        return routes_refuse(MHD_HTTP_UNAUTHORIZED,
                             "that needs the secret of the player's or the operator's link");
    json_error_t flaw;
    json_t *arguments = request->body_bytes == 0 ? json_object()
                                                 : json_loadb(request->body, request->body_bytes,
                                                              JSON_REJECT_DUPLICATES, &flaw);
    error_message reason;
    action_outcome outcome = ACTION_INVALID;
    if (json_is_object(arguments))
        outcome =
            exhibition_act(site->match, who.role == ROLE_PLAYER ? ACTOR_PLAYER : ACTOR_OPERATOR,
                           who.board, request->path + strlen(API), arguments, &reason);
    else
        error_set(&reason, STATUS_BAD_INPUT, "the body is not a JSON object%s%s",
                  arguments ? "" : ": ", arguments ? "" : flaw.text);
    json_decref(arguments);
    return outcome == ACTION_DONE ? describe_match(site, who)
                                  : routes_refuse(codes[outcome], reason.text);
}

web_reply routes_answer(web_site *site, const web_request *request) {
    static const char scheme[] = "Bearer ";
    bool reads = strcmp(request->method, "GET") == 0 || strcmp(request->method, "HEAD") == 0;
    const char *key = reads ? request->query_key : NULL;
    if (request->authorization)
        key = strncasecmp(request->authorization, scheme, strlen(scheme)) == 0
                  ? request->authorization + strlen(scheme)
                  : "";
    viewer who;
    if (request->body_bytes > WEB_BODY_MAX_BYTES)
        return routes_refuse(MHD_HTTP_CONTENT_TOO_LARGE,
                             "the body is over the limit of 4096 bytes");
    if (!access_identify(&site->access, count_boards(site), key, &who))
        return routes_refuse(MHD_HTTP_UNAUTHORIZED, "the link's secret is not one of this match's");
    bool wants_hall = reads && names_hall(request);
    int64_t board = request->board && !wants_hall ? query_number(request->board) : who.board + 1;
    if (board < 1 || board > count_boards(site))
        return routes_refuse(MHD_HTTP_NOT_FOUND, "there is no such board");
    if (who.role == ROLE_PLAYER && (wants_hall || board != who.board + 1))
        return routes_refuse(MHD_HTTP_FORBIDDEN, "a player's link is for one board");
    who.board = (int)board - 1;
    if (reads)
        return give(site, request, who);
    if (strcmp(request->method, "POST") == 0 && strncmp(request->path, API, strlen(API)) == 0)
        return act(site, request, who);
    return routes_refuse(MHD_HTTP_METHOD_NOT_ALLOWED, "pages take GET, and actions take POST");
}
