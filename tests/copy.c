/* Transposes matrices with one ?copy for each column, as NumPy does. With the argument
   "threads", the library must start some for that, and otherwise none. */
#include "support/invoke.h"
#include "support/tap.h"

#include <dirent.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

typedef void fortran_copy(const int *n, const void *x, const int *incx, void *y, const int *incy);
typedef void cblas_copy(int n, const void *x, int incx, void *y, int incy);

struct sweep {
    const char *symbol;
    size_t bytes; /* of an element */
    int rows, cols, step;
};

static const struct sweep large = {"dcopy_", 8, 2051, 1500, 1503};

static void copy(const struct sweep *sweep, const void *x, int incx, void *y, int incy)
{
    static _Thread_local const char *symbol;
    static _Thread_local any_function function;
    if (symbol != sweep->symbol)
        function = find_function(symbol = sweep->symbol);
    if (strstr(sweep->symbol, "cblas"))
        ((cblas_copy *)function)(sweep->rows, x, incx, y, incy);
    else
        ((fortran_copy *)function)(&sweep->rows, x, &incx, y, &incy);
}

static size_t in_pages(size_t bytes)
{
    const size_t page = (size_t)getpagesize();
    return (bytes + page - 1) / page * page;
}

/* Fresh memory that ends at a page which may not be touched. */
static char *allocate(size_t bytes)
{
    char *const start = mmap(NULL, in_pages(bytes) + in_pages(1), PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    require(start != MAP_FAILED, "memory");
    mprotect(start + in_pages(bytes), in_pages(1), PROT_NONE);
    return start + in_pages(bytes) - bytes;
}

static void release(char *memory, size_t bytes)
{
    munmap(memory + bytes - in_pages(bytes), in_pages(bytes) + in_pages(1));
}

static size_t strided_bytes(const struct sweep *sweep)
{
    return ((size_t)(sweep->rows - 1) * (size_t)sweep->step + (size_t)sweep->cols) * sweep->bytes;
}

static size_t dense_bytes(const struct sweep *sweep)
{
    return (size_t)sweep->rows * (size_t)sweep->cols * sweep->bytes;
}

/* Random bits, and so also signalling NaNs. The padding between rows stays zero. */
static char *make_matrix(const struct sweep *sweep)
{
    char *const matrix = allocate(strided_bytes(sweep));
    uint32_t state = 1;
    for (size_t row = 0; row < (size_t)sweep->rows; row++)
        for (size_t at = 0; at < (size_t)sweep->cols * sweep->bytes; at += sizeof state) {
            state = state * 1664525 + 1013904223;
            memcpy(matrix + row * (size_t)sweep->step * sweep->bytes + at, &state, sizeof state);
        }
    return matrix;
}

/* Looks at one row of every thread's part. */
static bool column_matches(const struct sweep *sweep, const char *dense, const char *strided)
{
    for (long row = sweep->rows - 1; row >= 0; row -= sweep->rows / 16)
        if (memcmp(dense + (size_t)row * sweep->bytes,
                   strided + (size_t)(row * sweep->step) * sweep->bytes, sweep->bytes) != 0)
            return complain("row %ld was not there when the call returned", row);
    return true;
}

static bool round_trip(const struct sweep *sweep)
{
    char *const matrix = make_matrix(sweep);
    char *const dense = allocate(dense_bytes(sweep));
    char *const back = allocate(strided_bytes(sweep));
    const size_t column = (size_t)sweep->rows * sweep->bytes;
    bool is_right = true;
    for (size_t j = 0; j < (size_t)sweep->cols && is_right; j++) {
        copy(sweep, matrix + j * sweep->bytes, sweep->step, dense + j * column, 1);
        is_right =
            j % 32 != 31 || column_matches(sweep, dense + j * column, matrix + j * sweep->bytes);
    }
    for (size_t j = 0; j < (size_t)sweep->cols && is_right; j++) {
        copy(sweep, dense + j * column, 1, back + j * sweep->bytes, sweep->step);
        is_right =
            j % 32 != 31 || column_matches(sweep, dense + j * column, back + j * sweep->bytes);
    }
    is_right = is_right && memcmp(matrix, back, strided_bytes(sweep)) == 0;
    release(matrix, strided_bytes(sweep));
    release(dense, dense_bytes(sweep));
    release(back, strided_bytes(sweep));
    return is_right;
}

static int thread_count(void)
{
    DIR *const tasks = opendir("/proc/self/task");
    require(tasks != NULL, "/proc");
    int count = 0;
    for (const struct dirent *task; (task = readdir(tasks));)
        count += task->d_name[0] != '.';
    closedir(tasks);
    return count;
}

/* The result must be that of a loop in the BLAS's order. */
static bool odd_calls_are_right(void)
{
    enum { N = 600, STEP = 700 };
    static double memory[2 * N * STEP], expected[2 * N * STEP];
    static const struct {
        int incx, incy, y;
    } calls[] = {{STEP, 1, 1}, {-STEP, 1, N * STEP}, {1, -STEP, N * STEP}, {STEP, 2, N * STEP}};
    const struct sweep sweep = {.symbol = "dcopy_", .rows = N};
    for (int i = 0; i < 2 * N * STEP; i++)
        memory[i] = expected[i] = i;
    for (size_t c = 0; c < sizeof calls / sizeof *calls; c++)
        for (int j = 0; j < 40; j++) {
            const int incx = calls[c].incx, incy = calls[c].incy;
            copy(&sweep, memory + j, incx, memory + calls[c].y + j, incy);
            for (int i = 0; i < N; i++)
                expected[calls[c].y + j + (incy < 0 ? i + 1 - N : i) * incy] =
                    expected[j + (incx < 0 ? i + 1 - N : i) * incx];
        }
    for (int i = 0; i < 2 * N * STEP; i++)
        if (memory[i] != expected[i])
            return complain("element %d differs", i);
    return true;
}

static void *round_trip_on_thread(void *is_right)
{
    *(bool *)is_right = round_trip(&large);
    return NULL;
}

static bool two_callers_are_right(void)
{
    pthread_t thread;
    bool other_is_right = false;
    require(pthread_create(&thread, NULL, round_trip_on_thread, &other_is_right) == 0, "a thread");
    const bool is_right = round_trip(&large);
    pthread_join(thread, NULL);
    return is_right && other_is_right;
}

static bool child_is_right(void)
{
    const pid_t child = fork();
    if (child == 0)
        _exit(!round_trip(&large));
    int status = -1;
    return waitpid(child, &status, 0) == child && status == 0;
}

static sigjmp_buf escape;

/* The system may give the signal to one of the BLAS's threads. */
static void jump(int number)
{
    if (gettid() != getpid()) {
        tgkill(getpid(), getpid(), number);
        return;
    }
    siglongjmp(escape, number);
}

/* A thread that wrote after the jump would fault on the memory, which is then read-only. */
static bool jumps_end_all_writing(void)
{
    char *const matrix = make_matrix(&large);
    char *const dense = allocate(in_pages(dense_bytes(&large)));
    fortran_copy *const function = (fortran_copy *)find_function(large.symbol);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = jump}, NULL);
    for (volatile unsigned round = 0; round < 30; round++) {
        mprotect(dense, dense_bytes(&large), PROT_READ | PROT_WRITE);
        if (!sigsetjmp(escape, 1)) {
            ualarm(1000 + 37 * round, 0);
            for (size_t j = 0;; j = (j + 1) % (size_t)large.cols)
                function(&large.rows, matrix + j * large.bytes, &large.step,
                         dense + j * (size_t)large.rows * large.bytes, &(int){1});
        }
        mprotect(dense, dense_bytes(&large), PROT_READ);
        usleep(200);
    }
    return round_trip(&large);
}

static bool threads_end_when_idle(int threads_before)
{
    for (int turn = 0; turn < 600 && thread_count() > threads_before; turn++)
        usleep(100000);
    return thread_count() <= threads_before;
}

int main(int count, char **words)
{
    const bool expects_threads = count > 1 && strcmp(words[1], "threads") == 0;
    const int threads = thread_count();
    static const struct sweep sweeps[] = {
        {"scopy_", 4, 513, 70, 71},           {"cblas_scopy", 4, 4099, 1100, 1100},
        {"cblas_dcopy", 8, 1024, 1024, 1024}, {"ccopy_", 8, 700, 9, 9},
        {"cblas_ccopy", 8, 900, 40, 5000},    {"zcopy_", 16, 1501, 900, 903},
        {"cblas_zcopy", 16, 20000, 4, 4}};
    for (size_t i = 0; i < sizeof sweeps / sizeof *sweeps; i++)
        tap_result(round_trip(&sweeps[i]), "%s transposes %d x %d", sweeps[i].symbol,
                   sweeps[i].rows, sweeps[i].cols);
    tap_result(round_trip(&large), "dcopy_ transposes a large matrix");
    tap_result(odd_calls_are_right(), "overlapping vectors and other steps");
    tap_result((thread_count() > threads) == expects_threads, "threads are %s",
               expects_threads ? "used" : "not started");
    if (expects_threads) {
        tap_result(threads_end_when_idle(threads), "idle threads end");
        tap_result(round_trip(&large) && thread_count() > threads, "and are started again");
    }
    tap_result(two_callers_are_right(), "two threads at once");
    tap_result(child_is_right(), "a forked child");
    tap_result(jumps_end_all_writing(), "a jump out of a call ends all writing");
    return tap_finish();
}
