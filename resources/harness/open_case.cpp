#include "open_case.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <exception>

namespace scanbench {
namespace {

constexpr int kTrialRounds = 7;
constexpr double kHopeless = 2;  // A way this much slower than another in one round is not tried again.

std::shared_ptr<void> map_file(const std::string& path) {
  const int file = open(path.c_str(), O_RDWR);
  const auto bytes = static_cast<std::size_t>(lseek(file, 0, SEEK_END));
  void* memory = file < 0 ? MAP_FAILED : mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (memory == MAP_FAILED) throw Verdict{"crashed", "cannot map " + path + ": " + std::strerror(errno)};
  close(file);
  return {memory, [bytes](void* mapped) { munmap(mapped, bytes); }};
}

}  // namespace

OpenCase* OpenCase::calling = nullptr;

OpenCase::OpenCase(const Request& open)
    : n_(open.number("case.n")),
      outputs_(open.number("case.outputs")),
      axis_(open.number("case.axis")),
      guard_bytes_(open.number("guard_bytes")),
      offset_rows_(open.text("case.segments") == "offsets" ? open.number("case.rows") : 0),
      in_place_(open.text("case.placement") == "in-place"),
      reduces_(open.text("case.mode") == "reduce"),
      segments_(open.text("case.segments")) {
  for (const char* extent : open.list("case.shape")) shape_.push_back(std::stoull(extent));
  if (shape_.size() == 2 && shape_[0] * shape_[1] > n_ && !function::takes_short_row) {
    whole_rows_ = {n_ / shape_[1], shape_[1]};
    short_row_ = {1, n_ % shape_[1]};
  }
  const std::vector<const char*> init = open.list("case.init");
  function::read_init(init.empty() ? nullptr : init.data(), init_);

  map_blocks(open);
  input_ = array("input");
  output_ = array("output");
  if (segments_ == "flags") layout_.flags = reinterpret_cast<std::uint8_t*>(array("heads"));
  if (segments_ == "keys") layout_.keys = reinterpret_cast<std::uint32_t*>(array("heads"));
  layout_.offsets = reinterpret_cast<std::uint32_t*>(array("offsets"));
  layout_.count = reinterpret_cast<std::uint32_t*>(array("count"));
}

void OpenCase::map_blocks(const Request& open) {
  mapping_ = map_file(open.text("memory"));
  for (const std::string name : {"input", "output", "heads", "offsets", "count"}) {
    if (!open.has("blocks." + name + ".offset")) continue;
    std::byte* mapped = static_cast<std::byte*>(mapping_.get()) + open.number("blocks." + name + ".offset");
    const std::size_t bytes = open.number("blocks." + name + ".bytes");
    blocks_[name] = {mapped, bytes, device::mirror(mapped, bytes)};
  }
}

std::byte* OpenCase::array(const char* name) const {
  return blocks_.count(name) > 0 ? blocks_.at(name).memory.get() + guard_bytes_ : nullptr;
}

void OpenCase::push(const Request& request) const {
  const Block& block = blocks_.at(request.text("block"));
  if (request.has("word") && block.memory.get() != block.mapped)
    return device::poison(block.memory.get(), block.bytes, static_cast<std::uint32_t>(request.number("word")));
  device::transfer(block.memory.get(), block.mapped, block.bytes);
}

void OpenCase::pull(const std::string& name) const {
  const Block& block = blocks_.at(name);
  device::transfer(block.mapped, block.memory.get(), block.bytes);
}

void* OpenCase::scratch(std::size_t bytes) {
  std::vector<Scratch>& all = ways_[way_].scratch;
  if (requests_ == all.size()) all.emplace_back();
  Scratch& buffer = all[requests_++];
  if (!buffer.memory || buffer.bytes < bytes) {
    if (bytes > PTRDIFF_MAX)
      throw Verdict{"crashed", "scan() asked for " + std::to_string(bytes) + " bytes of scratch"};
    buffer = {bytes, device::allocate(bytes + 2 * guard_bytes_)};
    device::poison(buffer.memory.get(), bytes + 2 * guard_bytes_, poison_);
  }
  return buffer.memory.get() + guard_bytes_;
}

std::size_t OpenCase::scratch_bytes() const {
  std::size_t bytes = 0;
  for (const Scratch& buffer : ways_.at(way_).scratch) bytes += buffer.bytes;
  return bytes;
}

void OpenCase::check_scratch_guards() const {
  std::vector<std::byte> guard(guard_bytes_);
  std::vector<std::uint32_t> intact(guard_bytes_ / 4 + 1, poison_);
  int number = 0;
  for (const Scratch& buffer : ways_.at(way_).scratch) {
    ++number;
    for (const std::size_t start : {std::size_t{0}, guard_bytes_ + buffer.bytes}) {
      device::transfer(guard.data(), buffer.memory.get() + start, guard_bytes_);
      if (std::memcmp(guard.data(), reinterpret_cast<std::byte*>(intact.data()) + start % 4, guard_bytes_) == 0)
        continue;
      throw Verdict{"wrong", std::string("scan() wrote ") + (start == 0 ? "before the start" : "past the end") +
                                 " of its scratch buffer " + std::to_string(number) + ", which has " +
                                 std::to_string(buffer.bytes) + " bytes"};
    }
  }
}

int OpenCase::chosen_way(int ways) {
  way_count_ = ways;
  return way_;
}

void OpenCase::prepare(bool cold) {
  for (const Scratch& buffer : ways_[way_].scratch)
    device::poison(buffer.memory.get(), buffer.bytes + 2 * guard_bytes_, poison_);
  if (layout_.count != nullptr) device::poison(array("count"), sizeof *layout_.count, poison_);
  const std::size_t input_bytes = n_ * function::input_bytes;
  if (in_place_) {
    device::copy(output_, input_, input_bytes);
  } else {
    device::poison(output_, outputs_ * function::output_bytes, poison_, input_, cold ? 0 : input_bytes);
  }
}

void OpenCase::call(std::size_t first, std::size_t first_output, const std::vector<std::size_t>& shape, std::size_t n) {
  Layout layout = layout_;
  layout.n = n;
  layout.shape = shape.data();
  layout.rank = shape.size();
  layout.axis = axis_;
  layout.batch = layout.length = layout.columns = 1;
  for (std::size_t i = 0; i < shape.size(); ++i)
    (i < axis_ ? layout.batch : i > axis_ ? layout.columns : layout.length) *= shape[i];
  layout.rows = layout.offsets != nullptr ? offset_rows_ : layout.batch * layout.columns;
  function::call((in_place_ ? output_ : input_) + first * function::input_bytes,
                 output_ + first_output * function::output_bytes, layout, init_);
}

void OpenCase::scan() {
  calling = this;
  requests_ = 0;
  try {
    if (short_row_.empty()) return call(0, 0, shape_, n_);
    const std::size_t whole = n_ - short_row_[1];
    if (whole > 0) call(0, 0, whole_rows_, whole);
    call(whole, reduces_ ? whole_rows_[0] : whole, short_row_, short_row_[1]);
  } catch (const Verdict&) {
    throw;
  } catch (const std::exception& error) {
    throw Verdict{"crashed", std::string("scan() threw an exception: ") + error.what()};
  } catch (...) {
    throw Verdict{"crashed", "scan() threw something that is no std::exception"};
  }
}

// The first call tells how many ways there are. Those that decline are dropped, and the last of all ends the case.
void OpenCase::rehearse_ways(const device::Steps& steps) {
  for (way_ = 0; way_ < way_count_; ++way_) {
    try {
      const bool replays = device::rehearse(steps);
      ways_[way_].replays = replays;
    } catch (const Verdict& verdict) {
      ways_.erase(way_);
      if (verdict.status != "unsupported" || (ways_.empty() && way_ + 1 == way_count_)) throw;
    }
  }
}

// The ways take turns, so that a rising clock favours none.
void OpenCase::choose_way(const device::Steps& steps, bool cold) {
  int best = ways_.begin()->first;
  for (int round = 0; round < kTrialRounds && ways_.size() > 1; ++round) {
    for (auto& [number, way] : ways_) {
      way_ = number;
      const double ns = device::time(steps, {1, cold, false, way.replays}).ns;
      if (round == 0 || ns < way.least_ns) way.least_ns = ns;
      if (way.least_ns < ways_[best].least_ns) best = number;
    }
    const double limit = kHopeless * ways_[best].least_ns;
    std::erase_if(ways_, [&](const auto& each) { return each.second.least_ns > limit; });
  }
  std::erase_if(ways_, [&](const auto& each) { return each.first != best; });
  way_ = best;
}

// The function is first called here, not in `open`, because only now do the offsets and flags hold the case's data.
device::Times OpenCase::run(device::Run run, std::uint32_t poison) {
  poison_ = poison;
  const device::Steps steps{[&] { prepare(run.cold); }, [&] { scan(); }};
  if (!is_rehearsed_) {
    rehearse_ways(steps);
    choose_way(steps, run.cold);
    is_rehearsed_ = true;
  }
  run.replays = ways_[way_].replays;
  device::Times times = device::time(steps, run);
  check_scratch_guards();
  if (times.warning.empty()) times.warning = warning_;
  return times;
}

void unsupported(const char* reason) { throw Verdict{"unsupported", reason}; }
void warn(const char* reason) { OpenCase::calling->warn(reason); }
void* detail::scratch(std::size_t bytes) { return OpenCase::calling->scratch(bytes); }
int detail::chosen_way(int ways) { return OpenCase::calling->chosen_way(ways); }

void detail::fail(const char* file, int line, const char* reason) {
  const std::string path = file;
  throw Verdict{"crashed", path.substr(path.rfind('/') + 1) + ":" + std::to_string(line) + ": " + reason};
}

}  // namespace scanbench
