# shellcheck shell=bash disable=SC2154
# For the rigs that run the Arm64 build under qemu.

# Builds the package, unpacks it here, and sets `tool` to the command that runs it.
use_arm64_build() {
  local rig=${rig%/*}/arm64 # The rigs share one build.
  need_packages g++-aarch64-linux-gnu qemu-user
  once sysroot unpack_debian bookworm arm64 "$rig/sysroot" libc6-dev mesa-vulkan-drivers libvulkan-dev libvulkan-volk-dev \
    libshaderc-dev glslang-dev spirv-tools spirv-headers libcli11-dev nlohmann-json3-dev libbenchmark-dev libfmt-dev \
    libcereal-dev libutfcpp-dev libuv1-dev liblua5.4-dev libspirv-cross-c-shared-dev libkainjow-mustache-dev
  package_for arm64 "-DCMAKE_SYSROOT=$rig/sysroot"
  tar -xf "$rig"/build/scanbench-*-linux-aarch64.tar.gz --strip-components 1
  export QEMU_LD_PREFIX=$rig/sysroot

  # The tool starts its own file again as the worker, so the kernel must know to hand such files to qemu. Where it does
  # not (qemu-user-binfmt teaches it), Linux 6.7 and later can be told inside a namespace, which leaves the machine as it is.
  tool=(bin/scanbench)
  if ! capped_emulator 60 "${tool[@]}" --version &>/dev/null; then
    local elf_machine=':arm64:M:18:\xb7\x00::/usr/bin/qemu-aarch64:'
    mkdir formats
    # shellcheck disable=SC2016 # The inner shell expands them.
    tool=(unshare --map-root-user --mount bash -c
      'mount -t binfmt_misc none formats && echo "$0" >formats/register && exec "$@"' "$elf_machine" "${tool[@]}")
  fi
}
