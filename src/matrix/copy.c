#include "matrix/copy.h"

#include "base/arithmetic.h"

#include <string.h>

#ifdef __x86_64__
#include <immintrin.h>
#include <sys/platform/x86.h>

enum { WRITE_AHEAD = 1024, DEMOTE_BEHIND = 512 };

/* A device reads slowly from a core's own cache, and streamed lines load the memory bus twice. So
   lines are best pushed to the shared cache. Processors without CLDEMOTE take it for a no-op. */
__attribute__((target("avx,cldemote"))) static void
copy_lines(char *to, const char *from, int64_t bytes, const char *next, bool streaming)
{
    const int64_t turning_point = larger(bytes - READ_AHEAD, 0);
    for (int64_t at = 0; at < bytes; at += CACHE_LINE) {
        _mm_prefetch(at < turning_point ? from + at + READ_AHEAD : next + at - turning_point,
                     _MM_HINT_T1);
        const __m256i low = _mm256_loadu_si256((const __m256i *)(from + at));
        const __m256i high = _mm256_loadu_si256((const __m256i *)(from + at) + 1);
        if (streaming) {
            _mm256_stream_si256((__m256i *)(to + at), low);
            _mm256_stream_si256((__m256i *)(to + at) + 1, high);
            continue;
        }
        _mm_prefetch(to + at + WRITE_AHEAD, _MM_HINT_T1);
        _mm256_store_si256((__m256i *)(to + at), low);
        _mm256_store_si256((__m256i *)(to + at) + 1, high);
        _cldemote(to + at - DEMOTE_BEHIND);
    }
}

__attribute__((target("cldemote"))) static void demote_lines(char *lines, int64_t bytes)
{
    for (int64_t at = 0; at < bytes; at += CACHE_LINE)
        _cldemote(lines + at);
}

/* `next` is the following column: a short one ends before the processor has noticed it. */
static bool copy_with_vectors(char *to, const char *from, int64_t bytes, const char *next,
                              bool streaming)
{
    if (bytes < 4 * (int64_t)CACHE_LINE || !CPU_FEATURE_ACTIVE(AVX))
        return false;
    const int64_t head = (int64_t)(-(uintptr_t)to % CACHE_LINE);
    const int64_t body = round_down(bytes - head, CACHE_LINE);
    memcpy(to, from, (size_t)head);
    copy_lines(to + head, from + head, body, next, streaming);
    memcpy(to + head + body, from + head + body, (size_t)(bytes - head - body));
    return true;
}
#endif

void copy_columns(struct columns columns, bool streaming)
{
    enum { COLUMNS_AHEAD = 8 };
    if (columns.length == columns.to_stride && columns.length == columns.from_stride) {
        columns.to_stride = columns.from_stride = columns.length *= columns.count;
        columns.count = 1;
    }
    for (int64_t i = 0; i < columns.count; i++) {
        char *const to = columns.to + i * columns.to_stride;
        const char *const from = columns.from + i * columns.from_stride;
#ifdef __x86_64__
        if (copy_with_vectors(to, from, columns.length, from + columns.from_stride, streaming))
            continue;
#else
        (void)streaming;
#endif
        __builtin_prefetch(from + COLUMNS_AHEAD * columns.from_stride);
        memcpy(to, from, (size_t)columns.length);
    }
}

void copy_let_go(char *memory, int64_t bytes)
{
#ifdef __x86_64__
    demote_lines(memory, bytes);
#else
    (void)memory;
    (void)bytes;
#endif
}

void copy_publish(void)
{
#ifdef __x86_64__
    _mm_sfence();
#endif
}
