# shellcheck shell=bash
# shellcheck disable=SC2034 # the variables are for the scripts that source this file
# Sourced by the scripts in this folder, in place of lib.sh.
# shellcheck source=tests/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"

scenarios=$programs/harm/scenarios
# The usual failure here is a hang, which should not take ten minutes to show.
time_limit=${TEST_TIMEOUT:-180}
# OpenBLAS's own threads would take signals and use up limits that are meant for the library.
export OPENBLAS_NUM_THREADS=1

# attempt DESCRIPTION COMMAND...: like check, but exit status 77 skips, with the last line as reason.
attempt() {
    local description=$1 status=0
    shift
    : >"$out" 2>"$err"
    ("$@") >"$scratch/attempt.log" 2>&1 || status=$?
    if ((status == 77)); then
        skip "$description" "$(tail -n 1 "$scratch/attempt.log")"
    else
        cat "$out" "$err" >>"$scratch/attempt.log"
        check "$description" replay "$status"
    fi
}
replay() {
    cat "$scratch/attempt.log"
    (($1 == 0)) || fail "exit status $1"
}

# in_background DESCRIPTION COMMAND...: a check that mostly waits, whose result `collect` reports.
background_jobs=()
background_descriptions=()
in_background() {
    local log=$scratch/background-${#background_jobs[@]}
    out=$log.out err=$log.err "${@:2}" >"$log" 2>&1 &
    background_jobs+=($!)
    background_descriptions+=("$1")
}
collect() {
    local i status
    for i in "${!background_jobs[@]}"; do
        status=0
        wait "${background_jobs[i]}" || status=$?
        cat "$scratch/background-$i"{,.out,.err} >"$scratch/attempt.log" 2>/dev/null
        check "${background_descriptions[i]}" replay "$status"
    done
}

# unsanitized COMMAND...: for what a sanitizer's runtime does not itself survive.
unsanitized() {
    [[ -z $sanitizer ]] || { echo "not under a sanitizer" && return 77; }
    "$@"
}

# injected [NAME=VALUE]... COMMAND...: runs a program with the device forced, and with a new file for
# what it shares with the test layer in its servers.
injected() { forced TEST_LAYER_FILE="$(mktemp -p "$scratch")" "$@"; }

# scenario [NAME=VALUE]... SCENARIO [ARGUMENT]...: runs it with the device forced.
scenario() {
    local settings=()
    while [[ $1 == *=* ]]; do
        settings+=("$1")
        shift
    done
    injected "${settings[@]}" "$scenarios" "$@"
}

# with_copy_threads COMMAND...: on a machine with two cores the library would start none.
with_copy_threads() { preload=$preload:$programs/harm/.libs/many_cores.so SHUNTBLAS_THREADS=4 "$@"; }

# only_pocl: hides all other drivers from here on, whichever ICD loader is in use.
only_pocl() {
    mkdir "$scratch/pocl-only" && cp /etc/OpenCL/vendors/pocl.icd "$scratch/pocl-only" 2>/dev/null || return
    export OCL_ICD_VENDORS=$scratch/pocl-only/ # some loaders add no slash of their own
    unset OCL_ICD_FILENAMES
}

# silent COMMAND...: succeeds, and prints nothing on standard error.
silent() { run "$@" && equal "$(<"$err")" ""; }

# warns_once PATTERN COMMAND...: succeeds, and prints just one line there, a warning that matches.
warns_once() {
    local pattern=$1
    shift
    run "$@" && has "$err" "^shuntblas\[[0-9]+\]: warning: .*($pattern)" && equal "$(wc -l <"$err")" 1
}
