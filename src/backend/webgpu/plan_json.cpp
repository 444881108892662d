#include "backend/webgpu/plan_json.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <utility>

#include "backend/webgpu/rules.h"
#include "device/guards.h"
#include "problem/failure.h"
#include "shader/wgsl_for_wgpu.h"

namespace scanbench {
namespace {

std::string buffer_name(const Region& region) {
  switch (region.buffers) {
    case Buffers::Input:
      return "input";
    case Buffers::Output:
      return "output";
    case Buffers::Heads:
      return "heads";
    case Buffers::Count:
      return "count";
    default:
      return fmt::format("{}{}", region.buffers == Buffers::Kept ? "kept" : "scratch", region.index);
  }
}

Json range_json(const Region& region) { return {buffer_name(region), region.offset, region.bytes}; }

std::vector<std::uint32_t> as_words(const std::vector<std::byte>& bytes) {
  std::vector<std::uint32_t> words(bytes.size() / 4);
  if (!words.empty()) std::memcpy(words.data(), bytes.data(), 4 * words.size());
  return words;
}

std::uint64_t exact_bytes(const Descriptor& descriptor, const WgslShader& shader) {
  const std::uint64_t least = shader.access.at(descriptor.binding->names[0]).least_bound_bytes;
  return divide_up(std::max(descriptor.region.bytes, least), 4) * 4;
}

// A binding that the shader measures can take in a guard only if all of it fits, since arrayLength must leave it out.
bool can_hide_guards(const Call& call, const WgslShader& shader, const Limits& limits) {
  return !shader.lengths.empty() && std::ranges::all_of(call.descriptors, [&](const Descriptor& each) {
    const std::uint64_t bytes = each.region.bytes;
    return !each.binding->asks_length ||
           (bytes == exact_bytes(each, shader) && bytes + kGuardBytes <= limits.binding_bytes);
  });
}

// The runner ends a binding with its buffer, so a kept one is bound whole, unless the shader asks for its length.
Region bound_range(const Descriptor& descriptor, const WgslShader& shader, bool with_guard, const Limits& limits) {
  Region range = descriptor.region;
  range.bytes = exact_bytes(descriptor, shader);
  if (descriptor.binding->kind == Binding::Kind::Uniform) {
    range.bytes = std::min(range.bytes, limits.uniform_bytes);
  } else if (with_guard) {
    const bool is_whole = range.buffers == Buffers::Kept && !descriptor.binding->asks_length;
    range.bytes = std::min(is_whole ? UINT64_MAX : range.bytes + kGuardBytes, limits.binding_bytes / 4 * 4);
  }
  return range;
}

class PlanWriter {
 public:
  PlanWriter(const WgslOf& shader_of, const Limits& limits) : shader_of_(shader_of), limits_(limits) {}

  Json steps_json(const std::vector<Step>& steps) {
    Json all = Json::array();
    for (const Step& step : steps) {
      Json& json = all.emplace_back(
          std::visit([&](const auto& action) { return this->action_json(step, action); }, step.action));
      json.update({{"name", step.name}, {"origin", step.origin}});
    }
    return all;
  }

  Json pipelines = Json::array();

 private:
  static Json action_json(const Step& /*step*/, const Fill& fill) {
    return {{"fill", range_json(fill.target)}, {"words", fill.pattern}};
  }

  static Json action_json(const Step& /*step*/, const Copy& copy) {
    return {{"copy", range_json(copy.source)}, {"to", range_json(copy.target)}};
  }

  Json action_json(const Step& step, const Dispatch& dispatch) {
    const WgslShader& shader = shader_of_(step);
    const Call call = match_webgpu_arguments(step, shader, limits_);
    const bool hides_guards = !dispatch.shader.robust && can_hide_guards(call, shader, limits_);
    const auto [number, is_new] = numbers_.try_emplace({&shader, hides_guards}, numbers_.size());
    if (is_new) pipelines.push_back(pipeline_json(shader, hides_guards));
    Json json{{"pipeline", number->second}, {"bind", Json::array()}, {"push", as_words(call.push)}};
    if (dispatch.indirect.buffers != Buffers::None) {
      json["indirect"] = range_json(dispatch.indirect);
    } else {
      json["groups"] = dispatch.groups;
    }
    for (const Descriptor& descriptor : call.descriptors) {
      const bool with_guard = descriptor.binding->asks_length ? hides_guards : !dispatch.shader.robust;
      json["bind"].push_back(descriptor.contents.empty()
                                 ? Json{{"range", range_json(bound_range(descriptor, shader, with_guard, limits_))}}
                                 : Json{{"words", as_words(descriptor.contents)}});
    }
    return json;
  }

  const WgslOf& shader_of_;
  const Limits& limits_;
  std::map<std::pair<const WgslShader*, bool>, std::size_t> numbers_;
};

// The copies for pad(), in_place() and result_in() are ours, so it is no fault of the kernel if WebGPU cannot make
// them.
void require_whole_words(const std::vector<Step>& steps) {
  for (const Step& step : steps) {
    const auto* copy = std::get_if<Copy>(&step.action);
    if (copy != nullptr && (copy->source.offset | copy->source.bytes) % 4 != 0)
      throw Failure(Status::Unsupported, "its arrays must be copied, and WebGPU copies only multiples of 4 bytes");
  }
}

}  // namespace

Json pipeline_json(const WgslShader& shader, bool hides_guards) {
  Json layout = Json::array();
  for (const Binding& binding : shader.needs.bindings) {
    if (!binding.used) continue;
    if (binding.kind == Binding::Kind::Other)
      throw Failure(Status::Unsupported, "{} is no buffer, and a plan has only buffers", binding.label());
    const char* type = binding.kind == Binding::Kind::Uniform      ? "uniform"
                       : shader.access.at(binding.names[0]).writes ? "storage"
                                                                   : "read-only-storage";
    layout.push_back({{"group", binding.set}, {"binding", binding.number}, {"type", type}});
  }
  return {{"code",
           for_wgpu(shader.source.code, shader.needs.entry, hides_guards ? shader.lengths : std::vector<WgslLength>())},
          {"entry", shader.needs.entry},
          {"constants", shader.constants},
          {"features", shader.needs.features},
          {"layout", layout},
          {"immediate_bytes", shader.needs.push_bytes()}};
}

Json plan_json(const Plan& plan, const WgslOf& shader_of, const Limits& limits) {
  require_whole_words(plan.before);
  require_whole_words(plan.after);
  PlanWriter writer(shader_of, limits);
  Json json{{"buffers", Json::object()}};
  for (const auto& [kind, allocations] :
       {std::pair(Buffers::Kept, &plan.kept), std::pair(Buffers::Scratch, &plan.scratch)}) {
    for (std::size_t i = 0; i < allocations->size(); ++i) {
      const auto& [bytes, name] = allocations->at(i);
      json["buffers"][buffer_name({kind, i})] = {{"bytes", bytes}, {"label", name}, {"kept", kind == Buffers::Kept}};
    }
  }
  json["before"] = writer.steps_json(plan.before);
  json["steps"] = writer.steps_json(plan.steps);
  json["after"] = writer.steps_json(plan.after);
  json["pipelines"] = std::move(writer.pipelines);
  return json;
}

}  // namespace scanbench
