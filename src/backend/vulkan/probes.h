// Tests what a driver claims, so that its faults are not laid on a kernel. Each probe runs once, when first asked.
#pragma once

#include <cstdint>
#include <map>
#include <optional>

namespace scanbench {

class Harness;

class DriverProbes {
 public:
  explicit DriverProbes(Harness& harness) : harness_(harness) {}

  // How many lanes a subgroup has in a pipeline that is built for `claimed`.
  std::uint32_t subgroup_size(std::uint32_t claimed);

  // After how many iterations the driver ends a loop by itself; 0 if it lets loops finish.
  std::uint32_t loop_cap();

 private:
  // The greatest word that the shader writes.
  std::uint32_t run(const char* file, std::uint32_t count, std::uint32_t subgroup_size);

  Harness& harness_;
  std::map<std::uint32_t, std::uint32_t> subgroup_sizes_;
  std::optional<std::uint32_t> loop_cap_;
};

}  // namespace scanbench
