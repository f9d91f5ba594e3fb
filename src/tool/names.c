#include "tool/names.h"

#include "base/text.h"
#include "model/routine.h"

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
             routine_name(shape->routine, shape->precision));
    return made;
}

bool routine_from_text(const char *text, struct shape *shape)
{
    for (enum precision precision = 0; precision < PRECISION_COUNT; precision++) {
        if (tolower((unsigned char)text[0]) != precision_letter(precision))
            continue;
        for (enum routine routine = 0; (int)routine < ALL_ROUTINE_COUNT; routine++) {
            if (!text_equals(text + 1, routine_name(routine, precision)))
                continue;
            shape->routine = routine;
            shape->precision = precision;
            return is_lapack(routine) || !is_hermitian(routine) || is_complex(precision);
        }
    }
    return false;
}
