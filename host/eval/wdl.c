#include "eval/wdl.h"

#include <math.h>

#include "base/util.h"

const wdl_model wdl_shipped = {.even_cp = {139, 72}, .spread_cp = {33, 56}};

int wdl_material(const position *pos) {
    static const int worth[] = {[PAWN] = 1, [KNIGHT] = 3, [BISHOP] = 3, [ROOK] = 5, [QUEEN] = 9};
    int material = 0;
    for (int type = PAWN; type <= QUEEN; type++)
        material += worth[type] * bb_count(pos->by_type[type]);
    return min_int(material, WDL_MATERIAL_MAX);
}

static double at_material(const double ends[2], int material) {
    return ends[0] + (ends[1] - ends[0]) * material / WDL_MATERIAL_MAX;
}

double wdl_win_chance(const wdl_model *model, int score, int material) {
    double lead = score - at_material(model->even_cp, material);
    return 1 / (1 + exp(-lead / at_material(model->spread_cp, material)));
}

wdl_chances wdl_of(int score, const position *pos) {
    if (position_is_dead(pos))
        return (wdl_chances){.draw = 1000};
    int material = wdl_material(pos);
    int win = (int)lround(1000 * wdl_win_chance(&wdl_shipped, score, material));
    int loss = (int)lround(1000 * wdl_win_chance(&wdl_shipped, -score, material));
    return (wdl_chances){win, 1000 - win - loss, loss};
}
