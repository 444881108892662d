// libuv, with checked results. It hides the operating system from the rest of this folder, but for native.h.
#pragma once

#include <uv.h>

#include <string>
#include <system_error>

namespace scanbench {

// On Windows, libuv's errors have numbers of their own.
struct LibuvErrors : std::error_category {
  [[nodiscard]] const char* name() const noexcept override { return "libuv"; }
  [[nodiscard]] std::string message(int error) const override { return uv_strerror(error); }
};

inline void check_uv(int result, const char* action) {
  static const LibuvErrors category;
  if (result < 0) throw std::system_error(result, category, action);
}

// Calls one of the uv_fs functions, and waits for its result.
template <typename Call, typename... Args>
int wait_for(Call call, Args... args) {
  uv_fs_t request;
  const int result = call(nullptr, &request, args..., nullptr);
  uv_fs_req_cleanup(&request);
  return result;
}

}  // namespace scanbench
