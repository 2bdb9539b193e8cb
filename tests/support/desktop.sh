# What the scripts that drive Traceloom from outside share. Source it under with-desktop.
# shellcheck shell=bash
set -euo pipefail

source_dir=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
id=io.github.traceloom.Traceloom
children=()
n_cases=0

clean_up() {
  gapplication action $id quit &>/dev/null || true
  [ ${#children[@]} -eq 0 ] || kill "${children[@]}" 2>/dev/null || true
}
trap clean_up EXIT
trap 'echo "Failed in line $LINENO of ${BASH_SOURCE[0]}: $BASH_COMMAND" >&2' ERR
set -o errtrace

# run_cases FUNCTION...: reports in TAP. The first failure ends the script.
run_cases() {
  local case

  echo "1..$#"
  for case; do
    "$case" >&2
    n_cases=$((n_cases + 1))
    echo "ok $n_cases ${case//_/ }"
  done
}

# await COMMAND...: repeats it until it succeeds. The time limit only turns a hang into a failure.
await() {
  local limit=$((SECONDS + 120))

  until "$@"; do
    if [ $SECONDS -gt $limit ]; then
      echo "Never happened: $*; the window is \"$(title)\" and $(status)" >&2
      return 1
    fi
    sleep 0.1
  done
}

has_owner() {
  [ "$(gdbus call --session --dest org.freedesktop.DBus --object-path /org/freedesktop/DBus \
    --method org.freedesktop.DBus.NameHasOwner "$1")" = '(true,)' ]
}
has_no_owner() { ! has_owner "$1"; }

call() {
  gdbus call --session --dest $id --object-path /io/github/traceloom/Traceloom/window/1 \
    --method "org.gtk.Actions.$1" "${@:2}"
}

status() { call Describe status 2>&1 || true; }
title() { xdotool getactivewindow getwindowname 2>/dev/null || true; }
# shellcheck disable=SC2053 # it is a pattern
has_title() { [[ $(title) == $1 ]]; }

# shows STATUS [TAB-PATTERN]: whether the window is active, with that status and that current tab.
shows() { has_title "${2:+$2 – }Traceloom" && [[ $(status) == *"<'$1'>"* ]]; }

close_tab() { call Activate close-tab '[]' '{}' >/dev/null; }

# start PROGRAM [ARGUMENT...]: starts Traceloom with fatal warnings.
start() {
  G_DEBUG=fatal-warnings "$@" &
  app=$!
  await has_owner $id
}

# Fails if a program from start() has not ended well.
quit() {
  gapplication action $id quit
  await has_no_owner $id
  [ -z "${app:-}" ] || wait "$app"
  app=
}

# Programs that start after this can be read by screen_reader.
start_accessibility() {
  local launcher

  for launcher in /usr/{libexec,lib,lib/at-spi2-core}/at-spi-bus-launcher; do
    [ ! -x "$launcher" ] || break
  done
  unset GTK_A11Y
  "$launcher" --launch-immediately &>/dev/null &
  children+=($!)
  await has_owner org.a11y.Bus
  await screen_reader list
}

screen_reader() { "$source_dir/tests/support/screen-reader" "$@"; }

# reads PATTERN: whether something on the screen, as "ROLE: NAME", matches an extended regex.
reads() { grep -qE -- "$1" <<<"$(screen_reader list)"; }
