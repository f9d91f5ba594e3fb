#!/usr/bin/env bash
# Runs test scripts without make, for instance on a copy of a build folder on a machine with a GPU.
#
#   TEST_BUILD_DIR=build tests/run.sh [SCRIPT.test]...       (default: all but the heavy clients)
#
# TEST_JOBS scripts run at once (default 1). lib.sh describes the other variables.
set -u
here=$(dirname "$0")
logs=$(mktemp -d)
trap 'rm -rf "$logs"' EXIT

run_script() {
    local log=$logs/${1//[.\/]/_}.log start=$SECONDS
    if ! bash "$1" >"$log" 2>&1 || ! grep -q '^1\.\.' "$log"; then
        grep -q '^not ok' "$log" || echo "not ok - the script did not run to its end" >>"$log"
        grep -v '^ok' "$log"
    fi
    echo "$1: $(totals "$log") ($((SECONDS - start)) s)"
}

totals() {
    awk '/^(ok|1\.\.0).* # SKIP/ { skipped++; next } /^ok/ { passed++ } /^not ok/ { failed++ }
         END { if (skipped) printf "%d skipped, ", skipped
               printf "%d passed, %d failed\n", passed, failed; exit failed > 0 }' "$@"
}

shopt -s nullglob extglob
(($# > 0)) || set -- "$here"/*.test "$here"/{device,harm,tool}/*.test "$here"/lapack/!(drivers).test
for script; do
    while (($(jobs -pr | wc -l) >= ${TEST_JOBS:-1})); do wait -n; done
    run_script "$script" &
done
wait
totals "$logs"/*.log
