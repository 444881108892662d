# shellcheck shell=bash disable=SC2154
# Builds the zip for Windows, and uses it under Wine, which reaches lavapipe.
need_packages g++-mingw-w64-x86-64-posix python3 python3-venv wine wine64 xvfb xauth procps
package_for windows "-DSCANBENCH_SOURCES=$("$root/scripts/library-sources")"

python_env=$("$root/scripts/python-env" "$root/tests/requirements.txt")
export WINEPREFIX=$rig/wine WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe=" LC_ALL=C.UTF-8
trap 'wineserver --kill || true' EXIT

# Wine's Vulkan needs a display.
BUILD_DIR=$rig/build capped_emulator 1800 xvfb-run --auto-servernum \
  "$python_env/bin/pytest" -q -rfE --tb=short -p no:cacheprovider --basetemp "$PWD/tests" "$root/tests/ports/under_wine.py"
