#!/usr/bin/env bash
# The README's example is the one that is built and run.
set -euo pipefail
awk '/^```$/ { inside = 0 } inside { print } /^```cpp$/ { inside = 1 }' README.md | diff - docs/examples/first_queue.cu
