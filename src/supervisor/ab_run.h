// `ab`: one sweep under two environments. In each round, each side times the undecided cases in a fresh worker.
//
// Samples of one process agree far better than processes do, so only the spread between processes can tell a change
// from chance. Alternating the sides lets a drift of the machine reach both alike.
#pragma once

#include <array>
#include <functional>
#include <map>
#include <optional>

#include "supervisor/request.h"
#include "supervisor/result_store.h"
#include "supervisor/supervisor.h"

namespace scanbench {

class AbRun {
 public:
  struct Watcher {
    std::function<void(std::size_t round, std::size_t undecided)> on_round;
    std::function<void(const Activity&)> on_tick;
  };

  // Claims the files. Throws an Error if a side cannot start.
  explicit AbRun(const Request& request);

  // Until every case is decided or the budget is spent. However it ends, the files have all that was measured.
  Comparison run(const Watcher& watcher);

 private:
  struct Side {
    std::string name;
    Settings settings;
    Environment variables;
    ResultStore store;
    Provenance provenance;
    std::map<std::string, CaseResult> rows;  // By name, of all rounds.

    [[nodiscard]] const CaseResult* row_of(const Job& job) const;
  };

  [[nodiscard]] Side make_side(const std::string& name, const Environment& variables, double extra_load) const;
  static void start(const Side& side, std::optional<Supervisor>& supervisor);
  [[nodiscard]] Change change_of(const Job& job) const;
  [[nodiscard]] std::vector<Group> undecided_groups() const;
  void take_turn(Side& side, const std::vector<Group>& groups, const Watcher& watcher);
  void save(bool ended);
  [[nodiscard]] Comparison comparison() const;

  const Request& request_;
  double deadline_;
  std::vector<Group> groups_;
  Criteria criteria_;
  std::array<Side, 2> sides_;
  Names warnings_;
};

}  // namespace scanbench
