// What the tool asks about the machine, and the signals that stop it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>

namespace scanbench {

using Environment = std::map<std::string, std::string>;

std::filesystem::path executable_path();

// The folder that holds kernels/, configs/ and resources/, in a build tree or an installation.
std::filesystem::path data_folder();

// The tool's own shaders, Lua and templates.
std::filesystem::path resources_folder();

// scanbench's folder among the user's caches. Empty if the user has none.
std::filesystem::path cache_folder();

// Steady, from an arbitrary start.
double wall_seconds();

std::string os_description();
std::uint64_t host_memory_bytes();
Environment own_environment();

// From now on SIGINT and SIGTERM are only noted. stop_signal() is the one that came, or 0.
void catch_stop_signals();
int stop_signal();

}  // namespace scanbench
