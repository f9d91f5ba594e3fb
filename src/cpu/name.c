#include "cpu/name.h"
#include "base/text.h"

#include <string.h>

const struct spelling routine_spellings[SPELLING_COUNT] = {{"", "", "_"},
                                                           {"", "64_", "_64_"},
                                                           {"", "_64", "_64"},
                                                           {"scipy_", "", "_"},
                                                           {"scipy_", "64_", "_64_"}};

static const char cblas[] = "cblas_";

static bool starts_with(const char *text, const char *head)
{
    return strncmp(text, head, strlen(head)) == 0;
}

static void set_stem(struct routine_name *name, const char *stem, size_t length)
{
    for (size_t i = 0; i < length && i < LONGEST_NAME; i++)
        name->stem[i] = text_lower(stem[i]);
}

/* The spellings are tried from the last, since a plainer one would match a part of it. */
struct routine_name name_parse(const char *symbol)
{
    struct routine_name name = {0};
    for (int i = SPELLING_COUNT - 1; i >= 0; i--) {
        name.spelling = &routine_spellings[i];
        if (!starts_with(symbol, name.spelling->prefix))
            continue;
        const char *stem = symbol + strlen(name.spelling->prefix);
        name.is_cblas = starts_with(stem, cblas);
        stem += name.is_cblas ? strlen(cblas) : 0;
        const char *const tail =
            name.is_cblas ? name.spelling->suffix : name.spelling->fortran_suffix;
        const size_t length = strlen(stem);
        if (length > strlen(tail) && strcmp(stem + length - strlen(tail), tail) == 0) {
            set_stem(&name, stem, length - strlen(tail));
            return name;
        }
    }
    /* The link library also has OpenBLAS's own C functions, whose names have no other spelling. */
    name.is_cblas = starts_with(symbol, "openblas_") || starts_with(symbol, "goto_");
    name.is_bare = !name.is_cblas;
    set_stem(&name, symbol, strlen(symbol));
    return name;
}

struct symbol_name name_spell(const char *stem, const struct spelling *spelling, bool is_cblas)
{
    struct symbol_name name;
    char *end = stpcpy(stpcpy(name.text, spelling->prefix), is_cblas ? cblas : "");
    end = mempcpy(end, stem, strnlen(stem, LONGEST_NAME));
    stpcpy(end, is_cblas ? spelling->suffix : spelling->fortran_suffix);
    return name;
}
