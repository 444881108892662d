# shellcheck shell=bash disable=SC2154
# Runs the first command on a bare Debian that, like Ubuntu 22.04, has g++ 11 and no shaderc package. It needs root.
need_packages debootstrap git
debootstrap --variant=minbase --include=g++-11 bookworm system "$(debian_mirror)" >debootstrap.log
printf '%s\n' 'Package: libshaderc*' 'Pin: version *' 'Pin-Priority: -1' >system/etc/apt/preferences.d/no-shaderc
cp /etc/hosts system/etc/
git clone --quiet "$root" system/scanbench

capped 3600 unshare --mount --pid --fork --mount-proc --root system --wd /scanbench \
  env -u BUILD_DIR -u XDG_CACHE_HOME PATH=/usr/sbin:/usr/bin CC=gcc-11 CXX=g++-11 \
  scripts/run --kernel blelloch --n 1e7 --strict --out /first.json
[[ ! -e system/usr/include/shaderc ]]
expect system/first.json 'any(.benchmarks[]; .kernel == "blelloch")'
