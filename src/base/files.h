/* Small files, read and written whole. */
#ifndef SHUNTBLAS_BASE_FILES_H
#define SHUNTBLAS_BASE_FILES_H

#include <stdbool.h>
#include <stddef.h>

enum user_folder { CONFIG_FOLDER, CACHE_FOLDER };

/* The path of our file `name` in one of the user's XDG folders, to be freed; NULL with no home. */
char *file_in_user_folder(enum user_folder folder, const char *name);

/* The contents and a final NUL, to be freed. Returns NULL and sets errno on failure, to EFBIG
   beyond `limit` bytes. `size` may be NULL. */
char *file_read(const char *path, size_t limit, size_t *size);

/* Makes the folders on the way. Readers see the old contents or the new, never a mixture; if
   `durable`, also after a power cut. Sets errno on failure. */
bool file_replace(const char *path, const void *contents, size_t size, bool durable);

/* Like write(), but a broken pipe or a file size limit raises no signal in the program. */
bool file_write_quietly(int descriptor, const void *contents, size_t size);

#endif
