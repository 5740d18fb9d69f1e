#include "tune/network/feed.h"

#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "base/util.h"

enum {
    ROUND_BLOCKS = 512,
    HELD_BLOCKS_MAX = 32,
    HELD_ONE_IN = 64,
    FAMILY_BYTES_MIN = 10,
    ROUND_FAMILIES_MAX = ROUND_BLOCKS * (LABEL_BLOCK_BYTES / FAMILY_BYTES_MIN),
};

static void list_blocks(label_feed *feed) {
    int stride = max_int(HELD_ONE_IN, (feed->block_count + HELD_BLOCKS_MAX - 1) / HELD_BLOCKS_MAX);
    feed->held_count = (feed->block_count + stride - 1) / stride;
    block_name *held = feed->names, *trained = feed->names + feed->held_count;
    for (int file = 0, seen = 0; file < feed->labels->file_count; file++) {
        const label_file *one = &feed->labels->files[file];
        for (int block = 0; block < one->block_count; block++) {
            bool is_held = seen++ % stride == 0;
            *(is_held ? held++ : trained++) = (block_name){file, block};
            feed->labels_per_epoch += is_held ? 0 : one->blocks[block].label_count;
        }
    }
    feed->rounds_per_epoch =
        (feed->block_count - feed->held_count + ROUND_BLOCKS - 1) / ROUND_BLOCKS;
}

status feed_open(label_feed *feed, const label_set *labels, uint64_t seed, error_message *error) {
    *feed = (label_feed){.labels = labels, .seed = seed};
    for (int i = 0; i < labels->file_count; i++)
        feed->block_count += labels->files[i].block_count;
    if (feed->block_count < 2)
        return error_set(error, STATUS_BAD_INPUT,
                         "%lld positions are too few to hold some out; `tune label` makes more",
                         (long long)labels->label_count);
    feed->names = calloc((size_t)feed->block_count, sizeof *feed->names);
    feed->blocks = calloc(ROUND_BLOCKS, sizeof *feed->blocks);
    feed->families = calloc(ROUND_FAMILIES_MAX, sizeof *feed->families);
    if (!feed->names || !feed->blocks || !feed->families)
        return error_set(error, STATUS_FAILED, "out of memory for the labels");
    list_blocks(feed);
    return STATUS_OK;
}

void feed_close(label_feed *feed) {
    free(feed->names);
    free(feed->blocks);
    free(feed->families);
}

/* Each family goes to a random place among those so far, and what stood there to the end. */
static status take_block(label_feed *feed, block_name name, label_block *block, rng *random,
                         error_message *error) {
    const label_file *file = &feed->labels->files[name.file];
    status result = label_file_read(file, name.block, block, error);
    for (size_t at = 0, length = 0; result == STATUS_OK && at < block->length; at += length) {
        label_family family;
        length = label_family_unpack(block->bytes + at, block->length - at, &family);
        if (length == 0)
            return error_set(error, STATUS_BAD_INPUT, "%s has an impossible position in block %d",
                             file->path, name.block + 1);
        packed_family *place = &feed->families[rng_below(random, feed->family_count + 1)];
        feed->families[feed->family_count++] = *place;
        *place = (packed_family){block->bytes + at, (uint16_t)length, (uint16_t)family.count};
    }
    return result;
}

static rng generator(const label_feed *feed, int purpose) {
    rng random = {feed->seed};
    random.state = rng_next(&random) + (uint64_t)purpose;
    return (rng){rng_next(&random)};
}

status feed_load(label_feed *feed, int round, error_message *error) {
    block_name *order = calloc((size_t)feed->block_count, sizeof *order);
    if (!order)
        return error_set(error, STATUS_FAILED, "out of memory for the labels");
    int first = 0, end = feed->held_count;
    memcpy(order, feed->names, (size_t)end * sizeof *order);
    if (round != FEED_HELD_OUT) {
        int64_t count = feed->block_count - feed->held_count;
        int part = round % feed->rounds_per_epoch;
        rng by_epoch = generator(feed, -2 - round / feed->rounds_per_epoch);
        for (int i = 0; i < count; i++) {
            block_name *place = &order[rng_below(&by_epoch, i + 1)];
            order[i] = *place;
            *place = feed->names[feed->held_count + i];
        }
        first = (int)(count * part / feed->rounds_per_epoch);
        end = (int)(count * (part + 1) / feed->rounds_per_epoch);
    }
    rng by_round = generator(feed, round);
    status result = STATUS_OK;
    feed->family_count = 0;
    for (int i = first; i < end && result == STATUS_OK; i++)
        result = take_block(feed, order[i], &feed->blocks[i - first], &by_round, error);
    free(order);
    return result;
}
