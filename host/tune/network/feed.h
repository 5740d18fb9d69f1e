/* Streams labels to the trainer in a bounded memory. Each epoch takes the blocks in a new order, a
 * round of them at a time, and the families of a round are shuffled. A few blocks are held out. */
#pragma once
#include "tune/label/set.h"

enum { FEED_HELD_OUT = -1 };

typedef struct {
    const uint8_t *bytes;
    uint16_t length, label_count;
} packed_family;

typedef struct {
    int file, block;
} block_name;

typedef struct {
    const label_set *labels;
    uint64_t seed;
    block_name *names; /* the held-out ones first */
    int held_count, block_count;
    int rounds_per_epoch;
    int64_t labels_per_epoch;

    /* The round that was loaded last. */
    label_block *blocks;
    packed_family *families;
    int family_count;
} label_feed;

/* Close it even if this fails. */
status feed_open(label_feed *feed, const label_set *labels, uint64_t seed, error_message *error);
void feed_close(label_feed *feed);

/* What it holds depends only on the labels, the seed and `round`, which counts through the epochs,
 * or is FEED_HELD_OUT. */
status feed_load(label_feed *feed, int round, error_message *error);
