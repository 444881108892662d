# shellcheck shell=bash disable=SC2154
# Verifies every kernel on SwiftShader, a second Vulkan driver, with subgroups of 4 and no 64-bit types.
need_packages chromium-common
build_here
export VK_ICD_FILENAMES=/usr/lib/chromium/vk_swiftshader_icd.json

capped 300 "$BUILD_DIR/scanbench" verify --kernel all --type u32,f32 --mode inclusive --n 1,70001 --strict --out scans.json
expect scans.json '(.context.scanbench.device.name | test("SwiftShader")) and (.verified | length >= 28)'

# What the device lacks is left out with the reason, and the rest is timed.
capped 300 "$BUILD_DIR/scanbench" --kernel lookback --type u32,u64 --n 70001 --cache warm --sample-time 0 --out timed.json
expect timed.json 'any(.benchmarks[]; .kernel == "lookback" and .type == "u32")'
expect timed.json 'any(.not_measured[]; .type == "u64" and .status == "unsupported" and (.reason | test("64")))'
