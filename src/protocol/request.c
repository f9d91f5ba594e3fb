#include "protocol/request.h"

#include "base/arithmetic.h"
#include "base/embedded.h"
#include "base/hash.h"
#include "config.h"
#include "protocol/inventory.h"

#include <stdlib.h>

uint64_t request_identity(void)
{
    static const char *const variables[] = {
        "CUDA_VISIBLE_DEVICES", "CUDA_DEVICE_ORDER", "ROCR_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES",
        "GPU_DEVICE_ORDINAL",   "ZE_AFFINITY_MASK",  "OCL_ICD_VENDORS",      "OCL_ICD_FILENAMES",
        "POCL_DEVICES",         "RUSTICL_ENABLE"};
    const size_t sizes[] = {sizeof(struct channel), sizeof(struct inventory),
                            sizeof(struct server_status)};
    uint64_t identity = hash_text(hash_bytes(0, sizes, sizeof sizes), PACKAGE_VERSION);
    for (const struct embedded_file *file = embedded_kernels; file->name; file++)
        identity = hash_text(identity, file->text);
    for (int i = 0; i < COUNT_OF(variables); i++)
        identity = hash_text(identity, secure_getenv(variables[i]));
    return identity;
}

bool request_is_valid(const struct server_request *request)
{
    const struct channel_request *const channel = &request->channel;
    switch (request->kind) {
    case REQUEST_INVENTORY:
        return true;
    case REQUEST_CHANNEL:
        return channel->device >= 0 && channel->device < MOST_LISTED_DEVICES &&
               channel->ring_bytes > 0 && channel->ring_bytes <= LARGEST_RINGS &&
               channel->budget > 0;
    case REQUEST_WARM_UP:
    case REQUEST_WARM_UP_LATER:
        return request->topic >= 0 && request->topic < WARM_UP_TOPICS;
    default:
        return false;
    }
}
