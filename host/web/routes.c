#include "web/routes.h"

#include <microhttpd.h>
#include <string.h>
#include <strings.h>

#include "exhibition/export.h"
#include "exhibition/fields.h"
#include "web/assets.h"

#define API "/api/"

static web_reply allocated(unsigned code, const char *type, const char *text) {
    if (!text)
        return (web_reply){MHD_HTTP_INTERNAL_SERVER_ERROR, "text/plain", .body = ""};
    return (web_reply){code, type, REPLY_ALLOCATED, text, .bytes = strlen(text)};
}

static web_reply json_reply(unsigned code, json_t *value) {
    char *text = json_dumps(value, JSON_COMPACT);
    json_decref(value);
    return allocated(code, "application/json", text);
}

web_reply routes_refuse(unsigned code, const char *reason) {
    return json_reply(code, json_pack("{so}", "error", field_from_bytes(reason)));
}

static web_reply describe_match(const web_site *site, web_role role) {
    json_t *view = exhibition_view(site->match, VIEW_MATCH);
    json_object_set_new(view, "role", json_string(web_role_names[role]));
    return json_reply(MHD_HTTP_OK, view);
}

static char *write_pgn(const ledger *match, bool shows_all) {
    char *text = NULL;
    size_t bytes = 0;
    FILE *stream = open_memstream(&text, &bytes);
    bool is_written = stream && export_pgn(match, shows_all, stream);
    if (stream && fclose(stream) == 0 && is_written)
        return text;
    free(text);
    return NULL;
}

static web_reply give_pgn(web_site *site, web_role role) {
    static const char type[] = "application/x-chess-pgn; charset=utf-8";
    const ledger *match = exhibition_ledger(site->match);
    if (role == ROLE_OPERATOR)
        return allocated(MHD_HTTP_OK, type, write_pgn(match, true));
    if (!site->public_pgn || site->public_pgn_records != match->head.records) {
        free(site->public_pgn);
        site->public_pgn = write_pgn(match, false);
        site->public_pgn_records = match->head.records;
    }
    return allocated(MHD_HTTP_OK, type, site->public_pgn ? strdup(site->public_pgn) : NULL);
}

static web_reply give_log(const web_site *site, web_role role) {
    if (role != ROLE_OPERATOR && ledger_is_playing(exhibition_ledger(site->match)))
        return routes_refuse(MHD_HTTP_FORBIDDEN,
                             "the log holds the engine's analysis, so it opens when the game ends");
    return (web_reply){MHD_HTTP_OK, "application/jsonl", REPLY_FILE,
                       .body = exhibition_log_path(site->match)};
}

static web_reply give(web_site *site, const char *path, web_role role) {
    if (strcmp(path, API "state") == 0)
        return describe_match(site, role);
    if (strcmp(path, API "events") == 0)
        return (web_reply){MHD_HTTP_OK, "text/event-stream", REPLY_STREAM, .role = role};
    if (strcmp(path, "/match.pgn") == 0)
        return give_pgn(site, role);
    if (strcmp(path, "/log.jsonl") == 0)
        return give_log(site, role);
    bool is_view =
        strcmp(path, "/") == 0 || strcmp(path, "/play") == 0 || strcmp(path, "/operate") == 0;
    const web_asset *asset = web_asset_find(is_view ? "/index.html" : path);
    if (!asset)
        return routes_refuse(MHD_HTTP_NOT_FOUND, "there is no such page; actions take POST");
    return (web_reply){MHD_HTTP_OK, web_asset_type(asset), REPLY_CONSTANT, asset->bytes,
                       .bytes = (uintptr_t)asset->end - (uintptr_t)asset->bytes};
}

/* Browsers name the page that a POST comes from. Scripts need not. */
static bool is_from_another_site(const web_request *request) {
    const char *authority = request->origin ? strstr(request->origin, "://") : NULL;
    return request->origin &&
           (!authority || !request->host || strcasecmp(authority + 3, request->host) != 0);
}

static web_reply act(web_site *site, const web_request *request, web_role role) {
    static const unsigned codes[] = {[ACTION_UNKNOWN] = MHD_HTTP_NOT_FOUND,
                                     [ACTION_INVALID] = MHD_HTTP_BAD_REQUEST,
                                     [ACTION_FORBIDDEN] = MHD_HTTP_FORBIDDEN,
                                     [ACTION_UNTIMELY] = MHD_HTTP_CONFLICT,
                                     [ACTION_NOT_SAVED] = MHD_HTTP_INSUFFICIENT_STORAGE};
    if (is_from_another_site(request))
        return routes_refuse(MHD_HTTP_FORBIDDEN, "another site's page may not act in this match");
    if (role == ROLE_SPECTATOR)
        return routes_refuse(MHD_HTTP_UNAUTHORIZED,
                             "that needs the secret of the player's or the operator's link");
    json_error_t flaw;
    json_t *arguments = request->body_bytes == 0 ? json_object()
                                                 : json_loadb(request->body, request->body_bytes,
                                                              JSON_REJECT_DUPLICATES, &flaw);
    error_message reason;
    action_outcome outcome = ACTION_INVALID;
    if (json_is_object(arguments))
        outcome = exhibition_act(site->match, role == ROLE_PLAYER ? ACTOR_PLAYER : ACTOR_OPERATOR,
                                 request->path + strlen(API), arguments, &reason);
    else
        error_set(&reason, STATUS_BAD_INPUT, "the body is not a JSON object%s%s",
                  arguments ? "" : ": ", arguments ? "" : flaw.text);
    json_decref(arguments);
    return outcome == ACTION_DONE ? describe_match(site, role)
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
    web_role role = access_role(&site->access, key);
    if (request->body_bytes > WEB_BODY_MAX_BYTES)
        return routes_refuse(MHD_HTTP_CONTENT_TOO_LARGE,
                             "the body is over the limit of 4096 bytes");
    if (role == ROLE_IMPOSTOR)
        return routes_refuse(MHD_HTTP_UNAUTHORIZED, "the link's secret is not one of this match's");
    if (reads)
        return give(site, request->path, role);
    if (strcmp(request->method, "POST") == 0 && strncmp(request->path, API, strlen(API)) == 0)
        return act(site, request, role);
    return routes_refuse(MHD_HTTP_METHOD_NOT_ALLOWED, "pages take GET, and actions take POST");
}
