#!/usr/bin/env bash
# Reads the machine code of compiled.cu. The arguments are its object file and nvcc.
set -euo pipefail
object=$1
PATH=$(dirname "$2"):$PATH

# No local memory in any of the three rotating kernels.
usage=$(cuobjdump -res-usage "$object" | grep -A1 rotating | grep STACK)
echo "$usage"
(($(wc -l <<<"$usage") >= 3))
if grep -vE 'STACK:0 .*LOCAL:0 ' <<<"$usage"; then exit 1; fi

# For each architecture, two stores of 8 bytes, the item and a wide state, and one of 4, a narrow state.
stores=$(cuobjdump -sass -fun push_spike "$object" | grep -oE '\bSTG?\.E[.A-Z0-9]*')
echo "$stores"
(($(grep -c '\.64' <<<"$stores") == 2 * $(grep -vc '\.64' <<<"$stores")))
