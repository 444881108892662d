// Runs the steps of a sanitized program one at a time, and fetches the trace of each.
#pragma once

#include "backend/vulkan/harness.h"
#include "backend/vulkan/recording.h"
#include "sanitizer/trace.h"

namespace scanbench {

// With a last kept buffer for the traces, which every dispatch is given.
Plan with_trace_buffer(Plan plan);

class Tracing {
 public:
  // Of a plan with that buffer. All must outlive it.
  Tracing(Harness& harness, const Plan& plan, const VulkanProgram& program, const Problem& problem,
          const Arrays& arrays, BufferOf buffer_of);

  // Returns the nanoseconds that the steps took.
  double scan(const Recording& recording);

  sanitizer::Tracer tracer;

 private:
  void add_buffer(const Region& whole, std::string name);
  [[nodiscard]] sanitizer::Trace empty_trace(const Dispatch& dispatch, const Call& call) const;
  void upload(const Region& start, std::span<const std::byte> bytes);
  void download(const Region& start, std::span<std::byte> bytes);

  Harness& harness_;
  const Plan& plan_;
  const VulkanProgram& program_;
  BufferOf buffer_of_;
  std::vector<Region> regions_;  // Of each whole buffer,
  Names names_;                  // and its name.
};

}  // namespace scanbench
