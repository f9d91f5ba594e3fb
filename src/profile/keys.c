#include "profile/keys.h"

#include "base/arithmetic.h"

#define CODE(member) #member, offsetof(struct kernel_choice, code.member)
#define KERNEL(member) #member, offsetof(struct kernel_choice, member)
#define DEVICE(member) #member, offsetof(struct identity, member)
#define TRANSFER(member) #member, offsetof(struct transfer_choice, member)
#define LAPACK(member) #member, offsetof(struct lapack_choice, member)
#define RATE(name, member) name, offsetof(struct profile_rates, member)

enum { LARGEST_RATE = 1000000000 };

static const char *const no_yes[] = {"no", "yes", NULL};
static const char *const auto_no_yes[] = {"auto", "no", "yes", NULL};
static const char *const modular_uses[] = {"always", "if_faster", "never", NULL};
static const char *const methods[] = {"auto", "pinned", "mapped", NULL};

const char *const real_precision_names[REAL_PRECISION_COUNT + 1] = {"single", "double", NULL};

const struct key kernel_keys[] = {
    {CODE(family), KEY_WORD, 0, 0, family_names},
    {CODE(group_rows), KEY_POWER_OF_TWO, 1, 64, NULL},
    {CODE(group_cols), KEY_POWER_OF_TWO, 1, 64, NULL},
    {CODE(item_rows), KEY_POWER_OF_TWO, 1, 64, NULL},
    {CODE(item_cols), KEY_POWER_OF_TWO, 1, 64, NULL},
    {CODE(vector_rows), KEY_POWER_OF_TWO, 1, 16, NULL},
    {CODE(vector_cols), KEY_POWER_OF_TWO, 1, 16, NULL},
    {CODE(depth_step), KEY_POWER_OF_TWO, 1, 64, NULL},
    {CODE(local_buffers), KEY_POWER_OF_TWO, 1, 2, NULL},
    {CODE(band), KEY_POWER_OF_TWO, 1, 64, NULL},
    {CODE(pack_group), KEY_POWER_OF_TWO, 1, 1024, NULL},
    {CODE(pack_vector), KEY_POWER_OF_TWO, 1, 16, NULL},
    {CODE(pack_items), KEY_POWER_OF_TWO, 1, 16, NULL},
    {CODE(direct_group), KEY_POWER_OF_TWO, 1, 32, NULL},
    {CODE(direct_items), KEY_POWER_OF_TWO, 1, 8, NULL},
    {CODE(solve_rows), KEY_POWER_OF_TWO, 1, 1024, NULL},
    {CODE(solve_cols), KEY_POWER_OF_TWO, 1, 32, NULL},
    {KERNEL(direct_below), KEY_NUMBER, 0, ALWAYS_DIRECT, NULL},
    {KERNEL(launch_depth), KEY_POWER_OF_TWO, 64, 32768, NULL},
    {KERNEL(groups_per_unit), KEY_NUMBER, 0, 32, NULL},
    {KERNEL(head_start_quarters), KEY_NUMBER, 0, 3, NULL},
    {KERNEL(panels), KEY_NUMBER, 1, 64, NULL},
    {KERNEL(panel_least_kib), KEY_POWER_OF_TWO, 16, 65536, NULL},
    {KERNEL(panel_most_mib), KEY_POWER_OF_TWO, 1, 4096, NULL},
    {KERNEL(modular), KEY_WORD, 0, 0, modular_uses},
    {0},
};

static const struct key header_keys[] = {
    {"format", offsetof(struct profile, format), KEY_NUMBER, 1, LARGEST_RATE, NULL},
    {"measured", offsetof(struct profile, measured), KEY_WORD, 0, 0, no_yes},
    {0},
};

static const struct key device_keys[] = {
    {DEVICE(platform), KEY_TEXT, 0, 0, NULL},
    {DEVICE(vendor), KEY_TEXT, 0, 0, NULL},
    {DEVICE(name), KEY_TEXT, 0, 0, NULL},
    {DEVICE(compute_units), KEY_NUMBER, 0, 1000000, NULL},
    {DEVICE(compute_capability), KEY_NUMBER, 0, 1000, NULL},
    {0},
};

/* The bounds keep the two rings within 256 MiB of pinned memory. */
static const struct key transfer_keys[] = {
    {TRANSFER(method), KEY_WORD, 0, 0, methods},
    {TRANSFER(parcel_kib), KEY_POWER_OF_TWO, 512, 8192, NULL},
    {TRANSFER(ring_parcels), KEY_NUMBER, 2, 16, NULL},
    {TRANSFER(streaming), KEY_WORD, 0, 0, no_yes},
    {TRANSFER(timeout_seconds), KEY_NUMBER, 1, 3600, NULL},
    {0},
};

static const struct key rate_keys[] = {
    {RATE("single_gflops", gflops[SINGLE]), KEY_NUMBER, 1, LARGEST_RATE, NULL},
    {RATE("double_gflops", gflops[DOUBLE]), KEY_NUMBER, 1, LARGEST_RATE, NULL},
    {RATE("single_peak_gflops", peak_gflops[SINGLE]), KEY_NUMBER, 0, LARGEST_RATE, NULL},
    {RATE("double_peak_gflops", peak_gflops[DOUBLE]), KEY_NUMBER, 0, LARGEST_RATE, NULL},
    {RATE("copy_mb_per_s", copy_mb_per_s), KEY_NUMBER, 0, LARGEST_RATE, NULL},
    {RATE("upload_mb_per_s", upload_mb_per_s), KEY_NUMBER, 0, LARGEST_RATE, NULL},
    {RATE("download_mb_per_s", download_mb_per_s), KEY_NUMBER, 0, LARGEST_RATE, NULL},
    {RATE("launch_us", launch_us), KEY_NUMBER, 0, LARGEST_RATE, NULL},
    {0},
};

static const struct key lapack_keys[] = {
    {LAPACK(block), KEY_POWER_OF_TWO, 0, 2048, NULL},
    {LAPACK(panel), KEY_POWER_OF_TWO, 0, 32, NULL},
    {LAPACK(group), KEY_POWER_OF_TWO, 0, 1024, NULL},
    {LAPACK(meeting), KEY_WORD, 0, 0, auto_no_yes},
    {0},
};

const struct section profile_sections[] = {
    {"profile", 0, header_keys},
    {"device", offsetof(struct profile, device), device_keys},
    {"transfer", offsetof(struct profile, transfer), transfer_keys},
    {"rates", offsetof(struct profile, rates), rate_keys},
    {"lapack", offsetof(struct profile, lapack), lapack_keys},
    {0},
};
