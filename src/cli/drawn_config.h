// --draw: a config of workloads drawn at random, so that a claim can be checked on cases that nobody tuned for.
//
// A seed gives the same workloads on every platform and in every release. So the lists and the order of the draws in
// drawn_config.cpp never change: another distribution is another kind.
#pragma once

#include <string>

#include "cli/options.h"

namespace scanbench {

// The text of the config that --draw, --draw-size and --seed ask for.
std::string drawn_config(const GivenOptions& flags);

// What completion offers for --draw.
Names draw_choices();

}  // namespace scanbench
