/* What every back end must do. The same tests run on each. */
#pragma once
#include "accel/accel.h"

/* Runs them as a cmocka group on devices opened with `config`; returns how many failed. */
int contract_run(const char *name, const accel_config *config);
