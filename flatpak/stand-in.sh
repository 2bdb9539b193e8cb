# What flatpak/test makes of Debian's packages, so that it needs no Flatpak remote.
# shellcheck shell=bash

# The Debian releases whose source packages have the manifest's tarballs. The newest version counts,
# unless the manifest says PACKAGE/RELEASE.
sources_releases=(trixie bookworm)

# No more than the GNOME runtime has. What it lacks has to come from the manifest.
platform_packages=(bash dash coreutils libc-bin libadwaita-1-0 librsvg2-common adwaita-icon-theme
  fonts-cantarell libarchive13 libdw1 libexpat1 libgtksourceview-5-0 libstdc++6)
sdk_packages=("${platform_packages[@]}" autoconf automake diffutils file findutils g++
  gcc gettext grep libadwaita-1-dev libc6-dev libdw-dev libexpat1-dev libglib2.0-bin
  libarchive-dev libgtksourceview-5-dev libtool make mawk
  meson nasm pkgconf sed shared-mime-info desktop-file-utils)

# fetch_sources MANIFEST FOLDER: lays the pinned tarballs out for --extra-sources.
fetch_sources() (
  local manifest=$1 archive release package checksum url file
  local apt=(apt-get -qq -o "Dir::Etc::sourcelist=$2/sources.list" -o Dir::Etc::sourceparts=/dev/null
    -o "Dir::State::lists=$2/apt" -o "Dir::Cache=$2/apt" -o "APT::Sandbox::User=$(id -un)"
    -o Acquire::Retries=3)

  mkdir -p "$2/apt/partial" && cd "$2" || exit
  # shellcheck disable=SC2016 # apt expands it
  archive=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | head -n 1)
  for release in "${sources_releases[@]}"; do
    echo "deb-src $archive $release main"
  done >sources.list
  "${apt[@]}" update || exit

  while read -r package checksum url; do
    "${apt[@]}" source --download-only --tar-only "$package"
    file=$(sha256sum "${package%/*}"_*.orig.tar.* | sed -n "s/^$checksum  //p")
    [ -n "$file" ] && install -D "$file" "downloads/$checksum/${url##*/}" || exit
  done < <(jq -r '.modules[].sources[] | select(.url) | "\(."x-debian-source") \(.sha256) \(.url)"' "$manifest")
)

# Prints the files of some packages and of all they depend on, from /usr.
list_files() {
  apt-cache depends --recurse --installed --important "$@" | grep '^[a-z0-9]' |
    { xargs dpkg -L 2>/dev/null || true; } |
    sed -nE 's,^/(usr/)?((s?bin|lib|lib64|libexec|include|share)/),\2,p' | sort -u |
    grep -vE '^share/(doc|man|locale)/|/dri/|libLLVM'
}

# export_runtime MANIFEST NAME PACKAGE...: adds a runtime to the repository in this folder.
export_runtime() {
  local manifest=$1 name=$2 usr=$PWD/$2/usr

  mkdir -p "$name/files" "$usr/etc"
  list_files "${@:3}" | tar -C /usr --no-recursion --ignore-failed-read -cT - 2>/dev/null | tar -C "$usr" -x

  # What the packages' scripts would have made.
  cp -a /etc/{alternatives,fonts} "$usr/etc"
  ln -s ../sbin/ldconfig "$usr/bin/"
  : >"$usr/etc/ld.so.conf"
  if [ -e "$usr/bin/gcc" ]; then
    ln -s gcc "$usr/bin/cc"
    ln -s mawk "$usr/bin/awk"
    (cd "$usr/bin" && ln -s aclocal-1.* aclocal && ln -s automake-1.* automake)
  fi
  (cd /usr && cp -a --parents share/mime share/glib-2.0/schemas/*.compiled \
    lib/*/gdk-pixbuf-2.0/*/loaders.cache lib/locale/C.utf8 "$usr")

  jq -r --arg name "$name" --arg arch "$(flatpak --default-arch)" \
    '"/\($arch)/\(."runtime-version")" as $rest |
      "[Runtime]", "name=\($name)", "runtime=\(.runtime)\($rest)", "sdk=\(.sdk)\($rest)"' \
    "$manifest" >"$name/metadata"
  flatpak build-export --runtime --disable-fsync repo "$name" "$(jq -r '."runtime-version"' "$manifest")"
  rm -rf "$name"
}

# install_stand_ins MANIFEST FOLDER
install_stand_ins() (
  local platform sdk

  platform=$(jq -r .runtime "$1") sdk=$(jq -r .sdk "$1")
  mkdir "$2"
  cd "$2" || exit
  ostree init --repo=repo --mode=bare-user-only
  export_runtime "$1" "$platform" "${platform_packages[@]}"
  export_runtime "$1" "$sdk" "${sdk_packages[@]}"

  flatpak remote-add --user --no-gpg-verify stand-in "file://$PWD/repo"
  flatpak install --user --noninteractive stand-in "$platform" "$sdk"
)
