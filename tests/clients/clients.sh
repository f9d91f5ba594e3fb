# shellcheck shell=bash
# shellcheck disable=SC2034 # the variables are for the scripts that source this file
# Sourced by the scripts that compare what a client prints with and without the library.
# shellcheck source=tests/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"

clients=$tests_dir/clients

# Both files hold one number to a line. Whatever is not a number, such as NaN, is a difference.
same_numbers() {
    paste "$1" "$2" | awk '
        function abs(x) { return x < 0 ? -x : x }
        NF != 2 || /[^-+.0-9eE \t]/ || abs($1 - $2) > 1e-11 * (1 + abs($1)) {
            print "line " NR " differs: " $0; exit 1 }
        END { if (NR < 1000) exit 1 }'
}

# same_on_device "ROUTINE..." COMMAND...
same_on_device() {
    local routines log=$scratch/log
    read -ra routines <<<"$1"
    shift
    rm -f "$log"
    plain "$@" >"$scratch/expected" &&
        forced SHUNTBLAS_LOG=summary SHUNTBLAS_LOG_FILE="$log" "$@" >"$scratch/actual" &&
        same_numbers "$scratch/expected" "$scratch/actual" && device_ran "$log" "${routines[@]}"
}

# python_client NAME PYTHON MODULE ROUTINE...: runs the Python script that is named as the test is,
# with the small blocks of lapack/lapack.sh.
python_client() {
    local folder
    folder=$("$2" -c "import importlib.util as u; print(u.find_spec('$3').origin)" 2>/dev/null)
    check_if_present "${folder:-$3}" "$1 $3" \
        same_on_device "${*:4}" "$(small_blocks)" "$2" "${0%.test}.py" "$3"
}

pip_python=${TEST_PIP_PYTHON:-python3}
