#include "matrix/copy.h"

#include "base/arithmetic.h"

#include <string.h>

#ifdef __x86_64__
#include <immintrin.h>
#include <stdatomic.h>
#include <sys/platform/x86.h>

enum { LINE = 64, LOOK_AHEAD = 2048 };

__attribute__((target("avx"))) static void copy_lines(char *to, const char *from, int64_t bytes,
                                                      const char *ahead, bool streaming)
{
    for (int64_t at = 0; at < bytes; at += LINE) {
        _mm_prefetch(ahead + at, _MM_HINT_T1);
        const __m256i low = _mm256_loadu_si256((const __m256i *)(from + at));
        const __m256i high = _mm256_loadu_si256((const __m256i *)(from + at) + 1);
        if (streaming) {
            _mm256_stream_si256((__m256i *)(to + at), low);
            _mm256_stream_si256((__m256i *)(to + at) + 1, high);
        } else {
            _mm256_store_si256((__m256i *)(to + at), low);
            _mm256_store_si256((__m256i *)(to + at) + 1, high);
        }
    }
}

void copy_run(char *to, const char *from, int64_t bytes, const char *next, bool streaming)
{
    if (bytes < 4 * (int64_t)LINE || !CPU_FEATURE_ACTIVE(AVX)) {
        __builtin_prefetch(next);
        memcpy(to, from, (size_t)bytes);
        return;
    }
    const int64_t head = (int64_t)(-(uintptr_t)to % LINE);
    const int64_t body = round_down(bytes - head, LINE);
    const int64_t early = larger(body - LOOK_AHEAD, 0);
    memcpy(to, from, (size_t)head);
    copy_lines(to + head, from + head, early, from + head + LOOK_AHEAD, streaming);
    copy_lines(to + head + early, from + head + early, body - early, next, streaming);
    memcpy(to + head + body, from + head + body, (size_t)(bytes - head - body));
}

void copy_publish(void)
{
    _mm_sfence();
}

#else

void copy_run(char *to, const char *from, int64_t bytes, const char *next, bool streaming)
{
    (void)streaming;
    __builtin_prefetch(next);
    memcpy(to, from, (size_t)bytes);
}

void copy_publish(void)
{
}

#endif
