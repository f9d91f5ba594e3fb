/* Usage: source PROFILE s|d|c|z [COMPUTE_CAPABILITY]
   Prints the build options of a profile's kernels for large calls, and then their source. Unlike
   'shuntblas info --kernel', it needs no device that can run them. */
#include "base/embedded.h"
#include "base/text.h"
#include "device/programs.h"
#include "profile/profile.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv)
{
    static const char *const letters[] = {"s", "d", "c", "z", NULL};
    struct profile profile;
    struct traits traits = {.arithmetic = {{true, true}, {true, true}}};
    if (argc < 3 ||
        (argc > 3 && !text_to_integer(argv[3], 0, 1000, &traits.identity.compute_capability)) ||
        text_find(argv[2], letters) < 0 ||
        !profile_load(argv[1], NULL, &profile, &(struct profile_error){0}))
        return EXIT_FAILURE;
    const enum precision precision = (enum precision)text_find(argv[2], letters);
    const struct kernel_code *const code = &profile_kernel(&profile, precision, CLASS_LARGE)->code;
    struct build_request request = program_request(code, precision, &traits);
    puts(request.options);
    for (char *rest = request.files; *rest;)
        fputs(embedded_text(embedded_kernels, strsep(&rest, " ")), stdout);
    return EXIT_SUCCESS;
}
