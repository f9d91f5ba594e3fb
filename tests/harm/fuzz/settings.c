/* With every variable set to the input, each setting is within its bounds. */
#include "fuzz.h"

#include "base/arithmetic.h"
#include "base/settings.h"

static char *value;

static char *look_up(const char *variable)
{
    (void)variable;
    return value;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    value = strndup((const char *)data, size);
    const struct settings settings = settings_parse(look_up);
    assert(settings.mode <= SHUNTBLAS_MODE_GPU && settings.log <= LOG_DEBUG);
    assert(settings.threshold >= NO_THRESHOLD && settings.threshold < 1 << 21); /* its cube fits */
    assert(settings.memory == 0 || settings.memory >= MIB);
    assert(settings.threads >= 0 && settings.threads <= 1024);
    assert(!settings.device || (*settings.device && strlen(settings.device) <= LONGEST_SETTING));
    for (int i = 0; i < SETTING_COUNT; i++)
        free(settings.given[i]);
    free(value);
    return 0;
}
