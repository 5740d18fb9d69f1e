/* The life of the root's worker: iterative deepening, aspiration windows and several lines. */
#pragma once
#include "knowledge/kbnk.h"
#include "search/parallel/scouting.h"
#include "search/root/root.h"

/* Leaves its answer in root->result. `*kbnk` is made when it is first needed. */
void deepen(worker *self, root_state *root, scouting_state *scouting, kbnk_table **kbnk);
