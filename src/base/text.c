#include "base/text.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char white_space[] = " \t\r\n";

char *text_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text;
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return length < 0 ? NULL : text;
}

char *text_trim(char *text)
{
    text += strspn(text, white_space);
    size_t length = strlen(text);
    while (length > 0 && strchr(white_space, text[length - 1]))
        length--;
    text[length] = '\0';
    return text;
}

void text_make_printable(char *text)
{
    for (; *text; text++)
        if ((unsigned char)*text < ' ' || *text == '\x7f')
            *text = '?';
}

static bool starts_with(const char *text, const char *start)
{
    for (; *start; text++, start++)
        if (text_lower(*text) != text_lower(*start))
            return false;
    return true;
}

bool text_equals(const char *a, const char *b)
{
    return strlen(a) == strlen(b) && starts_with(a, b);
}

bool text_contains(const char *text, const char *part)
{
    for (; !starts_with(text, part); text++)
        if (!*text)
            return false;
    return true;
}

int text_find(const char *word, const char *const *words)
{
    for (int i = 0; words[i]; i++)
        if (text_equals(word, words[i]))
            return i;
    return -1;
}

void text_join(char *text, size_t size, const char *const *words)
{
    text[0] = '\0';
    for (; *words; words++)
        snprintf(text + strlen(text), size - strlen(text), "%s%s", *words, words[1] ? ", " : "");
}

bool text_to_integer(const char *text, int64_t least, int64_t most, int64_t *value)
{
    char *end;
    errno = 0;
    const int64_t number = strtoll(text, &end, 10);
    if (errno || end == text || *end || number < least || number > most)
        return false;
    *value = number;
    return true;
}
