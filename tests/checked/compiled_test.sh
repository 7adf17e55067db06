#!/usr/bin/env bash
# The checked mode costs nothing when it is off. The arguments are compiled.cu's object file and nvcc.
set -euo pipefail
object=$1
PATH=$(dirname "$2"):$PATH

instructions() { cuobjdump -sass -fun "$1" "$object" | grep -oE '^ +/\*[0-9a-f]{4}\*/[^;]*;'; }

(($(instructions bare | wc -l) > 100))
diff <(instructions through_ref) <(instructions bare)
