// libuv, with checked results. It hides the operating system from the rest of this folder, but for posix.cpp.
#pragma once

#include <uv.h>

#include <system_error>

namespace scanbench {

inline void check_uv(int result, const char* action) {
  if (result < 0) throw std::system_error(-result, std::generic_category(), action);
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
