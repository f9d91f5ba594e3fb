# shellcheck shell=bash
# shellcheck disable=SC2034 # the variables are for the scripts that source this file
# Sourced by the scripts that run PoCL under the test layer, whose options layer/layer.h lists.
# shellcheck source=tests/harm/harm.sh
. "$(dirname "${BASH_SOURCE[0]}")/harm.sh"

layer=$programs/harm/.libs/layer.so
export OPENCL_LAYERS=$layer
unset TEST_LAYER
only_pocl || skip_all "PoCL is not installed"

# The ICD loader that comes with CUDA loads drivers, but no layers.
LD_DEBUG=files "$tool" info >/dev/null 2>"$scratch/loaded"
if grep -q libpocl "$scratch/loaded" && ! grep -qF "$layer" "$scratch/loaded"; then
    skip_all "the ICD loader ignores OPENCL_LAYERS"
fi

# in_pieces METHOD [LINE]...: prints the path of a profile that cuts small calls into many blocks.
in_pieces() {
    local method=$1
    shift
    profile "pieces-$method-$#" '[double]' 'direct_below = 0' 'panels = 3' 'panel_least_kib = 16' \
        'launch_depth = 64' '[transfer]' "method = $method" "$@"
}

# counts EXPECTED [NAME=VALUE]... ROUTINE ORDER CALLS: where the calls ran, as calls.c prints it.
counts() {
    local expected=$1
    shift
    run scenario "${@:1:$#-3}" count "${@: -3}" && has "$out" "^$expected"
}
