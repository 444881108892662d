# shellcheck shell=bash disable=SC2154
# Compiles every kernel with Mesa's compiler for Adreno 740.
# shellcheck source=tests/ports/mesa.sh
source "$root/tests/ports/mesa.sh"
build_here
build_mesa
use_driver "$mesa/build/src/freedreno/vulkan/libvulkan_freedreno.so" \
  "$mesa/build/src/freedreno/drm-shim/libfreedreno_noop_drm_shim.so"
FD_GPU_ID=740 check_compiler a740
