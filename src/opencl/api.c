#include "opencl/api.h"

#include "base/arithmetic.h"

#include <dlfcn.h>

struct opencl opencl;

const char *opencl_load(void)
{
    void *const loader = dlopen("libOpenCL.so.1", RTLD_NOW);
    if (!loader)
        return "the OpenCL ICD loader, libOpenCL.so.1, cannot be loaded";
    bool is_complete = true;
#define LOAD(function) is_complete &= (opencl.function = dlsym(loader, #function)) != NULL;
    OPENCL_FUNCTIONS(LOAD)
    return is_complete ? NULL : "the OpenCL ICD loader is older than version 1.2";
}

bool succeeded(struct fault *fault, cl_int code, const char *doing)
{
    if (code != CL_SUCCESS && fault->code == CL_SUCCESS)
        *fault = (struct fault){code, doing};
    return code == CL_SUCCESS;
}

bool fault_is_lack_of_memory(const struct fault *fault)
{
    return fault->code == CL_MEM_OBJECT_ALLOCATION_FAILURE ||
           fault->code == CL_OUT_OF_HOST_MEMORY || fault->code == CL_INVALID_BUFFER_SIZE;
}

const char *fault_name(const struct fault *fault)
{
#define NAMED(code)                                                                                \
    {                                                                                              \
        code, #code                                                                                \
    }
    static const struct {
        cl_int code;
        const char *name;
    } names[] = {NAMED(CL_DEVICE_NOT_AVAILABLE),
                 NAMED(CL_COMPILER_NOT_AVAILABLE),
                 NAMED(CL_OUT_OF_RESOURCES),
                 NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE),
                 NAMED(CL_OUT_OF_HOST_MEMORY),
                 NAMED(CL_BUILD_PROGRAM_FAILURE),
                 NAMED(CL_MAP_FAILURE),
                 NAMED(CL_INVALID_COMMAND_QUEUE),
                 NAMED(CL_INVALID_WORK_GROUP_SIZE),
                 NAMED(CL_INVALID_BUFFER_SIZE)};
    for (int i = 0; i < COUNT_OF(names); i++)
        if (names[i].code == fault->code)
            return names[i].name;
    return "an OpenCL error";
}

bool event_ended(cl_event *event, struct fault *fault, const char *doing)
{
    if (!*event)
        return true;
    cl_int status = CL_QUEUED;
    const cl_int code = opencl.clGetEventInfo(*event, CL_EVENT_COMMAND_EXECUTION_STATUS,
                                              sizeof status, &status, NULL);
    if (!succeeded(fault, code, doing) || status > CL_COMPLETE || !succeeded(fault, status, doing))
        return false;
    event_release(event);
    return true;
}

void event_release(cl_event *event)
{
    if (*event)
        opencl.clReleaseEvent(*event);
    *event = NULL;
}
