#include "server/programs.h"

#include "base/embedded.h"
#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_FILES = 16, MOST_UNUSED_PROGRAMS = 96 };

struct shared_program {
    struct shared_program *next;
    const struct context *context;
    struct build_request request;
    int users;
    pthread_mutex_t building;
    cl_program handle;
    atomic_bool is_approved;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct shared_program *newest;

static cl_program create(const struct context *context, struct build_request request, cl_int *code)
{
    const char *sources[MOST_FILES];
    cl_uint count = 0;
    *code = CL_INVALID_VALUE;
    for (char *rest = request.files; rest && *rest;)
        if (count == MOST_FILES ||
            !(sources[count++] = embedded_text(embedded_kernels, strsep(&rest, " "))))
            return NULL;
    return opencl.clCreateProgramWithSource(context->handle, count, sources, NULL, code);
}

static void copy_log(cl_program handle, cl_device_id device, struct build_reply *reply)
{
    size_t size = 0;
    opencl.clGetProgramBuildInfo(handle, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *const log = calloc(size + 1, 1);
    if (log && !opencl.clGetProgramBuildInfo(handle, device, CL_PROGRAM_BUILD_LOG, size, log, NULL))
        snprintf(reply->log, sizeof reply->log, "%s", log);
    free(log);
}

static void build(struct shared_program *program, struct build_reply *reply)
{
    const struct context *const context = program->context;
    cl_int code;
    cl_program handle = create(context, program->request, &code);
    if (handle) {
        /* The kinds of the parameters let launches be checked. */
        char options[sizeof program->request.options + 32];
        snprintf(options, sizeof options, "-cl-kernel-arg-info %s", program->request.options);
        code = opencl.clBuildProgram(handle, 1, &context->device, options, NULL, NULL);
    }
    if (code == CL_BUILD_PROGRAM_FAILURE)
        copy_log(handle, context->device, reply);
    if (succeeded(&reply->fault, code, "building a kernel"))
        program->handle = handle;
    else if (handle)
        opencl.clReleaseProgram(handle);
}

/* The tuner builds hundreds of programs, and uses each for a moment. */
static void drop_oldest_unused(void)
{
    int unused = 0;
    for (struct shared_program **link = &newest; *link;) {
        struct shared_program *const program = *link;
        if (program->users > 0 || ++unused <= MOST_UNUSED_PROGRAMS) {
            link = &program->next;
            continue;
        }
        *link = program->next;
        if (program->handle)
            opencl.clReleaseProgram(program->handle);
        free(program);
    }
}

static struct shared_program *find_or_add(const struct context *context,
                                          const struct build_request *request)
{
    struct shared_program *program = newest;
    for (; program; program = program->next)
        if (program->context == context && strcmp(program->request.files, request->files) == 0 &&
            strcmp(program->request.options, request->options) == 0)
            return program;
    drop_oldest_unused();
    program = malloc(sizeof *program);
    if (!program)
        return NULL;
    *program = (struct shared_program){.next = newest,
                                       .context = context,
                                       .request = *request,
                                       .building = PTHREAD_MUTEX_INITIALIZER};
    return newest = program;
}

struct shared_program *program_acquire(const struct context *context,
                                       const struct build_request *request,
                                       struct build_reply *reply)
{
    pthread_mutex_lock(&lock);
    struct shared_program *const program = find_or_add(context, request);
    if (program)
        program->users++;
    pthread_mutex_unlock(&lock);
    if (!program) {
        succeeded(&reply->fault, CL_OUT_OF_HOST_MEMORY, "building a kernel");
        return NULL;
    }

    pthread_mutex_lock(&program->building);
    if (!program->handle)
        build(program, reply);
    const bool is_built = program->handle;
    pthread_mutex_unlock(&program->building);
    reply->is_approved = program->is_approved;
    if (is_built)
        return program;
    program_release(program);
    return NULL;
}

cl_program program_handle(const struct shared_program *program)
{
    return program->handle;
}

void program_approve(struct shared_program *program)
{
    program->is_approved = true;
}

void program_release(struct shared_program *program)
{
    pthread_mutex_lock(&lock);
    program->users--;
    pthread_mutex_unlock(&lock);
}
