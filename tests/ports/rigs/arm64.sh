# shellcheck shell=bash disable=SC2154
# Builds the package for Linux on Arm64, and runs it under qemu, on Arm64's lavapipe.
# shellcheck source=tests/ports/arm64.sh
source "$root/tests/ports/arm64.sh"
use_arm64_build
export VK_ICD_FILENAMES=$QEMU_LD_PREFIX/usr/share/vulkan/icd.d/lvp_icd.aarch64.json

capped_emulator 3000 "${tool[@]}" verify --kernel all --timeout 300 --strict --out all.json
expect all.json '(.context.scanbench.os | test("aarch64")) and (.verified | length >= 7)'
capped_emulator 600 "${tool[@]}" --kernel lookback --type f32,f64 --op add,mul --n 70001 --cache warm --sample-time 0 \
  --strict --out timed.json
