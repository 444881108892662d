#include "worker/worker.h"

#include "notation/error.h"
#include "platform/process.h"
#include "worker/conformance.h"
#include "worker/measure.h"

namespace scanbench {
namespace {

std::optional<Message> next_message(Channel& channel) {
  while (!channel.closed()) {
    if (const auto bytes = channel.receive(std::chrono::hours(1))) return decode(*bytes);
  }
  return std::nullopt;
}

std::vector<Row> carry_out(Rig& rig, const Order& order) {
  const Group& group = order.group;
  const bool conforms = group.task == Task::Verify && group.problem.n == 0;
  if (!order.one_at_a_time && !rig.settings.validate) {
    Group wanted = group;
    for (Case spec : conforms ? group.cases : std::vector<Case>()) {
      spec.choice.smallest = true;
      wanted.cases.push_back(spec);
    }
    rig.precompile(wanted);
  }
  if (conforms) return conform_group(rig, group);
  return group.task == Task::Verify ? verify_group(rig, group) : measure_group(rig, group);
}

void serve(Channel& channel, const Settings& settings) {
  Rig rig(settings, [&](const Activity& activity) { channel.send(encode(activity)); });
  Description description = rig.description();
  description.limits = rig.limits;
  channel.send(encode(description));
  while (const auto message = next_message(channel)) channel.send(encode(carry_out(rig, std::get<Order>(*message))));
}

}  // namespace

int worker_main() {
  Channel channel(attach_to_parent());
  try {
    if (const auto settings = next_message(channel)) serve(channel, std::get<Settings>(*settings));
    return kPassed;
  } catch (const Error& error) {
    channel.send(encode(Refusal{error.exit_code, error.what()}));
  } catch (const std::exception& error) {
    channel.send(encode(Breakdown{error.what()}));
  }
  return kFailed;
}

}  // namespace scanbench
