#include "reference/reference.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <cmath>
#include <numeric>

#include "problem/operators.h"

namespace scanbench {
namespace {

using AffineMap = MapOf<std::uint32_t>;
using Compose = Operator<AffineMap, Op::Affine>;

template <typename T>
std::vector<T> values_of(const Data& data, const Problem& problem) {
  std::vector<T> values(problem.n);
  read_in_parallel(data.read, problem.input_bytes(), 0, std::as_writable_bytes(std::span(values)));
  return values;
}

template <typename T>
Findings check(const Problem& problem, const Data& data, const std::vector<T>& output, std::uint64_t tile = 1) {
  return make_reference(problem, data)->check(0, std::as_bytes(std::span(output)), tile);
}

TEST(Affine, AppliesTheLeftMapFirst) { EXPECT_EQ(Compose::combine({2, 1}, {3, 0}), (AffineMap{6, 3})); }

TEST(Reference, FindsOneWrongElementHoweverTheOutputIsCut) {
  EXPECT_TRUE(rc::check([] {
    const Problem problem{Type::U32, Op::Add, Mode::Exclusive, *rc::gen::inRange<std::uint64_t>(1, 140'000)};
    const Data data = exact_data(problem, *rc::gen::arbitrary<std::uint64_t>());
    auto output = values_of<std::uint32_t>(data, problem);
    std::exclusive_scan(output.begin(), output.end(), output.begin(), 0U);
    const auto anywhere = rc::gen::resize(rc::kNominalSize, rc::gen::inRange<std::uint64_t>(0, problem.n));
    const std::uint64_t bad = *anywhere;
    const std::uint64_t cut = *anywhere;
    const std::uint32_t right = output[bad]++;

    const auto reference = make_reference(problem, data);
    Findings findings = reference->check(0, std::as_bytes(std::span(output).first(cut)), 1);
    findings.add(reference->check(cut, std::as_bytes(std::span(output).subspan(cut)), 1));
    RC_ASSERT(findings.bad_elements == 1U && findings.first_bad == bad);
    RC_ASSERT(findings.expected == std::to_string(right) && findings.actual == std::to_string(right + 1));
  }));
}

TEST(Reference, FindsOneWrongElementInColumnsHoweverTheOutputIsCut) {
  EXPECT_TRUE(rc::check([] {
    const auto between = [](std::uint64_t low, std::uint64_t high) {
      return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(low, high + 1));
    };
    const std::uint64_t length = between(1, 9);
    const std::uint64_t columns = between(2, 9);
    Problem problem{Type::U32, Op::Add, Mode::Inclusive, between(1, 9) * length * columns};
    problem.segments = columns_of(length, columns);
    const Data data = exact_data(problem, between(0, 1000));
    auto output = values_of<std::uint32_t>(data, problem);
    for (std::size_t i = 0; i < output.size(); ++i) output[i] += i / columns % length > 0 ? output[i - columns] : 0;
    const std::uint64_t bad = between(0, problem.n - 1);
    ++output[bad];

    const auto reference = make_reference(problem, data);
    const std::uint64_t longest = between(1, problem.n);
    Findings findings;
    for (std::uint64_t first = 0, count = 0; first < problem.n; first += count) {
      count = between(1, std::min(longest, problem.n - first));
      findings.add(reference->check(first, std::as_bytes(std::span(output).subspan(first, count)), 1));
    }
    RC_ASSERT(findings.bad_elements == 1U && findings.first_bad == bad);
  }));
}

// Late in the array, too, the running result must still change, and a tile that starts afresh must show.
template <typename Operator>
void expect_telling_data(const Problem& problem) {
  using Value = typename Operator::Value;
  const Data data = exact_data(problem, 1);
  const auto input = values_of<Value>(data, problem);
  std::vector<Value> right(input.size());
  std::inclusive_scan(input.begin(), input.end(), right.begin(), Operator::combine);
  EXPECT_EQ(check(problem, data, right).bad_elements, 0);
  EXPECT_NE(std::adjacent_find(right.end() - 4000, right.end(), std::not_equal_to()), right.end());

  int shown = 0;
  for (std::ptrdiff_t first = 10'000; first < 20'000; first += 500) {
    auto wrong = right;
    std::inclusive_scan(input.begin() + first, input.begin() + first + 500, wrong.begin() + first, Operator::combine);
    shown += check(problem, data, wrong).bad_elements > 0 ? 1 : 0;
  }
  EXPECT_GE(shown, problem.op == Op::Min || problem.op == Op::Max ? 15 : 20);  // A tile may begin with a record.
}

TEST(Data, ShowsADroppedCarryForEveryOperator) {
  for (const Type type : {Type::U32, Type::I32, Type::F32, Type::U64, Type::I64, Type::F64, Type::U32x2}) {
    for (const Op op : {Op::Add, Op::Mul, Op::Min, Op::Max, Op::And, Op::Or, Op::Xor, Op::Affine}) {
      if (!goes_with(type, op) || (type == Type::U32x2 && op != Op::Affine)) continue;
      SCOPED_TRACE(name_of(type) + " " + name_of(op));
      visit_operator(type, op, [&]<typename Operator>(Operator /*tag*/) {
        expect_telling_data<Operator>({type, op, Mode::Inclusive, 20'000});
      });
    }
  }
}

TEST(Reference, BoundsRoundingButRefusesLostPrecisionAndNan) {
  const Problem problem{Type::F64, Op::Add, Mode::Inclusive, 50'000};
  const Data data = real_data(problem, 1);
  auto output = values_of<double>(data, problem);
  std::inclusive_scan(output.begin(), output.end(), output.begin());
  const Findings findings = check(problem, data, output);
  EXPECT_EQ(findings.bad_elements, 0);
  EXPECT_GT(findings.max_error, 0);
  EXPECT_LT(findings.max_error, 1e-15);

  auto narrow = output;
  for (double& value : narrow) value = static_cast<float>(value);
  EXPECT_GT(check(problem, data, narrow).bad_elements, 45'000);
  for (const double rubbish : {std::nan(""), HUGE_VAL}) {
    output[777] = rubbish;
    EXPECT_EQ(check(problem, data, output).first_bad, 777);
  }
}

}  // namespace
}  // namespace scanbench
