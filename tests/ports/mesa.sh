# shellcheck shell=bash disable=SC2154
# For the rigs that check other vendors' compilers.

# Mesa 25, in a root that the rigs share. Its shims play GPUs that compile shaders, and run nothing.
mesa=$(dirname "$rig")/mesa

fetch_mesa() {
  [[ ! -d $mesa/usr ]] || return 0
  need_packages mesa-vulkan-drivers
  use_private_apt "$mesa/apt" bookworm-backports
  private_apt download -t bookworm-backports mesa-vulkan-drivers mesa-drm-shim libdrm2 libdrm-amdgpu1
  for archive in ./*.deb; do dpkg -x "$archive" "$mesa"; done
}

# No package has Intel's shim, or Adreno's driver for this processor.
build_mesa() {
  [[ ! -e $mesa/built ]] || return 0
  need_packages bison flex glslang-tools libdrm-dev libexpat1-dev pkg-config python3-venv zlib1g-dev
  use_private_apt "$mesa/apt" bookworm-backports
  private_apt source --download-only -t bookworm-backports mesa || true # A mirror may lack Debian's own files, which are not needed.
  mkdir -p "$mesa/source"
  tar -xf mesa_*.orig.tar.?z --strip-components 1 -C "$mesa/source"
  python3 -m venv "$mesa/python"
  "$mesa/python/bin/pip" install --quiet mako meson packaging pyyaml
  PATH=$mesa/python/bin:$PATH meson setup --wipe "$mesa/build" "$mesa/source" -Dbuildtype=plain -Db_ndebug=true \
    -Dtools=drm-shim,intel -Dvulkan-drivers=freedreno -Dgallium-drivers= -Dplatforms= -Dglx=disabled -Dopengl=false \
    -Dllvm=disabled -Dzstd=disabled -Dxmlconfig=disabled >meson.log
  PATH=$mesa/python/bin:$PATH ninja --quiet -C "$mesa/build" src/intel/tools/libintel_noop_drm_shim.so \
    src/freedreno/drm-shim/libfreedreno_noop_drm_shim.so src/freedreno/vulkan/libvulkan_freedreno.so
  touch "$mesa/built"
}

# use_driver LIBRARY SHIM
use_driver() {
  echo "{\"file_format_version\": \"1.0.0\", \"ICD\": {\"library_path\": \"$1\", \"api_version\": \"1.3.0\"}}" >icd.json
  driver=(env "VK_ICD_FILENAMES=$PWD/icd.json" "LD_PRELOAD=$2" "LD_LIBRARY_PATH=$mesa/usr/lib/x86_64-linux-gnu"
    MESA_SHADER_CACHE_DISABLE=true)
}

# check_compiler NAME [FLAG...]: with default parameters, every type compiles within 30 s and 2 GB, and the usual ones
# with no spills. TYPES narrows that.
check_compiler() {
  (ulimit -d 2000000 && capped 3000 "${driver[@]}" "$BUILD_DIR/scanbench" inspect --type "${TYPES:-all}" --json "${@:2}") >"$1.json"
  local usual='.cases[] | select(.type | test("^(u32|f32|u64)$"))'
  need_packages jq
  jq -r '.device.name, "longest compilation: \([.cases[].compile_seconds] | max) s"' "$1.json"
  jq -r "$usual"' | [.kernel, .type, ([.passes[]? | .registers] | max), ([.passes[]? | .spills] | max), .params] | tojson' "$1.json"
  expect "$1.json" "[$usual | .passes[].spills] | all(. == 0)"
  expect "$1.json" 'all(.cases[]; .compile_seconds <= 30)'
}
