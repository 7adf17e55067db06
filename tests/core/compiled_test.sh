#!/usr/bin/env bash
# Reads the machine code of compiled.cu: see unmerged_atomic_ref.h. The arguments are its object file and nvcc.
set -euo pipefail
object=$1
PATH=$(dirname "$2"):$PATH

# Prints how many of a kernel's shuffles come after a branch.
shuffles_after_a_branch() {
  cuobjdump -sass -fun "$1" "$object" |
    awk '/Function :/ { branched = 0 } / BRA / { branched = 1 } / SHFL/ { n += branched } END { print n + 0 }'
}

wide=$(shuffles_after_a_branch wide)
narrow=$(shuffles_after_a_branch narrow)
unprotected=$(shuffles_after_a_branch unprotected)
echo "wide: $wide, narrow: $narrow, unprotected: $unprotected"
((wide == 0))
((narrow == 0))
((unprotected > 0)) # This compiler merges the additions, and the search finds it.
