#!/bin/sh
# Applies the given patches to a fresh copy of the last good version, and tests that.
work=$(mktemp -d) || exit 125
trap 'rm -rf "$work"' EXIT
git -C service archive good | tar -x -C "$work" || exit 125
for patch; do git -C "$work" apply <"$patch" || exit 125; done
cd "$work" && sh check.sh
