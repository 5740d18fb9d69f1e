#include "knowledge/syzygy_file.h"

#include <errno.h>
#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum {
    MEN_MAX = 7,
    FILES_MAX = 4,
    WIN_MAGIC = 0x5D23E871,
    IS_CONSTANT = 0x80,
    CHECKSUM_BYTES = 16
};
#define DISTANCE_MAGIC 0xA50C66D7U

typedef struct {
    FILE *file;
    int men;
    bool has_pawns, both_have_pawns, has_lone_piece;
} table;

/* Past the end it reads as zeros; the length is then found wanting anyway. */
static uint64_t read_number(FILE *file, int bytes) {
    uint64_t number = 0;
    for (int i = 0; i < bytes; i++) {
        int byte = getc(file);
        number |= (uint64_t)(byte == EOF ? 0 : byte) << 8 * i;
    }
    return number;
}

static void read_name(const char *name, table *found) {
    const char *versus = name + strcspn(name, "v");
    const char *end = strrchr(name, '.');
    found->men = (int)(end - name) - 1;
    found->has_pawns = strchr(name, 'P');
    found->both_have_pawns = strchr(versus, 'P') && strchr(name, 'P') < versus;
    for (const char *man = name + 1; man < end; man++)
        found->has_lone_piece |= strchr("QRBN", *man) && man[-1] != *man && man[1] != *man;
}

static uint64_t choose(int from, int count) {
    uint64_t ways = 1;
    for (int i = 1; i <= count; i++)
        ways = ways * (uint64_t)(from - count + i) / (uint64_t)i;
    return from < count ? 0 : ways;
}

/* Like men are placed together, after the leading pawns or the first two or three men. */
static uint64_t count_positions(const table *found, const int men[MEN_MAX], int pawn_file) {
    int placed = found->has_pawns ? 0 : 2 + found->has_lone_piece;
    uint64_t positions = found->has_pawns ? 0 : found->has_lone_piece ? 31332 : 462;
    for (int group = 0; placed < found->men; group++) {
        int alike = 1;
        while (placed + alike < found->men && men[placed + alike] == men[placed])
            alike++;
        if (found->has_pawns && group == 0)
            for (int rank = 0; rank < 6; rank++)
                positions += choose(47 - 2 * (6 * pawn_file + rank), alike - 1);
        else
            positions *= choose((found->both_have_pawns && group == 1 ? 48 : 64) - placed, alike);
        placed += alike;
    }
    return positions;
}

/* Skips one part's description, and returns the bytes of its index, block sizes and blocks. */
static uint64_t measure_part(FILE *file, uint64_t positions) {
    int flags = (int)read_number(file, 1);
    int block_bits = (int)read_number(file, 1) % 32;
    if (flags & IS_CONSTANT)
        return 0;
    int span_bits = (int)read_number(file, 1) % 32;
    uint64_t spare_blocks = read_number(file, 1);
    uint64_t blocks = read_number(file, 4);
    long longest = (long)read_number(file, 1);
    long lengths = longest - (long)read_number(file, 1) + 1;
    fseek(file, lengths > 0 ? 2 * lengths : 0, SEEK_CUR);
    long symbols = (long)read_number(file, 2);
    fseek(file, 3 * symbols + symbols % 2, SEEK_CUR);
    return 6 * (((positions - 1) >> span_bits) + 1) + 2 * (blocks + spare_blocks) +
           (blocks << block_bits);
}

/* Leaves out padding, and a distance table's small maps. */
static uint64_t least_length(const table *found, bool has_wins) {
    int files = found->has_pawns ? FILES_MAX : 1;
    int sides = read_number(found->file, 1) % 2 && has_wins ? 2 : 1;
    int men[FILES_MAX][2][MEN_MAX] = {{{0}}};
    for (int file = 0; file < files; file++) {
        read_number(found->file, 1 + found->both_have_pawns);
        for (int i = 0; i < found->men; i++) {
            int both = (int)read_number(found->file, 1);
            men[file][0][i] = both % 16;
            men[file][1][i] = both / 16;
        }
    }
    fseek(found->file, ftell(found->file) % 2, SEEK_CUR);
    uint64_t length = CHECKSUM_BYTES;
    for (int file = 0; file < files; file++)
        for (int side = 0; side < sides; side++)
            length += measure_part(found->file, count_positions(found, men[file][side], file));
    return length + (uint64_t)ftell(found->file);
}

status syzygy_check_file(const char *folder, const char *name, error_message *error) {
    char path[PATH_MAX];
    table found = {0};
    read_name(name, &found);
    if (found.men < 3 || found.men > MEN_MAX || !strchr(name, 'v'))
        return STATUS_OK; /* Fathom will not look at it */
    snprintf(path, sizeof path, "%s/%s", folder, name);
    found.file = fopen(path, "rbe");
    if (!found.file)
        return error_set(error, STATUS_BAD_INPUT, "cannot read %s: %s", path, strerror(errno));
    struct stat facts;
    bool has_wins = name[strlen(name) - 1] == 'w';
    bool is_whole = fstat(fileno(found.file), &facts) == 0 &&
                    facts.st_size % 64 == CHECKSUM_BYTES &&
                    read_number(found.file, 4) == (has_wins ? WIN_MAGIC : DISTANCE_MAGIC) &&
                    least_length(&found, has_wins) <= (uint64_t)facts.st_size;
    fclose(found.file);
    return is_whole
               ? STATUS_OK
               : error_set(error, STATUS_BAD_INPUT,
                           "the table %s is cut short or damaged: fetch it again, or remove it",
                           path);
}
