#include "backend/vulkan/vulkan_backend.h"

#include "backend/vulkan/api/instance.h"
#include "backend/vulkan/executor.h"

namespace scanbench {
namespace {

class VulkanWorkspace final : public Workspace {
 public:
  VulkanWorkspace(Harness& harness, const Problem& problem, Cache cache, const Limits& limits)
      : problem_(problem), limits_(limits), shared_(harness, problem, limits, cache) {}

  void require_room() const override { shared_.require_room(0); }

  std::unique_ptr<Runner> make_runner(const Program& program, std::shared_ptr<KeptState>& kept) override {
    if (!kept) kept = std::make_shared<KeptBuffers>();
    return make_executor(shared_, dynamic_cast<const VulkanProgram&>(program), problem_, limits_,
                         std::dynamic_pointer_cast<KeptBuffers>(kept));
  }

 private:
  Problem problem_;
  Limits limits_;
  SharedBuffers shared_;
};

class VulkanBackend final : public DeviceBackend {
 public:
  explicit VulkanBackend(const Settings& settings)
      : instance_(settings.validate, settings.ceilings),
        device_(instance_.devices()[choose_device(instance_.descriptions(), settings.device)]),
        limits_(lowered(lowered(device_.limits(), settings.ceilings),
                        {{"memory_bytes", memory_budget(device_.physical())}})) {
    if (!settings.only_compiles) harness_.emplace(device_, limits_, settings.evict_bytes);
  }

  [[nodiscard]] const Description& description() const override { return device_.physical().description; }
  [[nodiscard]] const Limits& limits() const override { return limits_; }
  double control_ns() override { return harness_.value().control_ns(); }
  void load() override { harness_.value().load(); }

  [[nodiscard]] std::unique_ptr<Program> compile(const Kernel& kernel, const Problem& problem,
                                                 const Choice& choice) const override {
    return build_program(device_, kernel, problem, choice, limits_);
  }

  std::unique_ptr<Workspace> open(const Problem& problem, Cache cache, const Limits& limits) override {
    return std::make_unique<VulkanWorkspace>(harness_.value(), problem, cache, limits);
  }

  void check_findings() override {
    const std::string finding = instance_.take_finding();
    if (!finding.empty()) throw Failure(Status::Wrong, "the validation layers report: {}", finding);
  }

 private:
  Instance instance_;
  Device device_;
  Limits limits_;
  std::optional<Harness> harness_;  // Unless it only compiles.
};

}  // namespace

std::unique_ptr<DeviceBackend> make_vulkan_backend(const Settings& settings) {
  return std::make_unique<VulkanBackend>(settings);
}

std::vector<Description> list_devices() { return Instance(false).descriptions(); }

}  // namespace scanbench
