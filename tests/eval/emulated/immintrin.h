/* Stands in for the compiler's header, so that the AVX-512 kernels run on any processor: SIMDe
 * does each instruction's work in portable code. */
#pragma once
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>

/* NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp) */
#undef _mm512_madd_epi16 /* SIMDe 0.7.4 gives this name the wrong arguments */
#define _mm512_madd_epi16 simde_mm512_madd_epi16
#define __builtin_cpu_supports(feature) 1
#define target(features) unused
/* NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp) */
