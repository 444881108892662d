// Matches what a plan gives a dispatch with what its shader declares. Each function throws a Failure in the author's
// words: `compile_error` if the two disagree, and `unsupported` if the device's limits are in the way.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "plan/plan.h"
#include "shader/needs.h"

namespace scanbench {

using AddressOf = std::function<std::uint64_t(const Region&)>;

// Letter case and underscores do not count, so that the block CarryIn answers to carry_in.
bool same_name(const std::string& a, const std::string& b);

// The bytes of a block. `what` names it in messages.
std::vector<std::byte> pack(const Member& block, const Arguments& arguments, const AddressOf& address_of,
                            const std::string& what);

Specialization specialize(const Needs& needs, const std::map<std::string, Number>& constants);

// One descriptor: a region, or else the contents of a uniform block.
struct Descriptor {
  const Binding* binding;
  std::uint32_t item = 0;  // In an array of blocks.
  Region region;
  std::vector<std::byte> contents;
};

struct Call {
  std::vector<Descriptor> descriptors;
  std::vector<std::byte> push;
};

// Of a step that dispatches.
Call match_arguments(const Step& step, const Needs& needs, const Limits& limits, const AddressOf& address_of);

}  // namespace scanbench
