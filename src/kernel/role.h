// What a kernel is in a run for. Only this file knows the baselines by name.
#pragma once

#include <string_view>

namespace scanbench {

enum class Role {
  Scan,
  Copy,
  Library,  // A baseline on the same device.
  Cpu
};

constexpr const char* kCopyBaseline = "copy";
constexpr const char* kCubBaseline = "cub";
constexpr const char* kCpuBaseline = "cpu";

constexpr Role role_of(std::string_view kernel) {
  if (kernel == kCopyBaseline) return Role::Copy;
  if (kernel == kCubBaseline) return Role::Library;
  return kernel == kCpuBaseline ? Role::Cpu : Role::Scan;
}

constexpr bool is_baseline(std::string_view kernel) { return role_of(kernel) != Role::Scan; }

}  // namespace scanbench
