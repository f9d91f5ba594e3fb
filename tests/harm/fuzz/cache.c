/* The input is damage: it is combined with a stored file by exclusive or, and sets its length.
   The record then loads exactly as it was stored, or is left alone. Needs XDG_CACHE_HOME. */
#include "fuzz.h"

#include "base/files.h"
#include "model/cache.h"

#include <glob.h>

enum { KEY = 42, LARGEST_FILE = 4096 };

static const char stored[] = "a record";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    glob_t found;
    size_t whole_size;
    cache_store("fuzz", KEY, stored, sizeof stored);
    char *pattern = file_in_user_folder(CACHE_FOLDER, "fuzz-*");
    assert(glob(pattern, 0, NULL, &found) == 0 && found.gl_pathc == 1);
    char *contents = file_read(found.gl_pathv[0], LARGEST_FILE, &whole_size);

    bool is_damaged = size != whole_size;
    uint8_t *damaged = malloc(size + 1);
    for (size_t i = 0; i < size; i++) {
        damaged[i] = data[i] ^ (i < whole_size ? (uint8_t)contents[i] : 0);
        is_damaged |= data[i] != 0;
    }
    assert(file_replace(found.gl_pathv[0], damaged, size, false));

    char loaded[sizeof stored] = "";
    assert(cache_load("fuzz", KEY, loaded, sizeof loaded) == !is_damaged);
    assert(strcmp(loaded, is_damaged ? "" : stored) == 0);
    free(damaged);
    free(contents);
    globfree(&found);
    free(pattern);
    return 0;
}
