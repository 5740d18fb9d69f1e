/* Places a design so that it can be routed. nextpnr's own placers know nothing of congestion, and
 * leave the core's slowest path at 22 ns or more.
 *
 * Usage: placer SEED SWEEPS GOAL_PICOSECONDS < design > each object's x and y */
#include "anneal.h"
#include "spread.h"

int main(int argc, char **argv) {
    static design chip;
    static tile_grid grid;
    static wiring wires;
    static timing paths;
    if (argc != 4)
        give_up("usage: placer SEED SWEEPS GOAL_PICOSECONDS < design");
    rng random = {strtoull(argv[1], NULL, 10)};
    design_read(&chip);
    wiring_start(&wires, &chip);
    timing_start(&paths, &chip, strtof(argv[3], NULL) / 1000);
    spread(&chip, &wires, &paths, &random);
    if (!tiles_legalize(&grid, &chip))
        give_up("the design does not fit this part");
    anneal(&chip, &grid, &wires, &paths, &random, (int)strtol(argv[2], NULL, 10));
    for (int i = 0; i < chip.object_count; i++)
        printf("%d %d\n", chip.at[i].x, chip.at[i].y);
    return fflush(stdout) != 0;
}
