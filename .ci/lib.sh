# shellcheck shell=bash
# Sourced by each stage. A stage runs alone once .ci/prepare has, and builds in build/ or build-ci/.
# It prints a PASS: or FAIL: line for each result, as Automake does.
set -u -o pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
work=$root/build-ci
# shellcheck disable=SC2034 # for the stages
venv=$work/venv
cd "$root" || exit
mkdir -p "$work"
export POCL_CACHE_DIR=${POCL_CACHE_DIR:-$root/build/pocl-cache}
MAKEFLAGS="--silent --no-print-directory -j$(nproc)"
export MAKEFLAGS

# step DESCRIPTION COMMAND...: a failure ends the stage.
step() {
    if "${@:2}"; then
        echo "PASS: $1"
    else
        echo "FAIL: $1"
        exit 1
    fi
}

# enter NAME: goes to a new, empty folder.
enter() { rm -rf "${work:?}/$1" && mkdir "$work/$1" && cd "$work/$1" || exit; }

# configured NAME [OPTION]...: goes to a new build folder.
configured() {
    enter "$1"
    step "$1: configure" "$root/configure" --quiet --disable-dependency-tracking "${@:2}"
}

# Goes to the build folder of bootstrap.sh, which several stages share to save time.
in_main_build() {
    mkdir -p "$root/build" && cd "$root/build" || exit
    [[ -f Makefile ]] || step "configure" ../configure --quiet --enable-werror
}

# tracked PATTERN...: the project's files.
tracked() { git -C "$root" ls-files -- "$@"; }

# suite TARGET [VARIABLE=VALUE]...: runs tests, showing the logs of those that fail.
suite() { make VERBOSE=1 "$@"; }
