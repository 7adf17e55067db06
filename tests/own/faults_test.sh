#!/usr/bin/env bash
# The suites make each further call that a user's queue has, and notice a bug in it.
set -euo pipefail
source tests/support/expect.sh
stress=$PWD/tests/own/rich_ring_host
cd "$TEST_TMPDIR"

for call in close group waiting group_waiting timed bulk size; do
  expect 1 'rich_ring on sim/random FAILED' env FAULT=$call "$stress" --scheduler random --seed 1 --runs 400 --no-shrink
done
expect 1 'rich_ring on sim/random FAILED: pairs' env FAULT=early_member "$stress" --scheduler random --seed 1 --runs 4000 --no-shrink
expect 0 'held' "$stress" --scheduler random --seed 1 --runs 4000

expect 1 'rich_ring on sim/complete FAILED: .*close' env FAULT=close "$stress" --scheduler complete --seed 1 --no-shrink
expect 0 ' complete$' "$stress" --scheduler complete --seed 1
