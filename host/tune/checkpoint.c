/* The file is text: a header, then one line per pair, with the digits that restore a float. */
#include "tune/checkpoint.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/line_reader.h"
#include "base/safe_file.h"
#include "base/text.h"

#define FILE_MAGIC "zaffre-checkpoint"
enum { FILE_VERSION = 1 };

status checkpoint_save(const char *path, const checkpoint *saved, error_message *error) {
    safe_file file;
    status result = safe_file_open(&file, path, error);
    if (result != STATUS_OK) {
        return result;
    }
    const fit_state *fit = &saved->fit;
    fprintf(file.stream,
            FILE_MAGIC " %d\npairs %d\nfingerprint %" PRId64 "\nround %d\nepochs %d\nsteps %" PRId64
                       "\n",
            FILE_VERSION, WEIGHT_PAIRS, (int64_t)saved->fingerprint, saved->round, fit->epochs_done,
            fit->steps);
    for (int pair = 0; pair < WEIGHT_PAIRS; pair++) {
        fprintf(file.stream, "%.9g %.9g %.9g %.9g %.9g %.9g\n", fit->weights[pair][0],
                fit->weights[pair][1], fit->mean[pair][0], fit->mean[pair][1],
                fit->variance[pair][0], fit->variance[pair][1]);
    }
    fprintf(file.stream, "end %d\n", WEIGHT_PAIRS);
    return safe_file_commit(&file, error);
}

static bool read_field(line_reader *reader, const char *name, int64_t *value) {
    char *line = NULL;
    if (line_reader_next(reader, &line, NULL) != STATUS_OK) {
        return false;
    }
    const char *key = text_next_word(&line);
    return key && strcmp(key, name) == 0 && text_to_int(text_trim(line), value);
}

static bool read_pair(char **line, real_pair *pair) {
    for (int stage = 0; stage < 2; stage++) {
        const char *word = text_next_word(line);
        double value = 0;
        if (!word || !text_to_double(word, &value) || !(fabs(value) < 1e30)) {
            return false;
        }
        (*pair)[stage] = (float)value;
    }
    return true;
}

static bool read_state(line_reader *reader, checkpoint *saved) {
    fit_state *fit = &saved->fit;
    int64_t fingerprint = 0;
    int64_t round = 0;
    int64_t epochs = 0;
    if (!read_field(reader, "fingerprint", &fingerprint) || !read_field(reader, "round", &round) ||
        !read_field(reader, "epochs", &epochs) || !read_field(reader, "steps", &fit->steps) ||
        round < 0 || round > INT32_MAX || epochs < 0 || epochs > INT32_MAX || fit->steps < 0) {
        return false;
    }
    saved->fingerprint = (uint64_t)fingerprint;
    saved->round = (int)round;
    fit->epochs_done = (int)epochs;
    for (int pair = 0; pair < WEIGHT_PAIRS; pair++) {
        char *line = NULL;
        if (line_reader_next(reader, &line, NULL) != STATUS_OK ||
            !read_pair(&line, &fit->weights[pair]) || !read_pair(&line, &fit->mean[pair]) ||
            !read_pair(&line, &fit->variance[pair]) || fit->variance[pair][0] < 0 ||
            fit->variance[pair][1] < 0) {
            return false;
        }
    }
    int64_t pairs = 0;
    return read_field(reader, "end", &pairs) && pairs == WEIGHT_PAIRS;
}

/* What is wrong with the file, or NULL. */
static const char *read_checkpoint(line_reader *reader, checkpoint *saved) {
    int64_t version = 0;
    int64_t pairs = 0;
    if (!read_field(reader, FILE_MAGIC, &version)) {
        return "is not a checkpoint";
    }
    if (version > FILE_VERSION) {
        return "is from a newer Zaffre";
    }
    if (read_field(reader, "pairs", &pairs) && pairs != WEIGHT_PAIRS) {
        return "is from a Zaffre with other weights";
    }
    return pairs == WEIGHT_PAIRS && read_state(reader, saved) ? NULL : "is damaged";
}

status checkpoint_load(const char *path, checkpoint *saved, error_message *error) {
    line_reader *reader = NULL;
    status result = line_reader_open(path, &reader, error);
    if (result != STATUS_OK) {
        return result;
    }
    const char *problem = read_checkpoint(reader, saved);
    line_reader_close(reader);
    return problem ? error_set(error, STATUS_BAD_INPUT, "%s %s; remove it to start afresh", path,
                               problem)
                   : STATUS_OK;
}
