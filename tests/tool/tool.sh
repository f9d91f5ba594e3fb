# shellcheck shell=bash
# Sourced by the scripts in this folder. They run on PoCL, under the layer that can make it misbehave.
# shellcheck source=tests/harm/layer.sh
. "$(dirname "${BASH_SOURCE[0]}")/../harm/layer.sh"

# shuntblas ARGUMENT...: runs the command, and keeps its output in $out and $err.
shuntblas() { run plain "$tool" "$@"; }

# refused STATUS PATTERN COMMAND...: it ends with that status, and its last words match.
refused() {
    local expected=$1 pattern=$2 status=0
    shift 2
    "$@" || status=$?
    equal "$status" "$expected" && has <(tail -n 1 "$err") "^shuntblas: .*$pattern"
}

# without_opencl COMMAND...
without_opencl() { OCL_ICD_VENDORS=$(mktemp -d -p "$scratch") "$@"; }

# fresh_home: the rest of a check sees no tuned profile, journal or cost model of another's.
fresh_home() { XDG_CACHE_HOME=$(mktemp -d -p "$scratch") XDG_CONFIG_HOME=$(mktemp -d -p "$scratch"); }

# key FILE SECTION KEY: its value in a profile that the command wrote.
key() { sed -n "/^\[$2\]/,/^\$/s/^$3 = //p" "$1"; }
