// Settles what a command is asked to do: its defaults, then the config, and then the flags.
#pragma once

#include "cli/config.h"

namespace scanbench {

Request make_request(Command command, const GivenOptions& flags, const Config& config);

}  // namespace scanbench
