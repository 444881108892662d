#include "protocol/protocol.h"

#include <cereal/archives/binary.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>
#include <sstream>

namespace scanbench {

SCANBENCH_FIELDS(Segments, by, length)
SCANBENCH_FIELDS(Problem, type, op, mode, n, segments, direction, placement, init, keep)

template <typename Archive>
void serialize(Archive& archive, Description& device) {
  archive(device.name, device.type, device.vendor, device.vendor_id, device.device_id, device.driver,
          device.driver_version, device.api, device.limits.memory_bytes, device.limits.timestamp_bits);
}

std::string encode(const Message& message) {
  std::ostringstream bytes;
  cereal::BinaryOutputArchive{bytes}(message);
  return bytes.str();
}

Message decode(const std::string& bytes) {
  std::istringstream stream(bytes);
  Message message;
  cereal::BinaryInputArchive{stream}(message);
  return message;
}

}  // namespace scanbench
