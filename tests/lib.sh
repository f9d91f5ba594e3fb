# shellcheck shell=bash
# shellcheck disable=SC2034 # the variables are for the scripts that source this file
# Sourced by every test script: TAP output, a clean environment, and ways to run a command preloaded.
#
#   TEST_BUILD_DIR    the build folder (default: the current folder)
#   TEST_NETLIB_DIR   Netlib's BLAS testers, their input files and the reference libblas.so.3
#   TEST_TIMEOUT      the seconds that one command may take
set -u -o pipefail
export LC_ALL=C

tests_dir=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
source_dir=$(dirname "$tests_dir")
build_dir=$(cd "${TEST_BUILD_DIR:-.}" && pwd)
programs=$build_dir/tests
library=$build_dir/.libs/libshuntblas.so
link_library=$build_dir/.libs/libshuntcblas.so
tool=$build_dir/shuntblas
system_libraries=/usr/lib/$(uname -m)-linux-gnu
netlib_dir=${TEST_NETLIB_DIR:-$system_libraries/blas}
openblas=$system_libraries/openblas-pthread
blis=$system_libraries/blis-pthread
time_limit=${TEST_TIMEOUT:-600}

scratch=$(mktemp -d)
export TEST_SCRATCH=$scratch
trap 'rm -rf "$scratch"' EXIT
out=$scratch/stdout
err=$scratch/stderr

unset "${!SHUNTBLAS_@}" LD_PRELOAD
export XDG_CACHE_HOME=$scratch/cache XDG_CONFIG_HOME=$scratch/config
# The drivers' compilers are slow, so their caches outlive a test.
export POCL_CACHE_DIR=${POCL_CACHE_DIR:-$build_dir/pocl-cache}
export CUDA_CACHE_PATH=${CUDA_CACHE_PATH:-$POCL_CACHE_DIR/nvidia}
mkdir -p "$POCL_CACHE_DIR"

# In a sanitized build the runtime has to be loaded ahead of the library.
sanitizer=$(ldd "$library" 2>/dev/null | awk '/lib[at]san/ { print $3 }')
preload=${sanitizer:+$sanitizer:}$library
# Mesa leaks in a module that it has unloaded, where no suppression can match.
[[ -z $sanitizer ]] || export OCL_ICD_VENDORS=${OCL_ICD_VENDORS:-pocl.icd}
# GCC 12's leak checker can misread the bounds of a driver's thread-local storage, and crash.
export ASAN_OPTIONS=${ASAN_OPTIONS:-allocator_may_return_null=1:intercept_tls_get_addr=0}
# LLVM gives a thread a signal stack of its own, which ASan would try to unmap when the thread ends.
ASAN_OPTIONS+=:use_sigaltstack=0
# A server has no standard error, so reports go to files, which `finish` looks at.
ASAN_OPTIONS+=:log_path=$scratch/sanitizer
export TSAN_OPTIONS=${TSAN_OPTIONS:-suppressions=$tests_dir/harm/races.supp}:log_path=$scratch/sanitizer
export LSAN_OPTIONS=${LSAN_OPTIONS:-suppressions=$tests_dir/leaks.supp:print_suppressions=0}
export UBSAN_OPTIONS=${UBSAN_OPTIONS:-halt_on_error=1:print_stacktrace=1}

started=$SECONDS
tests_run=0
tests_failed=0

# check DESCRIPTION COMMAND...: one test. A failure shows what the command, and its last `run`, printed.
check() {
    local description=$1
    shift
    tests_run=$((tests_run + 1))
    : >"$out" 2>"$err"
    if ("$@") >"$scratch/check.log" 2>&1; then
        echo "ok $tests_run - $description"
    else
        tests_failed=$((tests_failed + 1))
        echo "not ok $tests_run - $description"
        tail -q -n 40 "$scratch/check.log" "$out" "$err" | sed 's/^/# /'
    fi
}

# check_if_present FILE DESCRIPTION COMMAND...: skipped where a package is not installed.
check_if_present() {
    local needed=$1
    shift
    if [[ -e $needed ]]; then check "$@"; else skip "$1" "there is no $needed"; fi
}

# skip DESCRIPTION REASON
skip() {
    tests_run=$((tests_run + 1))
    echo "ok $tests_run - $1 # SKIP $2"
}

# skip_all REASON: ends a script that cannot run here.
skip_all() {
    echo "1..0 # SKIP $1"
    exit 0
}

# relay PREFIX COMMAND...: takes over the results of a program that uses support/tap.h.
relay() {
    local prefix=$1 line status=0
    shift
    "$@" >"$scratch/relay.log" 2>&1 || status=$?
    while IFS= read -r line; do
        case $line in
        "ok - "*) check "$prefix: ${line#* - }" true ;;
        "not ok - "*) check "$prefix: ${line#* - }" false ;;
        1..*) ;;
        *) echo "# $line" ;;
        esac
    done <"$scratch/relay.log"
    if ((status != 0)) || ! grep -q '^1\.\.[1-9]' "$scratch/relay.log"; then
        check "$prefix: runs to its end and succeeds (exit status $status)" false
    fi
}

# servers_have_ended: waits for this script's private servers, which may take 10 s to store their work.
servers_have_ended() {
    local file end=$((SECONDS + 20))
    while read -r file; do
        while grep -qsxzF "TEST_SCRATCH=$scratch" "${file%cmdline}environ"; do
            ((SECONDS < end)) || fail "the server ${file//[^0-9]/} does not end" || return
            sleep 0.05
        done
    done < <(grep -lsz '^--private=' /proc/[0-9]*/cmdline)
}

no_sanitizer_reports() { ! grep -rh --include='sanitizer.*' -m 1 -A 35 -E 'ERROR: |WARNING: Thread' "$scratch"; }

# finish: the last command of every script.
finish() {
    servers_have_ended || check "all servers end" false
    [[ -z $sanitizer ]] || check "no process has a sanitizer's report" no_sanitizer_reports
    echo "# took $((SECONDS - started)) s"
    echo "1..$tests_run"
    ((tests_failed == 0))
}

# Each of these four takes [NAME=VALUE]... COMMAND...
plain() { timeout -k 5 "$time_limit" env "$@"; }
preloaded() { plain LD_PRELOAD="$preload" "$@"; }
forced() { preloaded SHUNTBLAS_MODE=gpu "$@"; }
# Succeeds if the command does and its summary shows that the device ran.
on_device() {
    local log
    log=$(mktemp -p "$scratch")
    forced SHUNTBLAS_LOG=summary SHUNTBLAS_LOG_FILE="$log" "$@" && device_ran "$log"
}

# run COMMAND...: keeps the command's output in the files $out and $err.
run() { "$@" >"$out" 2>"$err"; }

# fail MESSAGE: says why, and returns failure.
fail() {
    echo "$*" >&2
    return 1
}

# has FILE PATTERN, lacks FILE PATTERN: about lines that match an extended regular expression.
has() { grep -Eq -- "$2" "$1" || fail "no line matches '$2' in: $(tail -n 20 "$1")"; }
lacks() { ! grep -E -- "$2" "$1" >&2 || fail "the lines above match '$2'"; }
# equal ACTUAL EXPECTED
equal() { [[ $1 == "$2" ]] || fail "got '$1', expected '$2'"; }

# holds EXPRESSION: in the shell's arithmetic.
holds() { (($1)) || fail "not true: $1"; }

# counter NAME: the last value that the step "counters" of tests/call printed in $out.
counter() { awk -v name="$1" '$1 == name { value = $2 } END { print value }' "$out"; }

# device_ran LOG [ROUTINE]...: the summary has device calls, of each routine named, and no rescue.
device_ran() {
    local log=$1 routine
    shift
    for routine in "${@:-[a-z0-9]+}"; do
        has "$log" "^shuntblas\[[0-9]+\]: $routine: gpu [1-9]" || return
    done
    lacks "$log" 'device-failed|no-device'
}

# profile NAME [LINE]...: writes a profile for SHUNTBLAS_TUNING and prints its path.
profile() {
    local path=$scratch/$1.ini
    shift
    printf '%s\n' '[profile]' 'format = 1' "$@" >"$path"
    echo "$path"
}

# transfer METHOD: the setting for a profile that moves data that way, pinned or mapped. It also
# sends small calls through the packing kernels, which would otherwise see only large ones.
transfer() {
    echo "SHUNTBLAS_TUNING=$(profile "$1" '[transfer]' "method = $1" \
        '[single]' 'direct_below = 0' '[double]' 'direct_below = 0')"
}
