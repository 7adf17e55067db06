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

# The last shows that this compiler merges the additions, and that the search finds it.
for kernel in wide narrow unprotected; do echo "$kernel: $(shuffles_after_a_branch $kernel)"; done
(($(shuffles_after_a_branch wide) == 0))
(($(shuffles_after_a_branch narrow) == 0))
(($(shuffles_after_a_branch unprotected) > 0))
