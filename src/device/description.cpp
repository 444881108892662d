#include "device/description.h"

#include <algorithm>

#include "base/error.h"

namespace scanbench {
namespace {

std::string listing(const std::vector<Description>& devices) {
  std::string text;
  for (std::size_t i = 0; i < devices.size(); ++i) {
    const Description& device = devices[i];
    text += fmt::format("\n  {}: {} ({}){}{}", i, device.name, device.type, device.unusable.empty() ? "" : ": ",
                        device.unusable);
  }
  return text;
}

}  // namespace

std::size_t choose_device(const std::vector<Description>& devices, const std::string& wanted) {
  const std::string text = folded(wanted);
  const bool by_kind = text.empty() || text == "gpu" || text == "cpu";
  const bool by_index = text.size() <= 2 && text.find_first_not_of("0123456789") == std::string::npos;
  const auto matches = [&](std::size_t i) {
    if (by_kind) return text.empty() || devices[i].is_cpu() == (text == "cpu");
    if (by_index) return std::stoul(text) == i;
    return folded(devices[i].name).find(text) != std::string::npos;
  };
  std::vector<std::size_t> found;
  for (std::size_t i = 0; i < devices.size(); ++i) {
    if (devices[i].unusable.empty() && matches(i)) found.push_back(i);
  }
  if (found.empty()) {
    throw Error(kNothingRan,
                fmt::format("no usable device{}. Install the GPU's Vulkan driver, or give --device one of:{}",
                            text.empty() ? "" : " matches \"" + wanted + '"', listing(devices)));
  }
  if (found.size() > 1 && !by_kind) {
    throw usage_error(R"(--device "{}" fits several devices; give an index:{})", wanted, listing(devices));
  }
  return *std::ranges::max_element(found, {}, [&](std::size_t i) {
    return std::tuple(!devices[i].is_cpu(), devices[i].type == "discrete", devices[i].limits.memory_bytes);
  });
}

}  // namespace scanbench
