# shellcheck shell=bash
# shellcheck disable=SC2034 # the variables are for the scripts that source this file
# Sourced by the scripts in this folder.
#
#   TEST_SEED   the first seed of the sampled parameters (default 1)
# shellcheck source=tests/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../../lib.sh"

families=(local register image dot)
seed=${TEST_SEED:-1}
unset OCL_ICD_FILENAMES

# sample FAMILY SEED: writes a profile with random valid parameters, and prints its path.
sample() { "$programs/tool/kernels/sample" "$1" "$2" >"$scratch/$1-$2.ini" && echo "$scratch/$1-$2.ini"; }

# exact PROFILE ARGUMENT...: runs tests/property on the device. A profile that is skipped, or a
# kernel that gives way to a simpler one, shows as a warning.
exact() {
    [[ -s $1 ]] && run forced SHUNTBLAS_TUNING="$1" "$programs/property" "${@:2}" &&
        lacks "$err" '^shuntblas' && return
    sed -n '/^\[.*large/,/^$/p' "$1" | paste -s -d ' '
    return 1
}
