#include "protocol/protocol.h"

#include "notation/json.h"

namespace scanbench {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Settings, device, ceilings, evict_bytes, sample_seconds, timeout_seconds, repeat,
                                   passes, validate, save_output)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Choice, pinned, preferred, subgroup_size, smallest)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Case, kernel, folder, choice, tuned, asked, index)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Problem, type, op, mode, n)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Group, task, problem, cache, seed, input, ceilings, cases)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Order, group, one_at_a_time)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Limits, memory_bytes, timestamp_bits)  // All that the supervisor needs of them.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Description, name, type, vendor, vendor_id, device_id, driver, driver_version, api,
                                   limits)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Activity, has_case, index, scanning, repeat_command)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Refusal, exit_code, message)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Breakdown, message)

namespace {

// Rows have their own, ordered, JSON.
template <typename Body>
using JsonFor = std::conditional_t<std::is_same_v<Body, std::vector<Row>>, Json, nlohmann::json>;

template <std::size_t kIndex = 0>
Message decode_as(std::size_t index, std::string_view bytes) {
  if constexpr (kIndex + 1 < std::variant_size_v<Message>) {
    if (index != kIndex) return decode_as<kIndex + 1>(index, bytes);
  }
  using Body = std::variant_alternative_t<kIndex, Message>;
  return JsonFor<Body>::from_cbor(bytes).template get<Body>();
}

}  // namespace

// One byte for the kind, then CBOR, which unlike JSON carries a path of any bytes.
std::string encode(const Message& message) {
  std::string bytes(1, static_cast<char>(message.index()));
  std::visit([&]<typename Body>(const Body& body) { JsonFor<Body>::to_cbor(JsonFor<Body>(body), bytes); }, message);
  return bytes;
}

Message decode(const std::string& bytes) {
  return decode_as(static_cast<unsigned char>(bytes.at(0)), std::string_view(bytes).substr(1));
}

}  // namespace scanbench
