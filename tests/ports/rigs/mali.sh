# shellcheck shell=bash disable=SC2154
# Compiles every kernel with Mesa's compiler for Mali-G610, a Vulkan 1.1 device, under qemu.
# shellcheck source=tests/ports/arm64.sh
source "$root/tests/ports/arm64.sh"
use_arm64_build
once mesa unpack_debian bookworm-backports arm64 "$rig/mesa" -t bookworm-backports mesa-vulkan-drivers mesa-drm-shim
export QEMU_LD_PREFIX=$rig/mesa VK_ICD_FILENAMES=$rig/mesa/usr/share/vulkan/icd.d/panfrost_icd.json
export QEMU_SET_ENV=LD_PRELOAD=libpanfrost_noop_drm_shim.so PAN_GPU_ID=a867 PAN_I_WANT_A_BROKEN_VULKAN_DRIVER=1
export MESA_SHADER_CACHE_DISABLE=true

capped_emulator 1800 "${tool[@]}" inspect --kernel all --type u32,f32 --json >g610.json
expect g610.json '(.device.name | test("Mali")) and (.cases | length == 14 and all(.passes | length > 0))'
