# shellcheck shell=bash disable=SC2154
# Compiles and links for macOS on Apple silicon, with Zig's clang and its copy of Apple's headers. Nothing runs.
need_packages file llvm python3-venv
once python python3 -m venv "$rig/python"
once zig "$rig/python/bin/pip" install --quiet ziglang==0.13.0
export ZIG_GLOBAL_CACHE_DIR=$rig/zig-cache
zig="$(echo "$rig"/python/lib/*/site-packages/ziglang/zig)"

BUILD_DIR=$rig/build capped 3600 "$root/scripts/build" --toolchain "$root/cmake/toolchains/macos.cmake" \
  "-DCMAKE_C_COMPILER=$zig;cc" "-DCMAKE_CXX_COMPILER=$zig;c++" -DCMAKE_BUILD_TYPE=None -DSCANBENCH_CUB=OFF \
  -DSCANBENCH_WERROR=ON "-DSCANBENCH_SOURCES=$("$root/scripts/library-sources")"
file "$rig/build/scanbench" | grep 'Mach-O 64-bit arm64 executable'
