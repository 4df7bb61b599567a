# Sourced by each test: `feed` sends its arguments as frames, and `expect` looks for a whole line in the serial log.
set -eu
LOG=build/$(basename "$0" .test.sh).log

feed() {
  { printf '%s\r\n' "$@"; printf '\004'; } |
    timeout 20 qemu-system-arm -M "$BOARD" -display none -monitor none -no-reboot -serial stdio \
      -kernel build/firmware.elf >"$LOG" 2>build/qemu.log
}

expect() {
  grep -qxE "$1" "$LOG" || { echo "$0: expected \"$1\" in the serial log:"; cat "$LOG"; exit 1; }
}
