#!/bin/sh
# The example, linked to the shared library, finds its sweep of 4000 Hz a second on both back ends.
set -eu
for backend in cpu cuda; do
    "$1/examples/spectrogram" $backend | awk '
        { print; if (($3 - 4000 * $1) ^ 2 > 16 ^ 2) wrong = 1 }
        END { exit wrong || NR != 8 }'
done
