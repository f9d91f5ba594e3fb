#!/bin/sh
# Usage: embed.sh LIST FOLDER FILE...
# Prints C that defines LIST, an array of the named files of FOLDER (see embedded.h).
set -eu
list=$1
folder=$2
shift 2
printf '#include "base/embedded.h"\nconst struct embedded_file %s[] = {\n' "$list"
for file; do
    test -r "$folder/$file"
    printf '{"%s",\n' "${file##*/}"
    od -An -v -to1 "$folder/$file" | sed 's/ /\\/g; s/.*/"&"/'
    printf '},\n'
done
printf '{0, 0}};\n'
