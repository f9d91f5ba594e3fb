# shellcheck shell=bash
# shellcheck disable=SC2034 # the variables are for the scripts that source this file
# Sourced by the tests of LAPACK routines, after lib.sh or harm/layer.sh.
# shellcheck disable=SC2154 # lib.sh sets the others

lapack_dir=$system_libraries/lapack

# small_blocks [LINE]...: the setting for a profile with which small matrices cross every edge. All
# tests share its panel and group, and so PoCL compiles each kernel once.
# shellcheck disable=SC2120 # the lines are optional
small_blocks() {
    echo "SHUNTBLAS_TUNING=$(profile "small-blocks-$#" '[lapack]' 'block = 16' 'panel = 8' \
        'group = 32' "$@")"
}

# tester_agrees TESTER "ROUTINE..." INPUT_LINE...: one of LAPACK's own testers, such as xlintstd,
# passes all that it passes alone, and the device has run each routine. The testers exit with 0 even
# when they fail, so their verdicts are compared.
tester_agrees() {
    local tester=(LD_LIBRARY_PATH="$lapack_dir:$netlib_dir" ASAN_OPTIONS=detect_leaks=0 "$lapack_dir/$1")
    local log=$scratch/tester.log routines
    read -ra routines <<<"$2"
    shift 2
    rm -f "$log"
    printf '%s\n' "$@" >"$scratch/input"
    plain "${tester[@]}" <"$scratch/input" | grep 'passed the' >"$scratch/expected" &&
        run forced "$(small_blocks)" SHUNTBLAS_LOG=summary SHUNTBLAS_LOG_FILE="$log" "${tester[@]}" \
            <"$scratch/input" &&
        lacks "$out" 'failed|\*\*\*|not attempted' &&
        grep 'passed the' "$out" | diff "$scratch/expected" - && device_ran "$log" "${routines[@]}"
}
