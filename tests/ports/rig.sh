# shellcheck shell=bash
# What scripts/test-ports gives each file in rigs/. Such a file says on its second line what it checks. It starts in an
# empty folder, and fails at the first command that fails.
#   $root       the checkout
#   $rig        a folder that is kept between runs
#   $BUILD_DIR  this machine's own build, after build_here
: "${root:?}" "${rig:?}" "${BUILD_DIR:?}"
# shellcheck source=scripts/private-apt.sh
source "$root/scripts/private-apt.sh"

# capped SECONDS COMMAND...: every run goes through this, since a shader compiler can take all of a machine's memory.
capped() (
  ulimit -c 0 -v 6000000
  exec timeout --kill-after 10 "$@"
)

# The same for Wine and qemu, which reserve far more addresses than they use.
capped_emulator() (
  ulimit -c 0 -d 4000000
  exec timeout --kill-after 10 "$@"
)

need_packages() { "$root/scripts/install-packages" --and "$@"; }

# once NAME COMMAND...: a step of the set-up, which is skipped after it has succeeded.
once() {
  [[ ! -e $rig/$1.done ]] || return 0
  "${@:2}"
  touch "$rig/$1.done"
}

# unpack_debian RELEASE ARCHITECTURE FOLDER PACKAGE...: those packages and all that they need, as a root of their own.
unpack_debian() {
  local folder=$3 archive link
  use_private_apt "$rig/apt" "$1" "$2"
  private_apt install --download-only --no-install-recommends --yes "${@:4}"
  mkdir -p "$folder"
  for archive in "$rig"/apt/archives/*.deb; do dpkg -x "$archive" "$folder"; done
  find "$folder" -lname '/*' | while read -r link; do ln -sfn "$folder$(readlink "$link")" "$link"; done
  rm -rf "$rig/apt"
}

build_here() { "$root/scripts/build"; }

# package_for TOOLCHAIN [CMAKE_ARGUMENT...]: a cross build in $rig/build, with its package.
package_for() {
  BUILD_DIR=$rig/build "$root/scripts/package" --toolchain "$root/cmake/toolchains/$1.cmake" -DSCANBENCH_CUB=OFF \
    -DSCANBENCH_WERROR=ON "${@:2}"
}

# expect FILE FILTER: jq's filter must be true of that JSON.
expect() {
  need_packages jq
  jq --exit-status "$2" "$1" >/dev/null || { echo "$1 fails: $2" >&2 && return 1; }
}
