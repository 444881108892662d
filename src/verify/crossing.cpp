#include "verify/crossing.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <set>

#include "data/random.h"
#include "verify/edge_sizes.h"
#include "verify/plan_trials.h"

namespace scanbench {
namespace {

constexpr std::uint64_t kMiB = 1 << 20;
constexpr std::uint64_t kSampleCost = kMiB;            // Of a size that every variant and row length gets.
constexpr std::uint64_t kEveryPatternCost = 5 * kMiB;  // Of a size that gets every pattern.
constexpr std::uint64_t kSpareCost = 24 * kMiB;        // For further variations at one size.
constexpr std::uint64_t kQuickSpareCost = 4 * kMiB;
constexpr std::size_t kFewShapes = 8;
constexpr std::size_t kShapes = 52;                // Each width with each kind of length.
constexpr std::uint64_t kLongLivedTile = 1 << 16;  // Beyond this, a lone workgroup must be looping over tiles.

void append(std::vector<Trial>& trials, const std::vector<Trial>& more) {
  trials.insert(trials.end(), more.begin(), more.end());
}

// Pieces; one tile; up to 8; up to 64; and then one class for each factor of 16.
std::uint64_t class_of(const Trial& trial, std::uint64_t tile) {
  const std::uint64_t tiles = divide_up(trial.n, tile);
  if (!trial.ceilings.empty()) return 0;
  return tiles <= 1 ? 1 : tiles <= 8 ? 2 : tiles <= 64 ? 3 : 4 + (std::bit_width((tiles - 1) / 64) - 1) / 4;
}

constexpr std::uint64_t kFirstLevelClass = 4;

bool has_row_lengths(const Problem& problem) { return problem.segments.are_rows() || problem.segments.has_offsets(); }

}  // namespace

PatternShare affordable_patterns(const Problem& problem, std::uint64_t n, std::uint64_t tile, std::uint32_t effort) {
  if (n <= pattern_trial(problem, tile).n) return {kAllVariations};
  if (n > kMostPatternElements) return {};
  const std::uint64_t cost = cost_of(problem, n);
  return {.variations = cost <= effort * kEveryPatternCost ? 1U : 0U,
          .more_scans = std::max(effort * kSpareCost, kQuickSpareCost) / cost};
}

Crossing::Crossing(const Problem& problem, const Assumes& assumes, const VariantFacts& variant, OutlineOf outline_of,
                   std::uint32_t effort, std::uint64_t seed)
    : problem_(problem),
      assumes_(assumes),
      outline_of_(std::move(outline_of)),
      outline_(outline_of_(problem)),
      known_tile_(variant.tile),
      effort_(effort),
      random_(draw(seed, variant.subgroup_size)) {
  if (outline_.plan_at && known_tile_ == 0 && sizes_for(0).step() > 1)
    known_tile_ = infer_tile(sizes_for(0).plans(), nearest(1 << 20));
  tile_ = tile_to_try(known_tile_);
}

// Evenly on a log scale.
std::uint64_t Crossing::between(std::uint64_t low, std::uint64_t high) {
  const double ratio = static_cast<double>(std::max(low, high) + 1) / static_cast<double>(low);
  return static_cast<std::uint64_t>(static_cast<double>(low) * std::pow(ratio, unit(random_())));
}

const TakenSizes& Crossing::sizes_for(std::uint64_t row_length) {
  if (taken_.contains(row_length)) return taken_.at(row_length);
  Problem problem = problem_;
  if (row_length > 0) problem.segments.length = row_length;
  const std::uint64_t hint = row_length > 0 ? sizes_for(0).step() : 0;
  return taken_.try_emplace(row_length, outline_of_(problem).plan_at, assumes_.n, problem.segments.row_length(), hint)
      .first->second;
}

// Trials that land on one size become one, unless both have patterns.
std::vector<Trial> Crossing::moved(std::vector<Trial> trials) {
  std::set<std::tuple<std::uint64_t, std::uint64_t, Ceilings>> seen;
  std::erase_if(trials, [&](Trial& trial) {
    if (trial.n > assumes_.n.at_most && !trial.ceilings.empty()) return true;
    trial.is_too_large = trial.is_too_large && trial.n <= assumes_.n.at_most;
    if (!trial.is_too_large && trial.columns == 0) trial.n = sizes_for(trial.row_length).nearest(trial.n);
    return !seen.emplace(trial.n, trial.row_length, trial.ceilings).second && trial.patterns.variations == 0 &&
           trial.patterns.more_scans == 0;
  });
  return trials;
}

std::vector<Trial> Crossing::edges(bool with_levels) {
  if (outline_.plan_at) return plan_trials(sizes_for(0).plans(), problem_, known_tile_, effort_);
  std::vector<Trial> trials = tail_trials(problem_, tile_);
  if (outline_.is_opaque) append(trials, power_trials(problem_, effort_));
  if (!outline_.schedule || problem_.scope == Scope::Workgroup) return trials;
  trials.push_back(piece_trial(problem_, tile_, assumes_.n.multiple_of));
  for (const Trial& level : level_trials(problem_, *outline_.schedule, tile_, effort_)) {
    // A top that loops has edges that a smaller tile would not show, and a recursion may have.
    const bool has_own_edges =
        outline_.schedule == Schedule::ThreeStep || (outline_.schedule == Schedule::Recursive && effort_ > 0);
    if (with_levels || (has_own_edges && level.n * problem_.output_bytes() <= kEveryPatternCost))
      trials.push_back(level);
  }
  return trials;
}

Crossing::Classes Crossing::classes_of(const std::vector<Trial>& trials, std::uint64_t most_cost) const {
  std::map<std::uint64_t, std::vector<Trial>> found;
  for (const Trial& trial : trials) {
    const bool is_telling = trial.n > tile_ / 4;  // Patterns need some room.
    const bool is_cheap = cost_of(problem_, trial.n) <= most_cost || class_of(trial, tile_) < 3;
    if (!trial.is_too_large && is_telling && is_cheap) found[class_of(trial, tile_)].push_back(trial);
  }
  Classes classes;
  for (auto& [number, members] : found) classes.push_back(std::move(members));
  return classes;
}

// At the largest size of each class that can afford any, since that one crosses the most edges.
void Crossing::add_patterns_to_levels(std::vector<Trial>& trials) const {
  std::map<std::uint64_t, Trial*> largest;
  for (Trial& trial : trials) {
    const PatternShare share = affordable_patterns(problem_, trial.n, tile_, effort_);
    if (trial.is_too_large || class_of(trial, tile_) < kFirstLevelClass || share.more_scans == 0) continue;
    Trial*& best = largest[class_of(trial, tile_)];
    const auto rank = [&](const Trial& each) {
      return std::pair(affordable_patterns(problem_, each.n, tile_, effort_).variations, each.n);
    };
    if (best == nullptr || rank(trial) > rank(*best)) best = &trial;
  }
  for (const auto& [number, trial] : largest) trial->patterns = affordable_patterns(problem_, trial->n, tile_, effort_);
}

// The case's own, as 0; and lengths from one element to several tiles.
std::vector<std::uint64_t> Crossing::row_lengths() {
  if (!has_row_lengths(problem_)) return {0};
  std::set<std::uint64_t> lengths;
  const std::uint64_t t = tile_;
  for (const std::uint64_t length : {std::uint64_t{1}, between(2, 8), between(9, t / 2), t - 1, t, t + 1,
                                     between(t + 2, 3 * t), between(5 * t, 9 * t)})
    lengths.insert(assumes_.row_length.nearest(length));
  lengths.erase(problem_.segments.length);
  lengths.insert(0);
  return {lengths.begin(), lengths.end()};
}

// As cards are dealt: the classes, the row lengths and the patterns each go round the trials, from a place that is
// drawn.
std::vector<Trial> Crossing::deal(const Classes& classes, const std::vector<std::uint64_t>& lengths) {
  const std::size_t count = classes.empty() ? 0 : std::max(classes.size(), lengths.size());
  const std::size_t first_class = random_() % 1024;
  const std::size_t first_pattern = random_() % 1024;
  const std::size_t first_whole = random_() % 2;
  std::vector<Trial> trials;
  for (std::size_t i = 0; i < count; ++i) {
    const std::vector<Trial>& members = classes[(first_class + i) % classes.size()];
    Trial& trial = trials.emplace_back(members[random_() % members.size()]);
    if (trial.columns == 0) trial.row_length = lengths[i % lengths.size()];
    const std::uint64_t length = trial.row_length > 0 ? trial.row_length : problem_.segments.row_length();
    if (length > 0 && has_row_lengths(problem_) &&
        cost_of(problem_, length) <= kEveryPatternCost) {  // Two rows or more; in turn whole, and ragged.
      trial.n = std::max(trial.n, 2 * length + length / 2 + 1);
      if ((first_whole + i) % 2 == 0) trial.n = trial.n / length * length;
    }
    const bool has_patterns = trial.n <= kMostPatternElements && cost_of(problem_, trial.n) <= 4 * kEveryPatternCost;
    trial.patterns = {.variations = has_patterns ? 1U : 0U, .first = (first_pattern + i) % count, .every = count};
    trial.is_brief = trial.is_drawn = true;
  }
  return trials;
}

// For columns: widths on both sides of a vector, a subgroup and a tile. Each gets, in turn, a length of 1, a short one
// in a long batch, and one of many tiles.
std::vector<Trial> Crossing::shapes(std::size_t count) {
  if (!problem_.segments.has_columns()) return {};
  const std::array<std::uint64_t, 13> widths{2, 3, 4, 5, 8, 31, 32, 33, 64, 132, 257, tile_ + 1, between(2, 4 * tile_)};
  const std::uint64_t most = std::min(40 * tile_, kEveryPatternCost / cost_of(problem_, 1));
  const std::size_t first = random_() % 1024;
  std::vector<Trial> trials;
  for (std::size_t i = first; i < first + count; ++i) {
    const std::uint64_t columns = std::max<std::uint64_t>(widths[i % widths.size()], 2);
    const std::uint64_t rows = std::max<std::uint64_t>(most / columns, 8);
    const std::array lengths{between(rows / 4, rows), between(2, std::min<std::uint64_t>(rows, 40)),
                             between(rows / 8, rows / 2), std::uint64_t{1}};
    const std::uint64_t length = assumes_.row_length.nearest(lengths[i % lengths.size()]);
    trials.push_back({.n = between(1, rows / length) * length * columns,
                      .patterns = {.more_scans = 1},
                      .row_length = length,
                      .is_brief = true,
                      .is_drawn = true,
                      .columns = columns});
  }
  return trials;
}

std::vector<Trial> Crossing::thorough(bool with_levels) {
  std::vector<Trial> trials = edges(with_levels);
  add_patterns_to_levels(trials);
  const Classes classes = classes_of(trials, kSampleCost * effort_);
  if (effort_ == 0 && has_row_lengths(problem_)) append(trials, deal(classes, row_lengths()));
  append(trials, shapes(effort_ == 0 ? kFewShapes : kShapes * effort_));
  // A sparse matrix may have more rows than elements.
  for (const std::uint64_t n : {std::uint64_t{3}, tile_ + 5}) {
    if (problem_.segments.has_offsets())
      trials.push_back({.n = n, .patterns = {.more_scans = 2}, .is_brief = true, .rows = 3 * (tile_ + nearest(n))});
  }
  for (std::uint32_t i = 0; i < effort_; ++i) {
    for (const std::uint64_t tiles : {1, 8, 64, 256}) {
      const std::uint64_t n = between(std::max<std::uint64_t>(tiles / 8 * tile_, 4), tiles * tile_);
      if (cost_of(problem_, n) <= kEveryPatternCost)
        trials.push_back({.n = n, .patterns = {.more_scans = 2}, .is_brief = true, .is_drawn = true});
    }
    if (!has_row_lengths(problem_)) continue;
    for (const std::uint64_t length : row_lengths()) append(trials, deal(classes, {length}));
  }
  return moved(trials);
}

std::vector<Trial> Crossing::levels() {
  if (!outline_.schedule) return thorough(true);
  std::vector<Trial> trials = level_trials(problem_, *outline_.schedule, tile_, effort_);
  add_patterns_to_levels(trials);
  trials.insert(trials.begin(), {{.n = 1}, {.n = tile_ + 1}, pattern_trial(problem_, tile_)});
  return moved(trials);
}

std::vector<Trial> Crossing::sample(bool with_levels) {
  const Classes classes = classes_of(edges(with_levels), (with_levels ? kEveryPatternCost : kSampleCost) * effort_);
  std::vector<Trial> trials{{.n = between(1, 4), .is_brief = true, .is_drawn = true}};
  for (std::uint32_t i = 0; i < effort_; ++i) append(trials, deal(classes, row_lengths()));
  append(trials, shapes(kFewShapes * effort_));
  return moved(trials);
}

std::vector<Trial> Crossing::few_tiles(bool stressed) {
  std::vector<Trial> trials{pattern_trial(problem_, tile_)};
  if (stressed) trials.push_back({.n = 35 * tile_ + 7});
  if (stressed) append(trials, shapes(kFewShapes));
  if (stressed && outline_.schedule && problem_.scope == Scope::Device)
    trials.push_back(piece_trial(problem_, tile_, assumes_.n.multiple_of));
  return moved(trials);
}

bool Crossing::spans_tiles(std::uint64_t n) const {
  if (!outline_.plan_at) return n > known_tile_;
  const Plan plan = outline_.plan_at(n);
  return n > kLongLivedTile || std::ranges::any_of(plan.steps, [&](const Step& step) {
           const auto* dispatch = std::get_if<Dispatch>(&step.action);
           if (dispatch == nullptr) return false;
           return dispatch->indirect.buffers != Buffers::None
                      ? n > tile_
                      : dispatch->groups != std::array<std::uint64_t, 3>{1, 1, 1};
         });
}

}  // namespace scanbench
