/* The layer's entry points, for the ICD loader and for test programs. */
#include "plot.h"

#include <CL/cl_layer.h>
#include <stdlib.h>
#include <string.h>

const cl_icd_dispatch *driver;

static layer_counts count(void)
{
    const layer_counts counts = *open_books();
    close_books();
    return counts;
}

const layer_controls test_layer = {set_options, count};

__attribute__((constructor)) static void read_environment(void)
{
    const char *text = getenv("TEST_LAYER");
    set_options(text ? text : "");
}

cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void *param_value,
                      size_t *param_value_size_ret)
{
    const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    if (param_name != CL_LAYER_API_VERSION || (param_value && param_value_size < sizeof version))
        return CL_INVALID_VALUE;
    if (param_value)
        memcpy(param_value, &version, sizeof version);
    if (param_value_size_ret)
        *param_value_size_ret = sizeof version;
    return CL_SUCCESS;
}

/* The loader passes on every call whose entry is left empty. */
cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                   cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret)
{
    static cl_icd_dispatch table;
    const cl_uint entries = sizeof table / sizeof table.clFinish;
    driver = target_dispatch;
    wrap_devices(&table);
    wrap_programs(&table);
    wrap_objects(&table);
    wrap_commands(&table);
    *layer_dispatch_ret = &table;
    *num_entries_ret = num_entries < entries ? num_entries : entries;
    return CL_SUCCESS;
}
