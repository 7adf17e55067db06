#!/usr/bin/env bash
# The command line of //stress:litmus.
set -euo pipefail
source tests/support/expect.sh

litmus=$PWD/$1
cd "$TEST_TMPDIR"

write_test() {
  printf 'PTX one\n{ x=0; }\nP0@cta 0,gpu 0 ;\n%s ;\nexists (x == 1)\n' "$2" >"$1"
}
write_test yes.litmus 'st.weak x, 1'
write_test no.litmus 'st.weak x, 2'
write_test barrier.litmus 'bar.cta.sync 0'
write_test typo.litmus 'st.weak x 1'

expect 0 '^yes.litmus: holds$' "$litmus" no.litmus yes.litmus
expect 0 '^no.litmus: fails$' "$litmus" no.litmus yes.litmus
expect 0 '^barrier.litmus: unsupported .*line 4.*bar.cta.sync' "$litmus" barrier.litmus
expect 2 '^typo.litmus: line 4: expected' "$litmus" typo.litmus
expect 2 '^missing.litmus: cannot open it' "$litmus" missing.litmus
expect 2 '^yes.litmus: holds$' "$litmus" missing.litmus yes.litmus
expect 2 'FILE is required' "$litmus"

mkdir elsewhere
cd elsewhere
BUILD_WORKING_DIRECTORY=$TEST_TMPDIR expect 0 '^yes.litmus: holds$' "$litmus" yes.litmus
