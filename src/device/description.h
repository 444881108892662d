// A device as a plain value, and choosing one.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "device/limits.h"

namespace scanbench {

struct Description {
  std::string name;
  std::string type;  // discrete, integrated, virtual, other or cpu.
  std::string vendor;
  std::uint32_t vendor_id = 0;
  std::uint32_t device_id = 0;
  std::string driver;
  std::string driver_version;
  std::string api;
  std::array<std::uint8_t, 16> uuid{};
  double timestamp_period_ns = 0;
  Limits limits;
  std::string unusable;  // Why scanbench cannot run on it; empty if it can.

  [[nodiscard]] bool is_cpu() const { return type == "cpu"; }
};

// `wanted` is an index, part of a name, `gpu`, `cpu`, or empty for the best.
std::size_t choose_device(const std::vector<Description>& devices, const std::string& wanted);

}  // namespace scanbench
