# shellcheck shell=bash disable=SC2154
# Compiles every kernel with Intel's compiler, for Tiger Lake, Alchemist and Battlemage.
# shellcheck source=tests/ports/mesa.sh
source "$root/tests/ports/mesa.sh"
build_here
fetch_mesa
build_mesa
use_driver "$mesa"/usr/lib/*/libvulkan_intel.so "$mesa/build/src/intel/tools/libintel_noop_drm_shim.so"
for chip in tgl dg2 bmg; do INTEL_STUB_GPU_PLATFORM=$chip check_compiler $chip; done
