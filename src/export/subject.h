// What is exported, and its parameters for each subgroup size. An export runs on other devices than the one that
// verifies it, so that device has as little say in them as possible.
#pragma once

#include <cstdint>

#include "shader/variant.h"

namespace scanbench {

struct Subject {
  Kernel kernel;  // Of contract 1.
  Problem problem;
  Choice choice;
  Limits limits;    // Those that the shaders are held to.
  Variant variant;  // For the subgroup size of the device that verifies the export.

  // The user's values, then those of a named profile or else of the kernel's rule, then the first that fit.
  [[nodiscard]] Params params_at(std::uint32_t subgroup_size) const;

  // Whether a device that can narrow its subgroups from 32 to this size, as Intel's can, should do so.
  [[nodiscard]] bool narrows_to(std::uint32_t subgroup_size) const;
};

// The choice must name a subgroup size. Throws a Failure if no variant fits the device.
Subject choose_subject(const Kernel& kernel, const Problem& problem, const Choice& choice, const Limits& device);

}  // namespace scanbench
