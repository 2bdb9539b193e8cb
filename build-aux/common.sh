# What build-aux/run, build-aux/check and .ci/run share. Source it; it sets $root.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# Each line: how to tell that it is there, then its package on Debian, Fedora and Arch.
# A test is a program's name, pc:MODULE for pkg-config, or - for what only dpkg is asked about.
needs_to_build='
cc              gcc                gcc              gcc
-               libc6-dev          glibc-devel      glibc
meson           meson              meson            meson
ninja           ninja-build        ninja-build      ninja
pkg-config      pkgconf            pkgconf          pkgconf
msgfmt          gettext            gettext          gettext
update-mime-database shared-mime-info shared-mime-info shared-mime-info
pc:zlib         zlib1g-dev         zlib-devel       zlib
-               libisal-dev        isa-l-devel      isa-l
c++             g++                gcc-c++          gcc
pc:expat        libexpat1-dev      expat-devel      expat
pc:yaml-0.1     libyaml-dev        libyaml-devel    libyaml
pc:libarchive   libarchive-dev     libarchive-devel libarchive
pc:libdw        libdw-dev          elfutils-devel   libelf
pc:otf2         libotf2-trace-dev  otf2-devel       otf2
pc:gtksourceview-5 libgtksourceview-5-dev gtksourceview5-devel gtksourceview5
pc:libadwaita-1 libadwaita-1-dev   libadwaita-devel libadwaita
-               librsvg2-common    librsvg2         librsvg
-               adwaita-icon-theme adwaita-icon-theme adwaita-icon-theme
-               fonts-cantarell    abattis-cantarell-fonts cantarell-fonts
'

needs_to_check='
clang-format          clang-format       clang-tools-extra    clang
clang-tidy            clang-tidy         clang-tools-extra    clang
shellcheck            shellcheck         ShellCheck           shellcheck
desktop-file-validate desktop-file-utils desktop-file-utils   desktop-file-utils
jq                    jq                 jq                   jq
otf2-print            otf2-tools         otf2                 otf2
xvfb-run              xvfb               xorg-x11-server-Xvfb xorg-server-xvfb
xauth                 xauth              xorg-x11-xauth       xorg-xauth
openbox               openbox            openbox              openbox
xdotool               xdotool            xdotool              xdotool
dbus-run-session      dbus               dbus-daemon          dbus
gdbus                 libglib2.0-bin     glib2                glib2
appstreamcli          appstream          appstream            appstream
mandoc                mandoc             mandoc               mandoc
zstd                  zstd               zstd                 zstd
zsh                   zsh                zsh                  zsh
-                     locales            glibc-locale-source  glibc
-                     at-spi2-core       at-spi2-core         at-spi2-core
-                     python3-pyatspi    python3-pyatspi      python-atspi
'

# shellcheck disable=SC2034 # for the scripts that source this
needs_for_flatpak='
flatpak         flatpak         flatpak         flatpak
flatpak-builder flatpak-builder flatpak-builder flatpak-builder
eu-strip        elfutils        elfutils        elfutils
jq              jq              jq              jq
'

is_present() {
  local probe=$1 debian=$2

  case $probe in
    -) ! command -v dpkg-query >/dev/null ||
      [ "$(dpkg-query -W -f '${db:Status-Status}' "$debian" 2>/dev/null)" = installed ] ;;
    pc:*) pkg-config --exists "${probe#pc:}" 2>/dev/null ;;
    *) command -v "$probe" >/dev/null ;;
  esac
}

# Installs what is missing from some tables like those above, or names it and fails.
ensure_packages() {
  local probe debian fedora arch as_root=()
  local missing_debian=() missing_fedora=() missing_arch=()

  while read -r probe debian fedora arch; do
    if [ -n "$probe" ] && ! is_present "$probe" "$debian"; then
      missing_debian+=("$debian") missing_fedora+=("$fedora") missing_arch+=("$arch")
    fi
  done <<<"$*"
  [ ${#missing_debian[@]} -gt 0 ] || return 0

  [ "$(id -u)" -eq 0 ] || as_root=(sudo)
  if ! command -v apt-get >/dev/null || ! command -v "${as_root[0]:-apt-get}" >/dev/null; then
    echo "Some packages are missing. Install them as root, then run this again:
  Debian, Ubuntu: apt-get install ${missing_debian[*]}
  Fedora:         dnf install ${missing_fedora[*]}
  Arch:           pacman -S ${missing_arch[*]}" >&2
    return 1
  fi

  echo "Installing ${missing_debian[*]}" >&2
  "${as_root[@]}" apt-get update -qq >&2 || echo "Going on with the package lists as they are" >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing_debian[@]}" >&2
}

ensure_build_packages() { ensure_packages "$needs_to_build"; }
ensure_check_packages() { ensure_packages "$needs_to_build" "$needs_to_check" "$@"; }

# build FOLDER [MESON-OPTION...]: configures once, and compiles.
build() {
  local folder=$1
  shift

  [ -f "$folder/build.ninja" ] || meson setup "$@" "$folder" "$root" >&2 || return
  ninja -C "$folder" >&2
}

passed=0
failed=0
skipped=()
unsteady=()

# step TITLE COMMAND...: counts a command as one test. It exits with 77 if the machine cannot run it.
step() {
  local title=$1 status=0
  shift

  echo "== $title"
  "$@" || status=$?
  if [ $status -eq 0 ]; then
    passed=$((passed + 1))
  elif [ $status -eq 77 ]; then
    skipped+=("$title")
    return 1
  else
    failed=$((failed + 1))
    echo "FAILED: $title"
    return 1
  fi
}

# Prints the UI tests that failed in the last run, or fails if there are none or others failed too.
list_failed_ui_tests() {
  jq -ser 'map(select(.result | IN("OK", "SKIP") | not) | .name)
    | select(length > 0 and all(test(":ui / "))) | .[] | sub(".* / "; "")' "$1/meson-logs/testlog.json"
}

# run_tests FOLDER [OPTION...]: runs Meson's tests and counts each of their cases. Input that goes
# through a real X server can be late on a busy machine, so a UI test that fails is run again on its
# own. It counts if it then passes twice running, and is named at the end.
run_tests() {
  local report=$1/meson-logs/testlog.junit.xml status=0 cases faults skips names

  rm -f "$report" "$1/meson-logs/testlog.json"
  meson test -C "$1" --no-rebuild --print-errorlogs "${@:2}" || status=$?
  cases=$(grep -os '<testcase ' "$report" | wc -l)
  faults=$(grep -osE '<(failure|error)\b' "$report" | wc -l)
  skips=$(grep -os '<skipped\b' "$report" | wc -l)
  passed=$((passed + cases - faults - skips))

  if [ $status -ne 0 ] && mapfile -t names < <(list_failed_ui_tests "$1") && [ ${#names[@]} -gt 0 ] &&
    meson test -C "$1" --no-rebuild --print-errorlogs --num-processes 1 --repeat 2 --logbase again \
      "${names[@]}"; then
    unsteady+=("${names[@]}")
  else
    failed=$((failed + (faults == 0 && status != 0 ? 1 : faults)))
  fi
}

conclude() {
  [ ${#unsteady[@]} -eq 0 ] || printf 'UNSTEADY: %s failed once\n' "${unsteady[@]}"
  [ ${#skipped[@]} -eq 0 ] || printf 'SKIPPED: %s\n' "${skipped[@]}"
  echo "$passed passed, $failed failed"
  [ "$failed" -eq 0 ]
}
