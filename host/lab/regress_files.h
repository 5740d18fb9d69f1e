/* A regression run's files: the baseline, and the report for a CI system. */
#pragma once
#include "lab/regress_case.h"

/* Fills in the names and cycles. */
status regress_read_baseline(const char *path, regress_list *baseline, error_message *error);

/* Each replaces its file whole or not at all. */
status regress_save_baseline(const char *path, const regress_list *results, error_message *error);
status regress_save_junit(const char *path, const regress_list *results, error_message *error);
