/* The files of kernels/ and tuning/, built into the library by embed.sh. */
#ifndef SHUNTBLAS_BASE_EMBEDDED_H
#define SHUNTBLAS_BASE_EMBEDDED_H

struct embedded_file {
    const char *name; /* NULL ends a list */
    const char *text;
};

extern const struct embedded_file embedded_kernels[];
extern const struct embedded_file embedded_profiles[];

const char *embedded_text(const struct embedded_file *list, const char *name);

#endif
