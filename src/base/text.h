/* Reading and making short strings, whatever the program's locale. */
#ifndef SHUNTBLAS_BASE_TEXT_H
#define SHUNTBLAS_BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* Not tolower() and toupper(), by which "I" and "i" differ in a Turkish locale. */
static inline char text_lower(char letter)
{
    return (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
}

static inline char text_upper(char letter)
{
    return (char)(letter >= 'a' && letter <= 'z' ? letter - 'a' + 'A' : letter);
}

/* A new string for the caller to free, or NULL. */
char *text_format(const char *format, ...) PRINTF_LIKE(1);

/* Cuts the white space off both ends, in place. */
char *text_trim(char *text);

/* Replaces control characters, so that text from outside stays on its line and inert. */
void text_make_printable(char *text);

/* These ignore the case of ASCII letters. */
bool text_equals(const char *a, const char *b);
bool text_contains(const char *text, const char *part);

/* The index of `word` in a list that ends with NULL, or -1. */
int text_find(const char *word, const char *const *words);

/* Writes such a list with commas between its words, as far as it fits. */
void text_join(char *text, size_t size, const char *const *words);

/* Accepts only a whole decimal number within the bounds. */
bool text_to_integer(const char *text, int64_t least, int64_t most, int64_t *value);

#endif
