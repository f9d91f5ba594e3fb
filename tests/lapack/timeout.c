/* Run with meeting = yes on a device whose two work-groups cannot run together. */
#include "system.h"

int main(void)
{
    test_system system = system_make((system_case){"gesv", 'd', 'L', 'N', 'N', 60, 60, 2, RANDOM});
    call_counts before = count_calls();
    system_call(&system);
    tap_result(count_calls().device == before.device && system_is_solved(&system),
               "the CPU takes the call in which a wait times out");
    before = count_calls();
    system_call(&system);
    tap_result(device_ran_since(before) && system_is_solved(&system), "the device takes the next");
    system_free(&system);
    return tap_finish();
}
