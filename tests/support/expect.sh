# shellcheck shell=bash
# expect CODE PATTERN COMMAND...
# Ends the script unless COMMAND exits with CODE and prints a line that matches PATTERN.
expect() {
  local wanted=$1 pattern=$2 code=0 output
  shift 2
  output=$("$@" 2>&1) || code=$?
  if ((code != wanted)) || ! grep -qE -- "$pattern" <<<"$output"; then
    printf 'FAILED: %s\nwanted exit code %s and /%s/, and got exit code %s and:\n%s\n' \
      "$*" "$wanted" "$pattern" "$code" "$output" >&2
    exit 1
  fi
}
