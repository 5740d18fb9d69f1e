#include "eval/network/file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "base/bytes.h"
#include "base/embed.h"
#include "base/safe_file.h"

EMBED(shipped_network, SHIPPED_NETWORK);

static const char MAGIC[] = "zaffre-network\n";

enum {
    VERSION_AT = sizeof MAGIC - 1,
    WIDTH_AT = VERSION_AT + 2,
    BITS_AT = WIDTH_AT + 2,
    ZONES_AT = BITS_AT + 1,
    TEACHER_AT = ZONES_AT + 1,
    HEADER_BYTES = TEACHER_AT + NETWORK_TEACHER_BYTES,
    BIAS_BYTES = 4,
    CHECKSUM_BYTES = 4,
};

static size_t first_layer_count(network_shape shape) {
    return (size_t)(network_bias_row(shape) + 1) * (size_t)shape.width;
}

static size_t last_layer_count(network_shape shape) {
    return (size_t)NETWORK_OUTPUTS * COLORS * (size_t)shape.width;
}

size_t network_file_bytes(network_shape shape) {
    return HEADER_BYTES + first_layer_count(shape) * (size_t)(shape.weight_bits / 8) +
           last_layer_count(shape) + (size_t)NETWORK_OUTPUTS * BIAS_BYTES + CHECKSUM_BYTES;
}

static bool has_magic(const uint8_t *bytes, size_t length) {
    return length >= VERSION_AT && memcmp(bytes, MAGIC, VERSION_AT) == 0;
}

static uint32_t checksum(const uint8_t *bytes, size_t length) {
    return (uint32_t)crc32_z(0, bytes, length - CHECKSUM_BYTES);
}

static status check(const uint8_t *bytes, size_t length, network_shape *shape,
                    error_message *error) {
    if (!has_magic(bytes, length))
        return error_set(error, STATUS_BAD_INPUT,
                         "it is not a Zaffre network; `zaffre tune network` makes those");
    if (length < HEADER_BYTES)
        return error_set(error, STATUS_BAD_INPUT, "it is cut short, within its header");
    int version = (int)bytes_get(bytes + VERSION_AT, 2);
    if (version != NETWORK_FILE_VERSION)
        return error_set(error, STATUS_BAD_INPUT, "it has version %d, and this release reads %d",
                         version, NETWORK_FILE_VERSION);
    *shape = (network_shape){(int)bytes_get(bytes + WIDTH_AT, 2), bytes[BITS_AT], bytes[ZONES_AT]};
    if (!network_shape_is_valid(*shape))
        return error_set(error, STATUS_BAD_INPUT,
                         "it is damaged: no network has width %d, %d bits and %d zones",
                         shape->width, shape->weight_bits, shape->zones);
    if (length != network_file_bytes(*shape))
        return error_set(error, STATUS_BAD_INPUT, "it is %s: its shape takes %zu bytes",
                         length < network_file_bytes(*shape) ? "cut short" : "too long",
                         network_file_bytes(*shape));
    if (checksum(bytes, length) != bytes_get(bytes + length - CHECKSUM_BYTES, CHECKSUM_BYTES))
        return error_set(error, STATUS_BAD_INPUT, "it is damaged: its checksum is wrong");
    return STATUS_OK;
}

static const uint8_t *read_weights(const uint8_t *at, int bits, size_t count, int16_t *weights) {
    for (size_t i = 0; i < count && bits == 8; i++)
        weights[i] = (int16_t)((at[i] ^ 0x80) - 0x80);
    for (size_t i = 0; i < count && bits == 16; i++)
        weights[i] = (int16_t)(at[2 * i] | at[2 * i + 1] << 8);
    return at + count * (size_t)(bits / 8);
}

status network_read(const uint8_t *bytes, size_t length, network **loaded, error_message *error) {
    network_shape shape = {0};
    status result = check(bytes, length, &shape, error);
    if (result != STATUS_OK)
        return result;
    network *net = network_create(shape);
    if (!net)
        return error_set(error, STATUS_FAILED, "out of memory for the network");
    memcpy(net->teacher, bytes + TEACHER_AT, NETWORK_TEACHER_BYTES - 1);
    for (char *letter = net->teacher; *letter; letter++)
        if ((unsigned char)*letter < ' ')
            *letter = ' ';
    const uint8_t *at =
        read_weights(bytes + HEADER_BYTES, shape.weight_bits, first_layer_count(shape), net->rows);
    at = read_weights(at, 8, last_layer_count(shape), net->output_weights);
    for (int i = 0; i < NETWORK_OUTPUTS; i++, at += BIAS_BYTES)
        net->output_biases[i] = (int32_t)bytes_get(at, BIAS_BYTES);
    net->checksum = (uint32_t)bytes_get(at, CHECKSUM_BYTES);
    *loaded = net;
    return STATUS_OK;
}

/* Reads at most `room` bytes. */
static status read_file(const char *path, uint8_t *bytes, size_t room, size_t *length,
                        error_message *error) {
    FILE *stream = fopen(path, "rbe");
    *length = stream ? fread(bytes, 1, room, stream) : 0;
    status result = !stream || ferror(stream)
                        ? error_set(error, STATUS_BAD_INPUT, "%s", strerror(errno))
                        : STATUS_OK;
    if (stream)
        fclose(stream);
    return result;
}

status network_load(const char *path, network **loaded, error_message *error) {
    if (!path) {
        status result =
            network_read(shipped_network, EMBEDDED_BYTES(shipped_network), loaded, error);
        return result == STATUS_OK ? result : error_prefix(error, result, "the built-in network: ");
    }
    size_t room = network_file_bytes((network_shape){NETWORK_WIDTH_MAX, 16, NETWORK_ZONES_MAX}) + 1;
    size_t length = 0;
    uint8_t *bytes = calloc(room, 1);
    if (!bytes)
        return error_set(error, STATUS_FAILED, "out of memory for the network");
    status result = read_file(path, bytes, room, &length, error);
    if (result == STATUS_OK)
        result = network_read(bytes, length, loaded, error);
    free(bytes);
    return result == STATUS_OK ? result
                               : error_prefix(error, result, "cannot use the network %s: ", path);
}

status network_check_output(const char *path, error_message *error) {
    uint8_t start[VERSION_AT];
    size_t length = 0;
    if (read_file(path, start, sizeof start, &length, NULL) == STATUS_OK && length > 0 &&
        !has_magic(start, length))
        return error_set(error, STATUS_BAD_INPUT,
                         "%s holds something other than a network; choose another output", path);
    return STATUS_OK;
}

static uint8_t *write_weights(uint8_t *at, int bits, size_t count, const int16_t *weights) {
    for (size_t i = 0; i < count; i++)
        at = bytes_put(at, (uint16_t)weights[i], (size_t)(bits / 8));
    return at;
}

status network_save(const char *path, const network *net, error_message *error) {
    network_shape shape = net->shape;
    size_t length = network_file_bytes(shape);
    uint8_t *bytes = calloc(length, 1);
    if (!bytes)
        return error_set(error, STATUS_FAILED, "out of memory for the network");
    memcpy(bytes, MAGIC, VERSION_AT);
    bytes_put(bytes + VERSION_AT, NETWORK_FILE_VERSION, 2);
    bytes_put(bytes + WIDTH_AT, (uint64_t)shape.width, 2);
    bytes[BITS_AT] = (uint8_t)shape.weight_bits;
    bytes[ZONES_AT] = (uint8_t)shape.zones;
    memcpy(bytes + TEACHER_AT, net->teacher, strlen(net->teacher));
    uint8_t *at =
        write_weights(bytes + HEADER_BYTES, shape.weight_bits, first_layer_count(shape), net->rows);
    at = write_weights(at, 8, last_layer_count(shape), net->output_weights);
    for (int i = 0; i < NETWORK_OUTPUTS; i++)
        at = bytes_put(at, (uint32_t)net->output_biases[i], BIAS_BYTES);
    bytes_put(at, checksum(bytes, length), CHECKSUM_BYTES);

    safe_file file;
    status result = safe_file_open(&file, path, error);
    if (result == STATUS_OK) {
        fwrite(bytes, 1, length, file.stream);
        result = safe_file_commit(&file, error);
    }
    free(bytes);
    return result;
}
