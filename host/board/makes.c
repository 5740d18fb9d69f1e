#include "board/makes.h"

#include <string.h>
#include <strings.h>

#include "base/util.h"

const board_make board_makes[] = {
#include "board_makes.inc"
};
const int board_make_count = COUNT_OF(board_makes);

const board_make *board_make_default(void) {
    return &board_makes[0];
}

const board_make *board_make_of_folder(const char *folder) {
    for (int i = 0; i < board_make_count; i++)
        if (strcasecmp(folder, board_makes[i].folder) == 0)
            return &board_makes[i];
    return NULL;
}

const board_make *board_make_of_product(const char *product) {
    for (int i = 0; i < board_make_count; i++)
        if (strncmp(product, board_makes[i].product, strlen(board_makes[i].product)) == 0)
            return &board_makes[i];
    return NULL;
}

/* Some releases of openFPGALoader hide the top four bits, which JTAG calls the version. */
const board_make *board_make_of_part(const board_make *like, uint32_t idcode) {
    for (int i = 0; i < board_make_count; i++)
        if (strcmp(like->product, board_makes[i].product) == 0 &&
            (idcode ^ board_makes[i].idcode) << 4 == 0)
            return &board_makes[i];
    return NULL;
}
