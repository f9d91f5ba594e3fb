# shellcheck shell=bash
# Runs Netlib's BLAS testers. They exit with 0 even when they fail, so their verdicts are counted.
# shellcheck source=tests/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

# tester_passes PROGRAM INPUT VERDICTS RUNNER...
tester_passes() {
    local program=$1 input=$2 verdicts=$3
    shift 3
    cd "$(mktemp -d -p "$scratch")" || return
    # The testers leak, and the Fortran ones write their report to a file.
    run "$@" LD_LIBRARY_PATH="$netlib_dir" ASAN_OPTIONS=detect_leaks=0 \
        "$netlib_dir/$program" <"$input" || return
    find . -name '*.out' -exec cat {} + >>"$out"
    lacks "$out" 'FAIL|FATAL|SUSPECT|ILLEGAL' && equal "$(grep -Ec 'PASSED|- PASS -' "$out")" "$verdicts"
}
