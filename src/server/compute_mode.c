#include "server/compute_mode.h"

#include <dlfcn.h>

/* From CUDA's driver interface, in which 0 means success. */
enum { CU_DEVICE_ATTRIBUTE_COMPUTE_MODE = 20, CU_COMPUTEMODE_EXCLUSIVE_PROCESS = 3 };

bool any_card_is_exclusive(void)
{
    void *const cuda = dlopen("libcuda.so.1", RTLD_LAZY);
    if (!cuda)
        return false;
    int (*const start)(unsigned flags) = dlsym(cuda, "cuInit");
    int (*const get_card)(int *card, int ordinal) = dlsym(cuda, "cuDeviceGet");
    int (*const get_attribute)(int *value, int attribute, int card) =
        dlsym(cuda, "cuDeviceGetAttribute");
    if (!start || !get_card || !get_attribute || start(0) != 0)
        return false;
    for (int ordinal = 0, card, mode; get_card(&card, ordinal) == 0; ordinal++)
        if (get_attribute(&mode, CU_DEVICE_ATTRIBUTE_COMPUTE_MODE, card) == 0 &&
            mode == CU_COMPUTEMODE_EXCLUSIVE_PROCESS)
            return true;
    return false;
}
