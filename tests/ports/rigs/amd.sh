# shellcheck shell=bash disable=SC2154
# Compiles every kernel with AMD's compiler, for Navi 21 in subgroups of 32 and 64.
# shellcheck source=tests/ports/mesa.sh
source "$root/tests/ports/mesa.sh"
build_here
fetch_mesa
use_driver "$mesa"/usr/lib/*/libvulkan_radeon.so "$mesa"/usr/lib/*/libamdgpu_noop_drm_shim.so
export AMDGPU_GPU_ID=navi21
check_compiler wave64
check_compiler wave32 --subgroup-size 32
