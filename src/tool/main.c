/* The shuntblas command. */
#include "base/arithmetic.h"
#include "base/settings.h"
#include "config.h"
#include "device/exclusive.h"
#include "tool/command.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct command *const commands[] = {&info_command,  &run_command,  &serve_command,
                                                 &bench_command, &tune_command, &report_command};

static int print_help(void)
{
    puts("Usage: shuntblas COMMAND [ARGUMENT]...\n"
         "Runs the large BLAS and LAPACK calls of unmodified programs on a GPU.\n\nCommands:");
    for (int i = 0; i < COUNT_OF(commands); i++)
        printf("  %-20s %s\n", commands[i]->name, commands[i]->summary);
    puts("\nVariables:");
    for (enum setting setting = 0; setting < SETTING_COUNT; setting++)
        printf("  %-26s %s\n", setting_descriptions[setting].variable,
               setting_descriptions[setting].accepts);
    puts("\n'shuntblas COMMAND --help' lists a command's options, and 'shuntblas --version' shows "
         "the release.");
    return EXIT_SUCCESS;
}

static int dispatch(int count, char **words)
{
    if (count < 1)
        quit(EXIT_USAGE, "a command is missing; see 'shuntblas --help'");
    if (strcmp(words[0], "--help") == 0 || strcmp(words[0], "-h") == 0)
        return print_help();
    if (strcmp(words[0], "--version") == 0) {
        puts(PACKAGE_STRING);
        return EXIT_SUCCESS;
    }
    for (int i = 0; i < COUNT_OF(commands); i++)
        if (strcmp(words[0], commands[i]->name) == 0)
            return command_run(commands[i], count, words);
    quit(EXIT_USAGE, "'%.80s' is not a command; see 'shuntblas --help'", words[0]);
}

int main(int argc, char **argv)
{
    exclusive_set_rule(EXCLUSIVE_ALWAYS);
    const int status = dispatch(argc - 1, argv + 1);
    if (fflush(stdout) != 0 || ferror(stdout))
        quit(EXIT_FAILURE, "cannot write to standard output");
    return status;
}
