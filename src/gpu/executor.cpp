#include "gpu/executor.h"

#include <algorithm>
#include <cstring>

#include "scan/failure.h"

namespace scanbench {
namespace {

// The push constants of kernels/include/scanbench.glsl.
struct PassConstants {
  VkDeviceAddress source, target, partial, totals, state, carry_in, carry_out, status;
  std::uint32_t count, tiles, first_tile, has_carry;
};

class Executor final : public Runner {
 public:
  Executor(Workspace& workspace, const Program& program, Plan plan)
      : workspace_(workspace), harness_(workspace.harness()), program_(program), plan_(std::move(plan)) {
    workspace.admit(plan_);
    for (const std::uint64_t bytes : plan_.state_bytes) state_.emplace_back(harness_.device(), bytes);
    harness_.device().submit([&](VkCommandBuffer commands) {
      for (const auto& buffer : state_) buffer.fill(commands, 0);
    });
    facts.tile = program.variant.shape.tile;
    facts.copies = program.variant.shape.schedule == Schedule::Copy;
    facts.scratch_bytes = facts.copies ? 0 : plan_.scratch_bytes();
    for (const auto& [slot, pipeline] : program.pipelines)
      facts.registers = std::max(facts.registers, pipeline.registers());
  }

  Arrays& arrays() override { return workspace_.arrays(); }

  Timing run(std::uint32_t lead_in, Cache cache) override {
    const bool cold = cache == Cache::Cold;
    if (cold && lead_in == 0) harness_.device().submit([&](VkCommandBuffer commands) { harness_.evict(commands); });
    Timer& timer = harness_.timer();
    const double host_ns = harness_.device().submit([&](VkCommandBuffer commands) {
      timer.reset(commands);
      for (std::uint32_t i = 0; i <= lead_in; ++i) {
        if (cold && lead_in > 0 && i == lead_in) harness_.evict(commands);
        timer.start(commands);
        record_clears(commands);
        for (const auto& dispatch : plan_.dispatches) {
          if (dispatch.barrier_before) barrier(commands);
          record(commands, dispatch);
        }
        timer.stop(commands);
      }
    });
    const auto times = timer.read();
    return {times.empty() ? std::nullopt : times.back(), host_ns};
  }

  void poison_scratch(std::uint32_t word) override {
    if (plan_.work_bytes.empty()) return;
    harness_.device().submit([&](VkCommandBuffer commands) {
      for (std::size_t i = 0; i < plan_.work_bytes.size(); ++i) {
        vkCmdFillBuffer(commands, buffer({Buffers::Work, i}).handle(), 0, plan_.work_bytes[i], word);
      }
    });
  }

  void check_health() override {
    std::uint32_t status = 0;
    harness_.download(buffer(kStatusWord), kStatusWord.offset, harness_.staging().first(sizeof status));
    std::memcpy(&status, harness_.staging().data(), sizeof status);
    if (status != 0) {
      throw Failure(Status::Stalled, "a workgroup gave up waiting for another: the device gave it no forward progress");
    }
  }

  std::vector<PassTime> time_passes(Cache cache) override {
    Timer timer(harness_.device(), static_cast<std::uint32_t>(plan_.dispatches.size() + 1),
                harness_.timer().valid_bits());
    Names names;
    harness_.device().submit([&](VkCommandBuffer commands) {
      timer.reset(commands);
      if (cache == Cache::Cold) harness_.evict(commands);
      const auto begin = [&](const std::string& name) {
        if (!names.empty()) timer.stop(commands);
        names.push_back(name);
        timer.start(commands);
      };
      if (!plan_.clears.empty()) begin("clear");
      record_clears(commands);
      for (const auto& dispatch : plan_.dispatches) {
        if (dispatch.first_tile == 0) begin(pass_name(dispatch));
        record(commands, dispatch);
      }
      timer.stop(commands);
    });

    std::vector<PassTime> passes;  // Summed over the pieces.
    const auto times = timer.read();
    for (std::size_t i = 0; i < times.size(); ++i) {
      auto pass = std::ranges::find(passes, names[i], &PassTime::name);
      if (pass == passes.end()) pass = passes.insert(pass, {names[i], 0});
      pass->time_ns += times[i].value_or(0);
    }
    return passes;
  }

 private:
  [[nodiscard]] const Buffer& buffer(const Region& region) const {
    return region.buffers == Buffers::State ? state_.at(region.index) : workspace_.buffer(region);
  }

  [[nodiscard]] VkDeviceAddress address(const Region& region) const {
    // Never null: lavapipe loads from a uniform address even in a branch that no invocation takes.
    if (region.buffers == Buffers::None) return buffer(kStatusWord).address();
    const bool guarded = region.buffers == Buffers::Input || region.buffers == Buffers::Output;
    return buffer(region).address() + region.offset + (guarded ? kGuardBytes : 0);
  }

  void record_clears(VkCommandBuffer commands) const {
    for (const auto& clear : plan_.clears)
      vkCmdFillBuffer(commands, buffer(clear).handle(), clear.offset, clear.bytes, 0);
  }

  void record(VkCommandBuffer commands, const Dispatch& pass) const {
    const PassConstants constants{address(pass.source),
                                  address(pass.target),
                                  address(pass.partial),
                                  address(pass.totals),
                                  address(pass.state),
                                  address(pass.carry_in),
                                  address(pass.carry_out),
                                  address(kStatusWord),
                                  pass.count,
                                  pass.tiles,
                                  pass.first_tile,
                                  pass.carry_in.bytes > 0 ? 1U : 0U};
    program_.pipelines.at(pass.slot).dispatch(commands, constants, pass.workgroups);
  }

  Workspace& workspace_;
  Harness& harness_;
  const Program& program_;
  Plan plan_;
  std::vector<Buffer> state_;
};

}  // namespace

Program::Program(const Device& device, Variant compiled) : variant(std::move(compiled)) {
  for (const auto& [slot, pass] : variant.passes) {
    const bool whole_subgroups = pass.needs.uses_subgroups() && pass.needs.invocations % variant.subgroup_size == 0;
    pipelines.try_emplace(slot, device, pass.spirv, whole_subgroups ? variant.subgroup_size : 0);
  }
}

void Program::prime(Device& device) const {
  device.submit([&](VkCommandBuffer commands) {
    for (const auto& [slot, pipeline] : pipelines) pipeline.dispatch(commands, PassConstants{}, 0);
  });
}

std::unique_ptr<Runner> make_executor(Workspace& workspace, const Program& program, const Problem& problem,
                                      const Limits& limits) {
  // A size far beyond the device is refused before its plan, which would be long, is made.
  require_memory(workspace.harness().reserved_bytes() + array_bytes(problem, limits), limits);
  return std::make_unique<Executor>(workspace, program, make_plan(problem, program.variant.shape, limits));
}

}  // namespace scanbench
