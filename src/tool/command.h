/* A subcommand. One table drives both its parser and its help. */
#ifndef SHUNTBLAS_TOOL_COMMAND_H
#define SHUNTBLAS_TOOL_COMMAND_H

#include "base/text.h"

enum { MOST_OPTIONS = 12, EXIT_USAGE = 2 };

/* As in the shell. */
enum { EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127 };

struct command_option {
    const char *name;  /* NULL ends a list */
    const char *value; /* what the help calls its value; NULL for a flag */
    const char *help;
};

struct invocation {
    const struct command *command;
    const char *values[MOST_OPTIONS]; /* by place in the table: NULL if absent, "" for a flag */
    int operand_count;
    char **operands;
};

struct command {
    const char *name, *summary;
    const char *operands; /* as the help shows them */
    int least_operands, most_operands;
    bool wraps_a_command; /* so options end at the first operand */
    const struct command_option *options;
    int (*run)(const struct invocation *invocation);
};

extern const struct command bench_command, info_command, report_command, run_command, serve_command,
    tune_command;

/* `words` starts with the subcommand's name. Returns the exit status. */
int command_run(const struct command *command, int count, char **words);

/* One line on standard error. */
void complain(const char *format, ...) PRINTF_LIKE(1);

/* Complains, and ends the process. */
_Noreturn void quit(int status, const char *format, ...) PRINTF_LIKE(2);

/* Passes on what was just allocated, or ends the process if that is NULL. */
void *allocated(void *memory);

#endif
