#include "tune/network/snapshot.h"

#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <zlib.h>

#include "base/safe_file.h"

static const char FIRST_LINE[] = "zaffre-training-checkpoint 1\n";

static uint32_t checksum(const snapshot *state) {
    uLong sum = 0;
    for (int i = 0; i < state->part_count; i++)
        sum = crc32_z(sum, state->parts[i].bytes, state->parts[i].length);
    return (uint32_t)sum;
}

status snapshot_save(const snapshot *state, error_message *error) {
    safe_file file;
    status result = safe_file_open(&file, state->path, error);
    if (result != STATUS_OK)
        return result;
    fprintf(file.stream, "%s%s\n", FIRST_LINE, state->settings);
    for (int i = 0; i < state->part_count; i++)
        fwrite(state->parts[i].bytes, 1, state->parts[i].length, file.stream);
    uint32_t sum = checksum(state);
    fwrite(&sum, sizeof sum, 1, file.stream);
    return safe_file_commit(&file, error);
}

static status read_state(const snapshot *state, FILE *stream, error_message *error) {
    char line[SNAPSHOT_SETTINGS_BYTES + 1];
    if (!fgets(line, sizeof line, stream) || strcmp(line, FIRST_LINE) != 0 ||
        !fgets(line, sizeof line, stream))
        return error_set(error, STATUS_BAD_INPUT, "it is not a training checkpoint of version 1");
    line[strcspn(line, "\n")] = '\0';
    if (strcmp(line, state->settings) != 0)
        return error_set(error, STATUS_BAD_INPUT, "it was made with %.150s, not with %.150s", line,
                         state->settings);
    bool is_whole = true;
    for (int i = 0; i < state->part_count; i++)
        is_whole = is_whole && fread(state->parts[i].bytes, state->parts[i].length, 1, stream) == 1;
    uint32_t sum;
    return is_whole && fread(&sum, sizeof sum, 1, stream) == 1 && sum == checksum(state)
               ? STATUS_OK
               : error_set(error, STATUS_BAD_INPUT, "it is damaged");
}

status snapshot_load(const snapshot *state, error_message *error) {
    FILE *stream = fopen(state->path, "rbe");
    if (!stream)
        return errno == ENOENT ? STATUS_END
                               : error_set(error, STATUS_BAD_INPUT, "cannot read %s: %s",
                                           state->path, strerror(errno));
    status result = read_state(state, stream, error);
    fclose(stream);
    return result == STATUS_OK
               ? result
               : error_prefix(error, result,
                              "cannot go on from %s (remove it to start again): ", state->path);
}
