/* A preloaded profiler of wall time, for one thread. Between sampler_start and sampler_stop it
   notes every 2 ms which code the thread is in. Time in the C library or in OpenMP's runtime, such
   as a wait for other threads, counts for the code that called it. */
#include <dlfcn.h>
#include <err.h>
#include <link.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#include <unwind.h>

void sampler_start(void);
void sampler_stop(void);

enum { PERIOD_NANOSECONDS = 2000000, MOST_SAMPLES = 1 << 16, MOST_RANGES = 64 };

struct address_range {
    uintptr_t start, size;
};

struct sample {
    uintptr_t address;
    int periods; /* more than one if the signal was held up, as by a long system call */
};

static struct address_range runtime_code[MOST_RANGES];
static int range_count;
static struct sample samples[MOST_SAMPLES];
static volatile sig_atomic_t sample_count;
static timer_t timer;

static bool is_runtime(const char *path)
{
    static const char *const names[] = {"/libc.so", "/libm.so",   "/libgomp",   "/libiomp",
                                        "/libomp",  "linux-vdso", "/sampler.so"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (strstr(path, names[i]))
            return true;
    return false;
}

static int note_runtime_code(struct dl_phdr_info *object, size_t size, void *unused)
{
    (void)size;
    (void)unused;
    for (int i = 0; i < object->dlpi_phnum && is_runtime(object->dlpi_name); i++) {
        const ElfW(Phdr) *const segment = &object->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD && segment->p_flags & PF_X && range_count < MOST_RANGES)
            runtime_code[range_count++] =
                (struct address_range){object->dlpi_addr + segment->p_vaddr, segment->p_memsz};
    }
    return 0;
}

/* The walk ends at the first other frame, as the assembly kernels of a BLAS cannot be unwound. */
static _Unwind_Reason_Code skip_runtime_frame(struct _Unwind_Context *frame, void *result)
{
    uintptr_t *const address = result;
    *address = _Unwind_GetIP(frame);
    for (int i = 0; i < range_count; i++)
        if (*address - runtime_code[i].start < runtime_code[i].size)
            return _URC_NO_REASON;
    return _URC_END_OF_STACK;
}

static void take_sample(int signal_number, siginfo_t *information, void *context)
{
    (void)signal_number;
    (void)context;
    if (sample_count == MOST_SAMPLES)
        return;
    struct sample *const sample = &samples[sample_count++];
    sample->periods = 1 + information->si_overrun;
    _Unwind_Backtrace(skip_runtime_frame, &sample->address);
}

void sampler_start(void)
{
    dl_iterate_phdr(note_runtime_code, NULL);
    /* The unwinder's first call sets it up, which a signal handler must not do. */
    _Unwind_Backtrace(skip_runtime_frame, &(uintptr_t){0});
    const struct sigaction action = {.sa_sigaction = take_sample,
                                     .sa_flags = SA_SIGINFO | SA_RESTART};
    struct sigevent event = {
        .sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGPROF, ._sigev_un._tid = gettid()};
    const struct itimerspec period = {.it_interval.tv_nsec = PERIOD_NANOSECONDS,
                                      .it_value.tv_nsec = PERIOD_NANOSECONDS};
    if (sigaction(SIGPROF, &action, NULL) != 0 ||
        timer_create(CLOCK_MONOTONIC, &event, &timer) != 0 ||
        timer_settime(timer, 0, &period, NULL) != 0)
        err(EXIT_FAILURE, "cannot start the sampler");
}

/* Prints a line for each sample: its weight, the nearest exported function, and the file. */
void sampler_stop(void)
{
    timer_delete(timer);
    for (int i = 0; i < sample_count; i++) {
        Dl_info place = {0};
        dladdr((const void *)samples[i].address, &place);
        printf("sample %d %s %s\n", samples[i].periods, place.dli_sname ? place.dli_sname : "?",
               place.dli_fname ? place.dli_fname : "?");
    }
    fflush(stdout);
}
