#!/bin/sh
# A folder includes only folders above it in the table of docs/architecture.md, and only cli/
# prints or exits.
set -eu
# shellcheck disable=SC2016 # the backquotes are Markdown's
folders=$(sed -n '/^## Folders/,/^## Reports/s/^| `\([a-z]*\)\/` |.*/\1/p' docs/architecture.md)
[ "$(echo "$folders" | sort)" = "$(cd src && for each in */; do echo "${each%/}"; done | sort)" ] || {
    echo "docs/architecture.md does not list the folders of src/"
    exit 1
}

allowed='' faults=0
for folder in $folders; do
    allowed="$allowed${allowed:+|}$folder"
    if grep -rn '^#include "' "src/$folder" | grep -vE "#include \"($allowed)/"; then
        faults=1
    fi
done
if grep -rnE --exclude-dir=cli --include='*.c' \
    '^[^"]*\<((printf|puts|perror|_?exit|abort)\(|(stdout|stderr)[,)])' src; then
    faults=1
fi
exit $faults
