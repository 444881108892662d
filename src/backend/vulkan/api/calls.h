// Vulkan through volk: checked results, and owned handles.
#pragma once

#include <volk.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <type_traits>
#include <vector>

namespace scanbench {

const char* result_name(VkResult result);

// Running out of device memory throws an `unsupported` Failure. After any other error the worker cannot go on.
void check(VkResult result, const char* call);

template <typename Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, std::function<void(Handle)>>;

// For the usual pair: create(parent, &info, allocator, &handle) and destroy(parent, handle, allocator).
template <typename Parent, typename Info, typename Handle>
Owned<Handle> create_owned(VkResult (*create)(Parent, const Info*, const VkAllocationCallbacks*, Handle*),
                           void (*destroy)(Parent, Handle, const VkAllocationCallbacks*), Parent parent,
                           const Info& info, const char* call) {
  Handle handle{};
  check(create(parent, &info, nullptr, &handle), call);
  return {handle, [=](Handle owned) { destroy(parent, owned, nullptr); }};
}

// For calls that first count, then fill: list(&count, items).
template <typename Item, typename List>
std::vector<Item> enumerate(const char* call, List list, Item blank = {}) {
  std::uint32_t count = 0;
  check(list(&count, nullptr), call);
  std::vector<Item> items(count, blank);
  check(list(&count, items.data()), call);
  return items;
}

// Puts `link` into the pNext chain of `head`.
template <typename Head, typename Link>
void chain(Head& head, Link& link) {
  link.pNext = const_cast<void*>(head.pNext);
  head.pNext = &link;
}

}  // namespace scanbench
