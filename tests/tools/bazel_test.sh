#!/usr/bin/env bash
# tools/bazel on a fresh machine, with a stand-in for the installer.
set -euo pipefail
source tests/support/expect.sh

bin=$TEST_TMPDIR/bin
mkdir "$bin"
for tool in bash cat chmod cut dirname echo env flock grep mkdir rm sha256sum touch uname; do
  ln -s "$(type -P "$tool")" "$bin/$tool"
done
export WARPRING_CACHE="$TEST_TMPDIR/a cache" PATH=$bin

expect 2 'none of micromamba, mamba or conda' tools/bazel version
expect 0 '^version$' env BAZEL_REAL="$bin/echo" tools/bazel version

cat >"$bin/conda" <<'END'
#!/usr/bin/env bash
while [[ $1 != --prefix ]]; do shift; done
[[ ! -e $2 ]] || exit 9
mkdir -p "$2/bin"
[[ -z ${INTERRUPT:-} ]] || kill -KILL $PPID
printf '#!/usr/bin/env bash\nprintf "[%%s]" "$@"\n' >"$2/bin/bazel-real"
chmod +x "$2/bin/bazel-real"
END
chmod +x "$bin/conda"

expect 137 'creating the build environment' env INTERRUPT=1 tools/bazel version
expect 0 'creating the build environment' tools/bazel version
rm "$bin/conda"
expect 0 '^\[--output_user_root=[^]]*\]\[run\]\[two words\]$' tools/bazel run 'two words'
