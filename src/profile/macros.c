#include "profile/macros.h"

#include "base/arithmetic.h"
#include "profile/modular.h"

#include <string.h>

void kernel_macros(const struct kernel_code *code, enum precision precision,
                   const struct traits *traits, struct macro macros[MOST_MODULE_MACROS])
{
    const bool is_modular = kernel_family(code)->is_modular;
    const bool has_fp64 = traits->arithmetic[DOUBLE].is_ieee;
    const struct macro list[] = {
        {"PACKED_DOUBLE", (has_fp64 || !is_modular) &&
                              kernel_packed_bytes(code, precision) == element_bytes(DOUBLE)},
        {"COMPUTE_CAPABILITY", traits->identity.compute_capability},
        {"TILE_ROWS", kernel_tile(code, LEFT)},
        {"TILE_COLS", kernel_tile(code, RIGHT)},
        {"GROUP_ROWS", code->group_rows},
        {"GROUP_COLS", code->group_cols},
        {"ITEM_ROWS", code->item_rows},
        {"ITEM_COLS", code->item_cols},
        {"VECTOR_ROWS", code->vector_rows},
        {"VECTOR_COLS", code->vector_cols},
        {"DEPTH_STEP", code->depth_step},
        {"LOCAL_BUFFERS", kernel_family(code)->keys & USES_LOCAL_BUFFERS ? code->local_buffers : 0},
        {"RIGHT_IN_IMAGE", kernel_family(code)->right_in_image},
        {"IMAGE_WIDTH", PACKED_IMAGE_WIDTH},
        {"BAND", code->band},
        {"SLAB_DEPTH", kernel_slab_depth(code)},
        {"PACK_VECTOR_LEFT", kernel_pack_vector(code, precision, LEFT)},
        {"PACK_VECTOR_RIGHT", kernel_pack_vector(code, precision, RIGHT)},
        {"PACK_ITEMS", code->pack_items},
        {"DIRECT_GROUP", code->direct_group},
        {"DIRECT_ITEMS", code->direct_items},
        {"SOLVE_ROWS", code->solve_rows},
        {"SOLVE_COLS", code->solve_cols},
        /* For other families, the list ends here. */
        {is_modular ? "MODULI" : NULL, MODULI},
        {"CELL", MODULAR_CELL},
        {"RESIDUE_TILE", modular_tile(traits)},
        {"MODULAR_GROUP", modular_group(traits)},
        {"INTEGER_MMA", modular_has_tensor_cores(traits)},
        {"HAS_FP64", has_fp64},
        {0}};
    _Static_assert(COUNT_OF(list) <= MOST_MODULE_MACROS, "too many macros");
    memcpy(macros, list, sizeof list);
}
