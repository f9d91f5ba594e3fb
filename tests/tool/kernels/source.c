/* Usage: source PROFILE s|d|c|z
   Prints the build options of a profile's kernels for large calls, and then their source. Unlike
   'shuntblas info --kernel', it needs no device that can run them. */
#include "base/text.h"
#include "opencl/program.h"
#include "profile/profile.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    static const char *const letters[] = {"s", "d", "c", "z", NULL};
    struct profile profile;
    if (argc != 3 || text_find(argv[2], letters) < 0 ||
        !profile_load(argv[1], NULL, &profile, &(struct profile_error){0}))
        return EXIT_FAILURE;
    const enum precision precision = (enum precision)text_find(argv[2], letters);
    const struct kernel_code *const code = &profile_kernel(&profile, precision, CLASS_LARGE)->code;
    char *const options = program_options(code, precision, &(struct traits){0});
    char *const source = program_source(code);
    printf("%s\n%s", options, source);
    free(options);
    free(source);
    return EXIT_SUCCESS;
}
