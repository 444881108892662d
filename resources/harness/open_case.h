// One case of the protocol, from `open` to `close`: its blocks, its scratch, and the calls of the user's function.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "device.h"
#include "function.h"
#include "message.h"

namespace scanbench {

class OpenCase {
 public:
  explicit OpenCase(const Request& open);
  OpenCase(const OpenCase&) = delete;
  OpenCase& operator=(const OpenCase&) = delete;

  void push(const Request& request) const;
  void pull(const std::string& name) const;
  device::Times run(device::Run run, std::uint32_t poison);
  [[nodiscard]] std::size_t scratch_bytes() const;

  // What the function may ask for during a call.
  void* scratch(std::size_t bytes);
  int chosen_way(int ways);
  void warn(const char* reason) { warning_ = reason; }
  static OpenCase* calling;

 private:
  struct Block {
    std::byte* mapped;
    std::size_t bytes;
    device::Memory memory;
  };
  struct Scratch {
    std::size_t bytes = 0;  // Without its guards.
    device::Memory memory;
  };
  // A function has one, unless it calls fastest_of.
  struct Way {
    std::vector<Scratch> scratch;  // In the order of the requests.
    bool replays = false;
    double least_ns = 0;  // 0 if it does not suit the case.
  };

  void map_blocks(const Request& open);
  [[nodiscard]] std::byte* array(const char* name) const;
  void prepare(bool cold);
  void call(std::size_t first, std::size_t first_output, const std::vector<std::size_t>& shape, std::size_t n);
  void scan();
  void rehearse_ways(const device::Steps& steps);
  void choose_way(const device::Steps& steps, bool cold);
  void check_scratch_guards() const;

  std::size_t n_, outputs_, axis_, guard_bytes_, offset_rows_;
  bool in_place_, reduces_;
  std::string segments_;
  std::vector<std::size_t> shape_;
  std::vector<std::size_t> whole_rows_, short_row_;  // The shapes of two calls, if the last row is short.
  alignas(16) std::byte init_[function::kMostElementBytes];

  std::shared_ptr<void> mapping_;
  std::map<std::string, Block> blocks_;
  const std::byte* input_;
  std::byte* output_;
  Layout layout_{};

  std::map<int, Way> ways_;
  int way_ = 0, way_count_ = 1;
  bool is_rehearsed_ = false;
  std::size_t requests_ = 0;  // For scratch, in this scan.
  std::uint32_t poison_ = 0;
  std::string warning_;
};

}  // namespace scanbench
