// A round is one Google Benchmark run: a benchmark for each case, and a repetition, in manual time, for each sample.
#include "worker/rounds.h"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>
#include <exception>
#include <optional>

#include "platform/system.h"
#include "worker/samples.h"

// The library's registry owns what RegisterBenchmark allocates, which the analyzer cannot see.
// NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks)
namespace scanbench {
namespace {

struct Player {
  Entry* entry;
  Samples samples;
  std::uint32_t taken = 0;                      // Samples, in all rounds.
  std::vector<std::optional<double>> times_ns;  // Of this round's turn.
  std::uint32_t repetition = 0;
  Turn turn;
};

class Round final : public benchmark::BenchmarkReporter {
 public:
  Round(Lineup& lineup, std::vector<Player*> players)
      : lineup_(lineup), clock_(lineup.rig().clock()), players_(std::move(players)) {}

  void play() {
    for (std::size_t i = 0; i < players_.size(); ++i) {
      Player& player = *players_[i];
      player.times_ns.assign(has_timestamps() ? samples_in_turn(player.entry->last_scan_seconds) : 1, std::nullopt);
      player.repetition = 0;
      player.turn = {};
      benchmark::RegisterBenchmark(std::to_string(i).c_str(), [&](benchmark::State& state) { repeat(player, state); })
          ->UseManualTime()
          ->Iterations(1)
          ->Repetitions(static_cast<int>(player.times_ns.size()));
    }
    benchmark::RunSpecifiedBenchmarks(this, ".");
    benchmark::ClearRegisteredBenchmarks();
    if (error_) std::rethrow_exception(error_);
    for (Player* player : players_) player->samples.add(player->turn);
  }

 private:
  [[nodiscard]] bool has_timestamps() const { return lineup_.rig().limits.timestamp_bits > 0; }

  // The first repetition takes the whole turn, between its two controls. Each then reports one of the samples.
  void repeat(Player& player, benchmark::State& state) {
    const std::uint32_t repetition = player.repetition++;
    try {
      if (repetition == 0 && !error_) take_turn(player);
    } catch (...) {
      error_ = std::current_exception();  // The library must not be unwound.
    }
    const std::optional<double> time_ns = player.times_ns.at(repetition);
    if (!time_ns) return state.SkipWithError("no sample");
    while (state.KeepRunning()) state.SetIterationTime(*time_ns / 1e9);
  }

  void take_turn(Player& player) {
    Entry& entry = *player.entry;
    Turn& turn = player.turn;
    const bool watches_clock = clock_ != nullptr && entry.runner->facts.on_device;
    if (watches_clock) turn.control_ns = clock_->bring_up();
    const double start = wall_seconds();
    lineup_.attempt(entry, [&] {
      // A scan on its own gives the time from submit to fence. Where there is no lead-in, it is the sample too.
      const double scan_seconds = entry.last_scan_seconds;
      const Timing alone = lineup_.run(entry);
      turn.host_ns = alone.host_ns;
      for (auto& time_ns : player.times_ns) {
        const std::uint32_t lead_in = has_timestamps() ? lead_in_for(scan_seconds, player.taken++) : 0;
        time_ns = (lead_in > 0 ? lineup_.run(entry, lead_in) : alone).sample_ns;
      }
    });
    turn.seconds = wall_seconds() - start;
    if (!watches_clock) return;
    turn.control_ns = std::max(turn.control_ns, clock_->read_control());
    turn.clock_can_rise = clock_->can_rise(turn.control_ns);
  }

  bool ReportContext(const Context& /*context*/) override { return true; }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.run_type != Run::RT_Iteration) continue;
      Turn& turn = players_.at(std::stoul(run.run_name.function_name))->turn;
      // A skipped repetition has a time of zero.
      if (run.real_accumulated_time > 0) {
        turn.samples_ns.push_back(std::round(run.real_accumulated_time * 1e12) / 1e3);
      } else {
        ++turn.dropped;
      }
    }
  }

  Lineup& lineup_;
  GpuClock* clock_;
  std::vector<Player*> players_;
  std::exception_ptr error_;
};

}  // namespace

void time_in_rounds(Lineup& lineup) {
  std::vector<Player> players;
  for (Entry* entry : lineup.live()) players.push_back({entry, Samples(lineup.rig().settings.sample_seconds)});

  for (std::size_t round = 0;; ++round) {
    std::vector<Player*> playing;
    for (auto& player : players) {
      if (!player.entry->row.status && !player.samples.enough()) playing.push_back(&player);
    }
    if (playing.empty()) break;
    std::rotate(playing.begin(), playing.begin() + static_cast<std::ptrdiff_t>(round % playing.size()), playing.end());
    Round(lineup, playing).play();
  }

  const GpuClock* clock = lineup.rig().clock();
  for (auto& player : players) {
    Row& row = player.entry->row;
    if (row.status) continue;
    player.samples.write_to(row);
    if (clock != nullptr && clock->is_low(row.control_ns)) {
      row.warnings.push_back(
          {"low_clock", fmt::format("the GPU ran at {:.0f}% of its best clock; is it throttled, or shared?",
                                    100 * clock->best_ns() / row.control_ns)});
    }
  }
}

}  // namespace scanbench
// NOLINTEND(clang-analyzer-cplusplus.NewDeleteLeaks)
