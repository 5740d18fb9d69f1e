#include "eval/network/kernels.h"

#include <string.h>

#if defined(__x86_64__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

static void update_plain(const network *net, const int16_t *from, const network_changes *changes,
                         int16_t *to) {
    int width = net->shape.width;
    memmove(to, from, (size_t)width * sizeof *to);
    for (int k = 0; k < changes->added_count; k++) {
        const int16_t *row = network_row(net, changes->added[k]);
        for (int i = 0; i < width; i++)
            to[i] = (int16_t)(to[i] + row[i]);
    }
    for (int k = 0; k < changes->removed_count; k++) {
        const int16_t *row = network_row(net, changes->removed[k]);
        for (int i = 0; i < width; i++)
            to[i] = (int16_t)(to[i] - row[i]);
    }
}

/* A clipped sum times an output weight fits 16 bits, which is what makes the vector forms quick. */
static int32_t weigh_plain(const network *net, int output, const int16_t *mover,
                           const int16_t *other) {
    int width = net->shape.width, one = network_one(net->shape);
    const int16_t *weights = network_output_row(net, output);
    uint32_t total = 0;
    for (int i = 0; i < width; i++) {
        int16_t own = (int16_t)clamp_int(mover[i], 0, one);
        int16_t theirs = (int16_t)clamp_int(other[i], 0, one);
        total += (uint32_t)((int16_t)(own * weights[i]) * own +
                            (int16_t)(theirs * weights[width + i]) * theirs);
    }
    return (int32_t)total;
}

/* Defines NAME for vectors of BYTES. A quiet move and a capture each have a loop of their own,
 * with the rows in registers. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define DEFINE_UPDATE(NAME, TARGET, BYTES)                                                         \
    TARGET ALWAYS_INLINE void NAME##_by(const network *net, const int16_t *from,                   \
                                        const network_changes *changes, int added, int removed,    \
                                        int16_t *to) {                                             \
        typedef uint16_t lanes __attribute__((vector_size(BYTES), aligned(2)));                    \
        const lanes *rows[2 * SQUARES];                                                            \
        for (int k = 0; k < added; k++)                                                            \
            rows[k] = (const lanes *)network_row(net, changes->added[k]);                          \
        for (int k = 0; k < removed; k++)                                                          \
            rows[added + k] = (const lanes *)network_row(net, changes->removed[k]);                \
        for (int i = 0, count = net->shape.width / (BYTES / 2); i < count; i++) {                  \
            lanes sum = ((const lanes *)from)[i];                                                  \
            _Pragma("GCC unroll 2") for (int k = 0; k < added; k++) sum += rows[k][i];             \
            _Pragma("GCC unroll 2") for (int k = 0; k < removed; k++) sum -= rows[added + k][i];   \
            ((lanes *)to)[i] = sum;                                                                \
        }                                                                                          \
    }                                                                                              \
    TARGET static void NAME(const network *net, const int16_t *from,                               \
                            const network_changes *changes, int16_t *to) {                         \
        if (changes->added_count == 1 && changes->removed_count == 1)                              \
            NAME##_by(net, from, changes, 1, 1, to);                                               \
        else if (changes->added_count == 1 && changes->removed_count == 2)                         \
            NAME##_by(net, from, changes, 1, 2, to);                                               \
        else                                                                                       \
            NAME##_by(net, from, changes, changes->added_count, changes->removed_count, to);       \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

#if defined(__x86_64__)
#define AVX2 __attribute__((target("avx2")))
#define AVX512 __attribute__((target("avx512f,avx512bw")))

DEFINE_UPDATE(update_avx2, AVX2, 32)
DEFINE_UPDATE(update_avx512, AVX512, 64)

AVX2 ALWAYS_INLINE __m256i products_avx2(const int16_t *sums, const int16_t *weights, __m256i one) {
    __m256i on = _mm256_loadu_si256((const void *)sums);
    on = _mm256_min_epi16(_mm256_max_epi16(on, _mm256_setzero_si256()), one);
    return _mm256_madd_epi16(_mm256_mullo_epi16(on, _mm256_loadu_si256((const void *)weights)), on);
}

AVX2 ALWAYS_INLINE int32_t add_lanes_avx2(__m256i total) {
    __m128i half = _mm_add_epi32(_mm256_castsi256_si128(total), _mm256_extracti128_si256(total, 1));
    half = _mm_add_epi32(half, _mm_srli_si128(half, 8));
    return _mm_cvtsi128_si32(_mm_add_epi32(half, _mm_srli_si128(half, 4)));
}

AVX2 static int32_t weigh_avx2(const network *net, int output, const int16_t *mover,
                               const int16_t *other) {
    int width = net->shape.width;
    const int16_t *weights = network_output_row(net, output);
    __m256i one = _mm256_set1_epi16((int16_t)network_one(net->shape));
    __m256i total = _mm256_setzero_si256();
    for (int i = 0; i < width; i += 16)
        total = _mm256_add_epi32(
            total, _mm256_add_epi32(products_avx2(mover + i, weights + i, one),
                                    products_avx2(other + i, weights + width + i, one)));
    return add_lanes_avx2(total);
}

AVX512 ALWAYS_INLINE __m512i products_avx512(const int16_t *sums, const int16_t *weights,
                                             __m512i one) {
    __m512i on = _mm512_loadu_si512(sums);
    on = _mm512_min_epi16(_mm512_max_epi16(on, _mm512_setzero_si512()), one);
    return _mm512_madd_epi16(_mm512_mullo_epi16(on, _mm512_loadu_si512(weights)), on);
}

AVX512 static int32_t weigh_avx512(const network *net, int output, const int16_t *mover,
                                   const int16_t *other) {
    int width = net->shape.width;
    const int16_t *weights = network_output_row(net, output);
    __m512i one = _mm512_set1_epi16((int16_t)network_one(net->shape));
    __m512i total = _mm512_setzero_si512();
    for (int i = 0; i < width; i += 32)
        total = _mm512_add_epi32(
            total, _mm512_add_epi32(products_avx512(mover + i, weights + i, one),
                                    products_avx512(other + i, weights + width + i, one)));
    return add_lanes_avx2(
        _mm256_add_epi32(_mm512_castsi512_si256(total), _mm512_extracti64x4_epi64(total, 1)));
}

static int list_vector_kernels(const network_kernels **found) {
    static const network_kernels avx512 = {"AVX-512", update_avx512, weigh_avx512};
    static const network_kernels avx2 = {"AVX2", update_avx2, weigh_avx2};
    int count = 0;
    if (__builtin_cpu_supports("avx512bw"))
        found[count++] = &avx512;
    if (__builtin_cpu_supports("avx2"))
        found[count++] = &avx2;
    return count;
}

#elif defined(__aarch64__)
DEFINE_UPDATE(update_neon, , 16)

ALWAYS_INLINE int32x4_t products_neon(const int16_t *sums, const int16_t *weights, int16x8_t one) {
    int16x8_t on = vminq_s16(vmaxq_s16(vld1q_s16(sums), vdupq_n_s16(0)), one);
    int16x8_t weighed = vmulq_s16(on, vld1q_s16(weights));
    return vmlal_high_s16(vmull_s16(vget_low_s16(weighed), vget_low_s16(on)), weighed, on);
}

static int32_t weigh_neon(const network *net, int output, const int16_t *mover,
                          const int16_t *other) {
    int width = net->shape.width;
    const int16_t *weights = network_output_row(net, output);
    int16x8_t one = vdupq_n_s16((int16_t)network_one(net->shape));
    uint32x4_t total = vdupq_n_u32(0);
    for (int i = 0; i < width; i += 8)
        total = vaddq_u32(total, vreinterpretq_u32_s32(vaddq_s32(
                                     products_neon(mover + i, weights + i, one),
                                     products_neon(other + i, weights + width + i, one))));
    return (int32_t)vaddvq_u32(total);
}

static int list_vector_kernels(const network_kernels **found) {
    static const network_kernels neon = {"NEON", update_neon, weigh_neon};
    found[0] = &neon;
    return 1;
}

#else
static int list_vector_kernels(const network_kernels **found) {
    (void)found;
    return 0;
}
#endif

int network_kernels_list(const network_kernels *found[NETWORK_KERNELS_MAX]) {
    static const network_kernels plain = {"plain C", update_plain, weigh_plain};
    int count = list_vector_kernels(found);
    found[count] = &plain;
    return count + 1;
}

const network_kernels *network_kernels_best(void) {
    const network_kernels *found[NETWORK_KERNELS_MAX];
    network_kernels_list(found);
    return found[0];
}
