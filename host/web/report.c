#include "web/report.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/review_json.h"
#include "web/assets.h"

#define PIECES_PATH "/node_modules/cm-chessboard/assets/pieces/standard.svg"

static const char *text_of(const char *path) {
    return (const char *)web_asset_find(path)->bytes;
}

status report_begin(FILE *stream, error_message *error) {
    if (!web_asset_find(PIECES_PATH))
        return error_set(error, STATUS_BAD_INPUT,
                         "this build has no web page, as npm could not fetch cm-chessboard");
    /* From the comment that credits the pieces' authors. */
    const char *pieces = strstr(text_of(PIECES_PATH), "<!--");
    fprintf(stream, "%s<style>\n%s</style>\n<div id=\"pieces\" aria-hidden=\"true\">%s</div>\n",
            text_of("/report.html"), text_of("/report.css"), pieces);
    return STATUS_OK;
}

status report_add_game(FILE *stream, const game_review *review, error_message *error) {
    char *text = NULL;
    size_t length = 0;
    FILE *draft = open_memstream(&text, &length);
    if (draft) {
        json_writer json = json_begin(draft);
        review_json_game(&json, review);
        json_end(&json);
    }
    if (!draft || fclose(draft) != 0) {
        free(text);
        return error_set(error, STATUS_FAILED, "out of memory for the page");
    }
    fputs("<script type=\"application/json\">", stream);
    for (const char *at = text; *at; at++) {
        if (*at == '<') /* so that no name or comment can end the element */
            fputs("\\u003c", stream);
        else
            fputc(*at, stream);
    }
    fputs("</script>\n", stream);
    free(text);
    return STATUS_OK;
}

void report_end(FILE *stream) {
    fprintf(stream, "<script type=\"module\">\n%s</script>\n", text_of("/report.js"));
}
