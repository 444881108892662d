// The back end of every shader kernel. No code outside this folder calls Vulkan.
#pragma once

#include "backend/backend.h"
#include "cases/settings.h"

namespace scanbench {

// Each throws an Error that says what to install if there is no loader, no driver or no such device.
std::unique_ptr<DeviceBackend> make_vulkan_backend(const Settings& settings);
std::vector<Description> list_devices();

}  // namespace scanbench
