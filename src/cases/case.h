// A case: one kernel on one workload. Its axes say all that tells it from another, and one table of them gives its
// name, its keys in a result file, its columns, its flags and the sweep over it.
//
// To add an axis, give Case or Problem a field, and the table in case.cpp a line.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "base/fields.h"
#include "kernel/choice.h"
#include "kernel/role.h"
#include "problem/problem.h"

namespace scanbench {

// In the place of n: `verify` picks the sizes for itself, from the kernel's shape.
constexpr std::uint64_t kEdgeSizes = 0;

struct Case {
  std::string kernel;
  Problem problem;
  Cache cache = Cache::Cold;
  Params params;                    // Only those that the user set.
  std::uint32_t subgroup_size = 0;  // 0 for the default.
  std::string input;                // The name of the user's file, without its folder.
  Bindings bindings = Bindings::Addresses;
  std::string title;  // What its suite calls the workload. It is no axis, and no part of the name.

  [[nodiscard]] Role role() const { return role_of(kernel); }
  [[nodiscard]] bool has_size() const { return problem.n != kEdgeSizes; }

  // "lookback/u32/add/inclusive/cold/1024/ROWS:4". It is unique in a run, and cases are matched by it.
  [[nodiscard]] std::string name() const;

  // The name's end, after the axes that every name has: "/ROWS:4", or nothing.
  [[nodiscard]] std::string suffix() const;

  // The case of the `copy` that shares its workload.
  [[nodiscard]] Case its_copy() const;
};
SCANBENCH_FIELDS(Case, kernel, problem, cache, params, subgroup_size, input, bindings, title)

// Values are text here, in the one form that names have.
struct Axis {
  // The cases of a group agree on every workload axis. A shader axis is about how a scan is built, so baselines lack
  // it.
  enum Kind { Workload, Shader };

  std::string key;
  Kind kind = Workload;
  bool in_every_name = false;  // The others add "/key:value" where they are not at their default.
  bool is_number = false;
  std::function<std::string(const Case&)> get;
  std::function<void(Case&, const std::string&)> set;

  // Of its flag, if it has one. `read` gives the values in what the user typed: a list, a range, an alias or `all`.
  std::string value_name;
  std::string help;
  std::function<Names(const std::string&)> read;
  Names choices;

  [[nodiscard]] std::string flag() const;  // Without its dashes.
  [[nodiscard]] bool shows_in(const Case& id) const { return in_every_name || get(id) != get(Case()); }
};

// Whether a value of --op is a path.
bool names_folder(const std::string& text);

// In the order of a name: those in every name, then the others by key.
const std::vector<Axis>& axes();

// Sets the parameters and axes that a name's suffix gives.
void read_suffix(const std::string& name, Case& id);

}  // namespace scanbench
