#!/usr/bin/env bash
# Every acquire and release in the library's source has a mutant that weakens it, and names its partner.
set -euo pipefail

# The lines that pass one of these orders to a call, as FILE:LINE:TEXT.
lines_with() { grep -RnE "^([^/]|/[^/])*[(, ]($1|acq_rel|seq_cst)[,)]" lib/warpring | sed -E 's|^[^:]*/||'; }

in_source=$({
  lines_with acquire | cut -d: -f1,2 | sed 's/^/no_acquire@/'
  lines_with release | cut -d: -f1,2 | sed 's/^/no_release@/'
} | sort)
hunted=$(stress/stress --mutants --list | grep -oE '^no_(acquire|release)@[^ ]+' | sort)
[[ -n $in_source ]]
diff <(echo "$in_source") <(echo "$hunted")

if lines_with 'acquire|release' | grep -vE '// \([0-9]+\) Pairs with'; then
  echo "these do not name their partner" >&2
  exit 1
fi
