#include "tool/names.h"

#include "base/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>

struct shape_text shape_to_text(const struct shape *shape)
{
    struct shape_text made;
    snprintf(made.text, sizeof made.text, "%" PRId64 "x%" PRId64 "x%" PRId64, shape->m, shape->n,
             shape->k);
    return made;
}

struct shape_text routine_to_text(const struct shape *shape)
{
    struct shape_text made;
    snprintf(made.text, sizeof made.text, "%c%s", precision_letter(shape->precision),
             routine_names[shape->routine]);
    return made;
}

bool routine_from_text(const char *text, struct shape *shape)
{
    for (enum precision precision = 0; precision < PRECISION_COUNT; precision++) {
        if (tolower((unsigned char)text[0]) != precision_letter(precision))
            continue;
        const int routine = text_find(text + 1, routine_names);
        if (routine < 0 || (is_hermitian((enum routine)routine) && !is_complex(precision)))
            return false;
        shape->routine = (enum routine)routine;
        shape->precision = precision;
        return true;
    }
    return false;
}
