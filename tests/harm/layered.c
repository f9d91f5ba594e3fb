#include "layered.h"

#include <dlfcn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* Loaded here, the layer can be armed before the library first opens OpenCL. */
static const layer_controls *controls(void)
{
    static const layer_controls *loaded;
    if (!loaded) {
        const char *path = getenv("OPENCL_LAYERS");
        void *layer = path ? dlopen(path, RTLD_NOW) : NULL;
        loaded = layer ? dlsym(layer, "test_layer") : NULL;
        require(loaded != NULL, "the layer in OPENCL_LAYERS");
    }
    return loaded;
}

void layer_set(const char *format, ...)
{
    const char *standing = getenv("TEST_LAYER");
    char options[256];
    const int length = snprintf(options, sizeof options / 2, "%.100s,", standing ? standing : "");
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(options + length, sizeof options - (size_t)length, format, arguments);
    va_end(arguments);
    controls()->set_options(options);
}

void layer_clear(void)
{
    layer_set(",");
}

layer_counts layer_count(void)
{
    return controls()->count();
}
