#include "device/driver_figures.h"

#include "base/names.h"

namespace scanbench {
namespace {

std::optional<std::uint64_t> figure_named(const DriverFigures& figures, const Names& names) {
  for (const auto& [name, value] : figures) {
    if (find_name(name, names)) return value;
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::uint64_t> registers_in(const DriverFigures& figures) {
  return figure_named(figures, {"Register Count", "VGPRs", "numUsedVgprs", "Number of GPRs", "Registers used"});
}

// Those of Mesa's drivers for AMD, Intel and Adreno. AMD's scalar registers spill into vector ones, which is cheap.
std::optional<std::uint64_t> spills_in(const DriverFigures& figures) {
  return figure_named(figures, {"Spilled VGPRs", "Spill Count", "STP Count"});
}

std::optional<std::uint64_t> instructions_in(const DriverFigures& figures) {
  return figure_named(figures, {"Instructions", "Instruction Count"});
}

}  // namespace scanbench
