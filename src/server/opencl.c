#include "server/opencl.h"

#include "base/arithmetic.h"
#include "base/text.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#define LOADER "libOpenCL.so.1"

struct opencl opencl;

static const char *try_loader(const char *path)
{
    void *const loader = path ? dlopen(path, RTLD_NOW) : NULL;
    if (!loader)
        return "the OpenCL ICD loader, " LOADER ", cannot be loaded";
    bool is_complete = true;
#define LOAD(function) is_complete &= (opencl.function = dlsym(loader, #function)) != NULL;
    OPENCL_FUNCTIONS(LOAD)
    if (!is_complete)
        return "the OpenCL ICD loader is older than version 1.2";
    cl_uint platforms = 0;
    opencl.clGetPlatformIDs(0, NULL, &platforms);
    return platforms > 0 ? NULL : "no OpenCL platform is installed";
}

/* A conda environment brings a loader that looks for drivers only inside the environment. So if the
   first one finds none, the others on the library search path are tried, the system's included. */
const char *opencl_load(void)
{
    const char *problem = try_loader(LOADER);
    void *const program = dlopen(NULL, RTLD_LAZY);
    Dl_serinfo size;
    Dl_serinfo *const search =
        problem && dlinfo(program, RTLD_DI_SERINFOSIZE, &size) == 0 ? malloc(size.dls_size) : NULL;
    if (!search)
        return problem;
    *search = size;
    dlinfo(program, RTLD_DI_SERINFO, search);
    const Dl_serpath *const folders = search->dls_serpath;
    for (unsigned i = 0; i < search->dls_cnt && problem; i++) {
        char *const path = text_format("%s/" LOADER, folders[i].dls_name);
        problem = try_loader(path) ? problem : NULL;
        free(path);
    }
    free(search);
    return problem;
}

bool succeeded(struct fault *fault, cl_int code, const char *doing)
{
#define NAMED(code, kind)                                                                          \
    {                                                                                              \
        code, kind, #code                                                                          \
    }
    static const struct {
        cl_int code;
        enum fault_kind kind;
        const char *name;
    } known[] = {NAMED(CL_DEVICE_NOT_AVAILABLE, FAULT_OTHER),
                 NAMED(CL_COMPILER_NOT_AVAILABLE, FAULT_OTHER),
                 NAMED(CL_OUT_OF_RESOURCES, FAULT_OTHER),
                 NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE, FAULT_MEMORY),
                 NAMED(CL_OUT_OF_HOST_MEMORY, FAULT_MEMORY),
                 NAMED(CL_INVALID_BUFFER_SIZE, FAULT_MEMORY),
                 NAMED(CL_BUILD_PROGRAM_FAILURE, FAULT_KERNEL),
                 NAMED(CL_INVALID_WORK_GROUP_SIZE, FAULT_KERNEL),
                 NAMED(CL_INVALID_KERNEL_NAME, FAULT_OTHER),
                 NAMED(CL_INVALID_KERNEL_ARGS, FAULT_OTHER),
                 NAMED(CL_INVALID_ARG_INDEX, FAULT_OTHER),
                 NAMED(CL_INVALID_ARG_SIZE, FAULT_OTHER),
                 NAMED(CL_INVALID_ARG_VALUE, FAULT_OTHER),
                 NAMED(CL_MAP_FAILURE, FAULT_OTHER),
                 NAMED(CL_INVALID_COMMAND_QUEUE, FAULT_OTHER),
                 {CL_SUCCESS, FAULT_OTHER, "an OpenCL error"}};
    if (code == CL_SUCCESS || fault->kind != FAULT_NONE)
        return code == CL_SUCCESS;
    int i = 0;
    while (i < COUNT_OF(known) - 1 && known[i].code != code)
        i++;
    fault->kind = (int32_t)known[i].kind;
    snprintf(fault->text, sizeof fault->text, "%s (%d) while %s", known[i].name, code, doing);
    return false;
}
