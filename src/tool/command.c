#include "tool/command.h"

#include <getopt.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* getopt_long returns this plus the option's place in the table. */
enum { FIRST_CODE = 256 };

static const struct command_option help_option = {"help", NULL, "show this help"};

__attribute__((format(printf, 1, 0))) static void say(const char *format, va_list arguments)
{
    char line[8192];
    vsnprintf(line, sizeof line, format, arguments);
    text_make_printable(line);
    fflush(stdout);
    fprintf(stderr, "shuntblas: %s\n", line);
}

void complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
}

void quit(int status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
    exit(status);
}

void *allocated(void *memory)
{
    if (!memory)
        quit(EXIT_FAILURE, "out of memory");
    return memory;
}

static void print_option(const struct command_option *option)
{
    char usage[64];
    snprintf(usage, sizeof usage, "--%s %s", option->name, option->value ? option->value : "");
    printf("  %-20s %s\n", usage, option->help);
}

static int print_help(const struct command *command)
{
    printf("Usage: shuntblas %s [OPTION]...%s%s\n%s.\n\n", command->name,
           command->operands ? " " : "", command->operands ? command->operands : "",
           command->summary);
    for (const struct command_option *option = command->options; option->name; option++)
        print_option(option);
    print_option(&help_option);
    return EXIT_SUCCESS;
}

static _Noreturn void refuse(const struct command *command, const char *what, const char *problem)
{
    quit(EXIT_USAGE, "'%s' %s; see 'shuntblas %s --help'", what, problem, command->name);
}

static _Noreturn void refuse_option(const struct command *command, int code, const char *problem)
{
    char option[32];
    snprintf(option, sizeof option, "--%s", command->options[code - FIRST_CODE].name);
    refuse(command, option, problem);
}

int command_run(const struct command *command, int count, char **words)
{
    struct option table[MOST_OPTIONS + 2] = {{help_option.name, no_argument, NULL, 'h'}};
    for (int i = 0; command->options[i].name; i++)
        table[i + 1] = (struct option){command->options[i].name,
                                       command->options[i].value ? required_argument : no_argument,
                                       NULL, FIRST_CODE + i};

    struct invocation invocation = {.command = command};
    const char *const letters = command->wraps_a_command ? "+:h" : ":h";
    for (int code; (code = getopt_long(count, words, letters, table, NULL)) != -1;) {
        if (code == 'h')
            return print_help(command);
        if (code == ':' || (optarg && !*optarg))
            refuse_option(command, code == ':' ? optopt : code, "needs a value");
        if (code == '?' && optopt >= FIRST_CODE)
            refuse_option(command, optopt, "takes no value");
        if (code == '?')
            refuse(command, optopt ? (char[]){'-', (char)optopt, 0} : words[optind - 1],
                   "is not an option");
        invocation.values[code - FIRST_CODE] = optarg ? optarg : "";
    }
    invocation.operands = words + optind;
    invocation.operand_count = count - optind;
    if (invocation.operand_count < command->least_operands)
        refuse(command, command->operands, "is missing");
    if (invocation.operand_count > command->most_operands)
        refuse(command, invocation.operands[command->most_operands], "is one argument too many");
    return command->run(&invocation);
}
