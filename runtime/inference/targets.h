// The instruction sets that the kernels are compiled for, and the choice among them at run time.
#pragma once

// Rows are padded to 8 floats, so wider vectors would only add copies of the AVX2 code.
#define HWY_DISABLED_TARGETS (~(HWY_AVX2 | HWY_SSE4 | HWY_NEON | HWY_EMU128 | HWY_SCALAR))
#include <hwy/detect_targets.h>

// Highway's own dispatch lies in a library whose start-up calibrates a timer, for longer than hint takes to
// start. Its vector operations are all in headers.
#if (HWY_TARGETS & HWY_AVX2) && (HWY_TARGETS & HWY_SSE4)
#define HINT_HAS(feature) __builtin_cpu_supports(feature)
#define HINT_DISPATCH(name)                                               \
  (HINT_HAS("avx2") && HINT_HAS("fma") && HINT_HAS("bmi2") ? N_AVX2::name \
   : HINT_HAS("sse4.2")                                    ? N_SSE4::name \
                                                           : HWY_STATIC_DISPATCH(name))
#else
#define HINT_DISPATCH(name) HWY_STATIC_DISPATCH(name)
#endif
