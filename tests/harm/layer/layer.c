/* The layer's entry points, for the ICD loader. */
#include "faults.h"

#include <CL/cl_layer.h>
#include <string.h>

const cl_icd_dispatch *driver;

/* The objects of an earlier server ended with it. */
static void count_server(void)
{
    layer_counts *counts = &lock_state()->counts;
    counts->servers++;
    counts->objects = counts->bytes = 0;
    unlock_state();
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
    count_server();
    wrap_devices(&table);
    wrap_programs(&table);
    wrap_objects(&table);
    wrap_commands(&table);
    *layer_dispatch_ret = &table;
    *num_entries_ret = num_entries < entries ? num_entries : entries;
    return CL_SUCCESS;
}
