/* Each caller must keep the BLAS that it would have had. This program links to none, and loads
   mock ones. With an argument, it also runs the scenarios that need a device. */
#include "mock/blas.h"
#include "support/counters.h"
#include "support/oracle.h"
#include "support/tap.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const spelling spellings[] = {{0},
                                     {NULL, "64_", true},
                                     {NULL, "_64", true},
                                     {"scipy_", NULL, false},
                                     {"scipy_", "64_", true}};
enum { SPELLING_COUNT = sizeof spellings / sizeof *spellings };
static const spelling plain = {0}, plain_wide = {.wide = true};

static void *load(const char *name, int scope)
{
    void *handle = dlopen(name, RTLD_NOW | scope);
    require(handle != NULL, name);
    return handle;
}

static const mock_record *record_of(void *handle)
{
    return ((const mock_record *(*)(void))dlsym(handle, "mock_blas_record"))();
}

/* A null caller is this program. */
static void call_from(void *caller, const char *symbol, const blas_arguments *arguments)
{
    if (caller)
        ((__typeof__(&mock_caller_call))dlsym(caller, "mock_caller_call"))(find_function(symbol),
                                                                           arguments);
    else
        invoke(find_function(symbol), arguments);
}

static bool arrived_untouched(const blas_problem *problem, const blas_arguments *sent,
                              const mock_record *heard)
{
    for (int i = 0; i < sent->word_count; i++) {
        const bool is_narrow = problem->test.via != VIA_FORTRAN &&
                               (sent->roles[i] == 'f' ||
                                (!problem->test.spelling.wide && strchr("dl", sent->roles[i])));
        if (memcmp(&sent->words[i], &heard->words[i], is_narrow ? 4 : 8) != 0)
            return complain("%s: argument %d was changed", heard->symbol, i);
    }
    for (int i = 0; i < sent->real_count; i++) {
        float single;
        memcpy(&single, &heard->reals[i], sizeof single);
        if ((sent->is_single ? single : heard->reals[i]) != sent->reals[i])
            return complain("%s: scalar %d was changed", heard->symbol, i);
    }
    return true;
}

/* The call must reach the provider, once. With no provider, the device must get it right. */
static bool goes_to(void *provider, void *caller, const blas_case *test, int64_t extra_rows)
{
    char symbol[SYMBOL_SIZE];
    blas_arguments arguments;
    blas_problem problem = problem_make(test);
    problem_seal(&problem);
    problem.test.m += extra_rows;
    arguments_of(&problem, &arguments);
    symbol_of(test, symbol);
    const mock_record *record = record_of(provider ? provider : caller);
    const int calls = record->calls;
    const call_counts before = provider ? (call_counts){0} : count_calls();
    call_from(caller, symbol, &arguments);
    const bool right = provider
                           ? record->calls == calls + 1 && strcmp(record->symbol, symbol) == 0 &&
                                 arrived_untouched(&problem, &arguments, record)
                           : oracle_check(&problem) && device_ran_since(before);
    problem_free(&problem);
    return right || complain("%s went astray", symbol);
}

static bool spelling_goes_to(void *provider, void *caller, spelling spelt)
{
    for (int i = 0; i < ROUTINE_COUNT; i++) {
        blas_case test = awkward_case(all_routines[i]);
        test.m = 3;
        test.n = 5;
        test.spelling = spelt;
        for (test.via = 0; test.via < INTERFACE_COUNT; test.via++)
            if (!goes_to(provider, caller, &test, 0))
                return false;
    }
    return true;
}

static bool all_go_to(void *provider, void *caller)
{
    for (int i = 0; i < SPELLING_COUNT; i++)
        if (!spelling_goes_to(provider, caller, spellings[i]))
            return false;
    return true;
}

static bool keeps_its_own(void *caller)
{
    return all_go_to(caller, caller);
}

static bool local_blas(void)
{
    return keeps_its_own(load("caller_first.so", RTLD_LOCAL));
}

static bool local_blas_while_counting(void)
{
    const call_counts before = count_calls();
    const uint64_t calls = (uint64_t)SPELLING_COUNT * ROUTINE_COUNT * INTERFACE_COUNT;
    return local_blas() && calls_since(before, (call_counts){.cpu = calls});
}

static bool several_libraries(void)
{
    void *first = load("caller_first.so", RTLD_LOCAL), *wide = load("caller_wide.so", RTLD_LOCAL);
    void *second = load("caller_second.so", RTLD_LOCAL);
    return keeps_its_own(second) && keeps_its_own(first) &&
           spelling_goes_to(wide, wide, plain_wide) && keeps_its_own(second);
}

static bool global_before_caller(void)
{
    void *global = load("libmock_second.so", RTLD_GLOBAL);
    return all_go_to(global, load("caller_first.so", RTLD_LOCAL));
}

static bool global_after_caller(void)
{
    void *caller = load("caller_first.so", RTLD_LOCAL);
    load("libmock_second.so", RTLD_GLOBAL);
    return keeps_its_own(caller);
}

static bool caller_is_provider(void)
{
    load("libmock_first.so", RTLD_LOCAL);
    return keeps_its_own(load("caller_own.so", RTLD_LOCAL));
}

static bool hidden_caller(void)
{
    return all_go_to(load("libmock_first.so", RTLD_LOCAL), NULL);
}

static bool caller_replaced(void)
{
    void *first = load("caller_first.so", RTLD_LOCAL);
    return keeps_its_own(first) && dlclose(first) == 0 &&
           keeps_its_own(load("caller_second.so", RTLD_LOCAL));
}

static bool provider_closed(void)
{
    void *provider = load("libmock_first.so", RTLD_LOCAL);
    return all_go_to(provider, NULL) && dlclose(provider) == 0 &&
           !dlopen("libmock_first.so", RTLD_NOW | RTLD_NOLOAD) &&
           all_go_to(load("libmock_second.so", RTLD_LOCAL), NULL);
}

static void *choose_cpu_blas(const char *name)
{
    setenv("SHUNTBLAS_CPU_BLAS", name, 1);
    return load(name, RTLD_LOCAL);
}

static bool chosen_blas(void)
{
    void *chosen = choose_cpu_blas("libmock_second.so");
    return all_go_to(chosen, load("caller_first.so", RTLD_LOCAL));
}

static bool chosen_blas_lacks_spelling(void)
{
    void *chosen = choose_cpu_blas("libmock_plain.so");
    void *caller = load("caller_first.so", RTLD_LOCAL);
    for (int i = 1; i < SPELLING_COUNT; i++)
        if (!spelling_goes_to(caller, caller, spellings[i]))
            return false;
    return spelling_goes_to(chosen, caller, plain);
}

static bool chosen_blas_has_other_width(void)
{
    void *chosen = choose_cpu_blas("libmock_wide.so");
    void *narrow = load("caller_first.so", RTLD_LOCAL), *wide = load("caller_wide.so", RTLD_LOCAL);
    return spelling_goes_to(narrow, narrow, plain) && spelling_goes_to(chosen, wide, plain_wide);
}

/* The low half of m looks valid, but the whole of it exceeds the leading dimension. */
static bool wide_integers_are_read_whole(void)
{
    set_mode(SHUNTBLAS_MODE_GPU);
    void *caller = load("caller_wide.so", RTLD_LOCAL);
    for (int i = 0; i < SPELLING_COUNT; i++) {
        blas_case test = awkward_case("dgemm");
        test.spelling = i == 0 ? plain_wide : spellings[i];
        for (test.via = 0; test.spelling.wide && test.via < INTERFACE_COUNT; test.via += 2)
            if (!goes_to(caller, caller, &test, INT64_C(1) << 32))
                return false;
    }
    return true;
}

static bool every_spelling_on_device(void)
{
    set_mode(SHUNTBLAS_MODE_GPU);
    return all_go_to(NULL, load("caller_first.so", RTLD_LOCAL)) &&
           spelling_goes_to(NULL, load("caller_wide.so", RTLD_LOCAL), plain_wide) &&
           spelling_goes_to(NULL, load("caller_own.so", RTLD_LOCAL), plain);
}

/* Bindings last as long as the process, so each scenario gets one of its own. */
static void in_child(bool (*scenario)(void), const char *description)
{
    const pid_t child = fork();
    if (child == 0)
        exit(scenario() ? EXIT_SUCCESS : EXIT_FAILURE);
    int status = 0;
    tap_result(waitpid(child, &status, 0) == child && status == 0, "%s", description);
}

int main(int argc, char **argv)
{
    (void)argv;
    in_child(local_blas, "every symbol reaches its namesake in an RTLD_LOCAL BLAS, untouched");
    in_child(local_blas_while_counting, "likewise while calls are counted");
    in_child(several_libraries, "three BLAS libraries each keep their caller");
    in_child(global_before_caller, "a global BLAS loaded before the caller wins");
    in_child(global_after_caller, "a global BLAS loaded after the caller does not");
    in_child(caller_is_provider, "a caller that provides its own BLAS keeps it");
    in_child(hidden_caller, "a hidden caller gets the BLAS that is loaded");
    in_child(caller_replaced, "a caller loaded after another was closed gets its own BLAS");
    in_child(provider_closed, "a BLAS that is closed is unloaded and forgotten");
    in_child(chosen_blas, "SHUNTBLAS_CPU_BLAS replaces the caller's BLAS");
    in_child(chosen_blas_lacks_spelling, "but not for spellings that it lacks");
    in_child(chosen_blas_has_other_width, "nor for callers with another integer width");
    in_child(wide_integers_are_read_whole, "64-bit integers are judged and forwarded whole");
    if (argc > 1)
        in_child(every_spelling_on_device, "every spelling and width reaches the device");
    return tap_finish();
}
