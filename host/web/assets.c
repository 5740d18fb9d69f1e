#include "web/assets.h"

#include <string.h>

#include "base/util.h"

const web_asset *web_asset_find(const char *path) {
    for (const web_asset *asset = web_assets; asset->path; asset++)
        if (strcmp(asset->path, path) == 0)
            return asset;
    return NULL;
}

const char *web_asset_type(const web_asset *asset) {
    static const char *const types[][2] = {{".html", "text/html; charset=utf-8"},
                                           {".css", "text/css; charset=utf-8"},
                                           {".js", "text/javascript; charset=utf-8"},
                                           {".mjs", "text/javascript; charset=utf-8"},
                                           {".svg", "image/svg+xml"}};
    const char *ending = strrchr(asset->path, '.');
    for (int i = 0; i < COUNT_OF(types) && ending; i++)
        if (strcmp(ending, types[i][0]) == 0)
            return types[i][1];
    return "text/plain; charset=utf-8";
}
