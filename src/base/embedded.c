#include "base/embedded.h"

#include <string.h>

const char *embedded_text(const struct embedded_file *list, const char *name)
{
    while (list->name && strcmp(list->name, name) != 0)
        list++;
    return list->text;
}
