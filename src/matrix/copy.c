#include "matrix/copy.h"

#include "base/arithmetic.h"

#include <string.h>

#ifdef __x86_64__
#include <immintrin.h>
#include <sys/platform/x86.h>

enum { WRITE_AHEAD = 1024, DEMOTE_BEHIND = 512 };

typedef uint64_t half_line __attribute__((vector_size(CACHE_LINE / 2)));

/* A device reads slowly from a core's own cache, and streamed lines load the memory bus twice. So
   lines are best pushed to the shared cache. Processors without CLDEMOTE take it for a no-op. */
__attribute__((target("avx2,cldemote"))) static bool copy_lines(char *to, const char *from,
                                                                int64_t bytes, const char *next,
                                                                struct bit_screen screen,
                                                                bool streaming)
{
    const int64_t turning_point = larger(bytes - READ_AHEAD, 0);
    /* Few calls have a lower bound, and testing it would more than double the arithmetic. */
    const bool has_least = screen.reach_least != screen.signs;
    half_line caught = {0};
    for (int64_t at = 0; at < bytes; at += CACHE_LINE) {
        _mm_prefetch(at < turning_point ? from + at + READ_AHEAD : next + at - turning_point,
                     _MM_HINT_T1);
        const __m256i low = _mm256_loadu_si256((const __m256i *)(from + at));
        const __m256i high = _mm256_loadu_si256((const __m256i *)(from + at) + 1);
        if (has_least)
            caught |= BIT_SCREEN_CATCH(screen, (half_line)low & ~screen.signs) |
                      BIT_SCREEN_CATCH(screen, (half_line)high & ~screen.signs);
        else if (screen.signs)
            caught |= BIT_SCREEN_CATCH_LARGE(screen, (half_line)low & ~screen.signs) |
                      BIT_SCREEN_CATCH_LARGE(screen, (half_line)high & ~screen.signs);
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
    return ((caught[0] | caught[1] | caught[2] | caught[3]) & screen.signs) == 0;
}

__attribute__((target("cldemote"))) static void demote_lines(char *lines, int64_t bytes)
{
    for (int64_t at = 0; at < bytes; at += CACHE_LINE)
        _cldemote(lines + at);
}
#endif

static bool copy_bytes(char *to, const char *from, int64_t bytes, const struct bit_screen *screen)
{
    if (bytes == 0)
        return true;
    memcpy(to, from, (size_t)bytes);
    return bit_screen_passes(screen, from, bytes);
}

/* Also prefetches later columns, because a short one ends before the processor's own prefetching
   has started. */
static bool copy_column(const struct columns *columns, int64_t col, const struct bit_screen *screen,
                        bool streaming)
{
    enum { COLUMNS_AHEAD = 8 };
    char *const to = columns->to + col * columns->to_stride;
    const char *const from = columns->from + col * columns->from_stride;
    const int64_t bytes = columns->length;
#ifdef __x86_64__
    if (bytes >= 4 * (int64_t)CACHE_LINE && CPU_FEATURE_ACTIVE(AVX2)) {
        const int64_t head = (int64_t)(-(uintptr_t)to % CACHE_LINE);
        const int64_t tail = head + round_down(bytes - head, CACHE_LINE);
        bool passes = copy_bytes(to, from, head, screen);
        passes &= copy_lines(to + head, from + head, tail - head, from + columns->from_stride,
                             *screen, streaming);
        passes &= copy_bytes(to + tail, from + tail, bytes - tail, screen);
        return passes;
    }
#else
    (void)streaming;
#endif
    __builtin_prefetch(from + COLUMNS_AHEAD * columns->from_stride);
    return copy_bytes(to, from, bytes, screen);
}

bool copy_and_screen(struct columns columns, const struct bit_screen *screen, bool streaming)
{
    if (columns.length == columns.to_stride && columns.length == columns.from_stride) {
        columns.to_stride = columns.from_stride = columns.length *= columns.count;
        columns.count = 1;
    }
    bool passes = true;
    for (int64_t col = 0; col < columns.count; col++)
        passes &= copy_column(&columns, col, screen, streaming);
    return passes;
}

void copy_columns(struct columns columns, bool streaming)
{
    copy_and_screen(columns, &(struct bit_screen){0}, streaming);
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
