// With process.h, everything that the tool asks of the operating system. posix.cpp has the one implementation.
#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>

namespace scanbench {

std::filesystem::path executable_path();

// The folder that holds kernels/ and configs/, in a build tree or an installation.
std::filesystem::path data_folder();

// Steady, from an arbitrary start.
double wall_seconds();

std::string os_description();
std::uint64_t host_memory_bytes();
bool is_terminal(std::FILE* stream);

// The text with the home folder, and the user's and the host's name in paths, replaced.
std::string without_private_names(std::string text);

// Readers see the old contents or the new, never a part, whatever happens meanwhile. Throws std::system_error.
void replace_file(const std::filesystem::path& path, std::string_view contents);

// From now on SIGINT and SIGTERM are only noted. stop_signal() is the one that came, or 0.
void catch_stop_signals();
int stop_signal();

}  // namespace scanbench
