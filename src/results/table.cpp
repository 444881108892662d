#include "results/table.h"

#include <algorithm>

#include "kernel/catalog.h"
#include "notation/numbers.h"
#include "results/statistics.h"

namespace scanbench {
namespace {

constexpr double kTie = 1.01;
constexpr const char* kFigures = "{:>11} {:>7} {:>8} {:>9} {:>8}  ";

Names cells_of(const Row& row) {
  return {row.kernel + name_suffix(row),
          name_of(row.problem.type),
          name_of(row.problem.op),
          name_of(row.problem.mode),
          name_of(row.cache),
          row.problem.n == 0 ? "awkward" : format_size(row.problem.n)};
}

std::string rate(double per_second) {
  const double giga = per_second / 1e9;
  return giga >= 10 ? fmt::format("{:.1f}", giga) : fmt::format("{:.3f}", giga);
}

std::string figures(const Row& row) {
  if (!row.measured()) return fmt::format(kFigures, "-", "-", "-", "-", "-");
  const Summary summary = summarize(row.samples_ns);
  const double spread = (summary.upper_quartile - summary.lower_quartile) / 2 / summary.median;
  return fmt::format(kFigures, format_time(summary.median), fmt::format("±{:.1f}%", 100 * spread),
                     rate(row.bytes_per_second()), rate(row.items_per_second()),
                     row.fraction_of_copy ? fmt::format("{:.1f}%", 100 * *row.fraction_of_copy) : "-");
}

std::string verdict(const Row& row) {
  if (row.status) {
    return name_of(*row.status) + "\n    " + joined(split(row.reason, '\n'), "\n    ");
  }
  std::string text = "verified";
  if (row.max_error) text += fmt::format(", error {:.1e}", *row.max_error);
  if (row.reproducible) text += *row.reproducible ? ", same bits" : ", bits vary";
  for (const auto& warning : row.warnings) text += " [" + warning.code + "]";
  return text;
}

// The fastest row, and those within 1% of it or whose interval reaches its own. Baselines are no rivals.
std::vector<const Row*> winners(const std::vector<Row>& rows) {
  std::vector<const Row*> rivals;
  for (const auto& row : rows) {
    if (row.measured() && !is_baseline(row.kernel)) rivals.push_back(&row);
  }
  if (rivals.size() < 2) return {};
  const Summary best = summarize((*std::ranges::min_element(rivals, {}, &Row::median_ns))->samples_ns);
  std::erase_if(rivals, [&](const Row* row) {
    return summarize(row->samples_ns).low > best.high && row->median_ns() > kTie * best.median;
  });
  return rivals;
}

}  // namespace

void Table::fit(const Row& row) {
  const Names cells = cells_of(row);
  for (std::size_t i = 0; i < cells.size(); ++i) widths_[i] = std::max(widths_[i], cells[i].size());
}

std::string Table::axes(const std::vector<std::string>& cells) const {
  std::string text;
  for (std::size_t i = 0; i + 1 < cells.size(); ++i) text += fmt::format("{:<{}}  ", cells[i], widths_[i]);
  return text + fmt::format("{:>{}}{}", cells.back(), widths_.back(), timed_ ? " " : "  ");
}

std::string Table::header() const {
  return axes({"kernel", "type", "op", "mode", "cache", "n"}) +
         (timed_ ? fmt::format(kFigures, "time", "spread", "GB/s", "Gelem/s", "of copy") : "") + "result\n";
}

std::string Table::lines(const std::vector<Row>& rows) const {
  const auto best = winners(rows);
  std::string text;
  for (const auto& row : rows) {
    text += axes(cells_of(row)) + (timed_ ? figures(row) : "") + verdict(row);
    if (std::ranges::count(best, &row) > 0) text += best.size() > 1 ? "  * fastest (tie)" : "  * fastest";
    text += '\n';
    for (const auto& pass : row.passes) text += fmt::format("    {:<7}{:>12}\n", pass.name, format_time(pass.time_ns));
  }
  return text;
}

}  // namespace scanbench
