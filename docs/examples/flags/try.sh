#!/bin/sh
# Builds readings.c with the given flags, in a folder of its own, and runs it.
work=$(mktemp -d) || exit 125
trap 'rm -rf "$work"' EXIT
gcc -O1 -fsigned-char "$@" readings.c -o "$work/readings" -lm || exit 125
"$work/readings"
