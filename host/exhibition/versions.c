#include "exhibition/versions.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "exhibition/chain.h"

enum { SHOWN_DIGITS = 16 };

json_t *versions_describe(const eval_weights *weights) {
    char weights_hash[CHAIN_HASH_DIGITS + 1];
    char program_hash[CHAIN_HASH_DIGITS + 1] = "unknown";
    chain_digest(weights, eval_weights_size(), weights_hash);
    int descriptor = open("/proc/self/exe", O_RDONLY | O_CLOEXEC);
    if (descriptor >= 0) {
        size_t bytes = (size_t)lseek(descriptor, 0, SEEK_END);
        void *program = mmap(NULL, bytes, PROT_READ, MAP_PRIVATE, descriptor, 0);
        if (program != MAP_FAILED) {
            chain_digest(program, bytes, program_hash);
            munmap(program, bytes);
        }
        close(descriptor);
    }
    weights_hash[SHOWN_DIGITS] = program_hash[SHOWN_DIGITS] = '\0';
    return json_pack("{ss ss ss}", "program", "Zaffre " ZAFFRE_VERSION, "executable", program_hash,
                     "weights", weights_hash);
}
