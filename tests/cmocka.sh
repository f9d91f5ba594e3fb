#!/usr/bin/env bash
# Runs a cmocka program with TAP output, in the same clean environment as the test scripts.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/lib.sh"

plain CMOCKA_MESSAGE_OUTPUT=TAP "$@"
