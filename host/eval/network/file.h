/* A network's file. */
#pragma once
#include "base/error.h"
#include "eval/network/network.h"

enum { NETWORK_FILE_VERSION = 1 };

/* A NULL `path` gives the compiled-in network. STATUS_BAD_INPUT says what is wrong with the file.
 */
status network_load(const char *path, network **loaded, error_message *error);
status network_read(const uint8_t *bytes, size_t length, network **loaded, error_message *error);

/* Replaces the file whole or not at all. */
status network_save(const char *path, const network *net, error_message *error);

/* STATUS_BAD_INPUT if saving there would destroy something that is no network. */
status network_check_output(const char *path, error_message *error);

size_t network_file_bytes(network_shape shape);
