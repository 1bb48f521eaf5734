// Stored states, and the loops over integers.
#include <random>

#include <catch_amalgamated.hpp>

#include "query/exec/partial.h"
#include "query/plan/functions.h"
#include "query/vector/integer_ops.h"
#include "query/vector/scalar_ops.h"

namespace jfrview {
namespace {

// The key is a text, and the value a number.
class NumberRows final : public RowSource {
 public:
  explicit NumberRows(std::mt19937_64& random) {
    for (size_t row = 0; row < kBatchRows; ++row) {
      values_[0].push_back(Value::Text(std::to_string(random() % 5)));
      values_[1].push_back(row % 3 == 0 ? Value::Real(static_cast<double>(random() % 99) / 8)
                                        : Value::Unsigned(random() % 1000));
      times_.push_back(static_cast<int64_t>(random() % 100));
      places_.push_back(row);
    }
    times = times_.data();
    places = places_.data();
  }

  std::optional<Value> ConstantOf(size_t /*slot*/) override { return std::nullopt; }
  std::unique_ptr<Node> ReaderOf(size_t slot) override {
    return BorrowingNode([this, slot](size_t row) -> const Value& { return values_[slot][row]; });
  }

 private:
  std::vector<Value> values_[2];
  std::vector<int64_t> times_;
  std::vector<uint64_t> places_;
};

Plan PlanOfAllAggregates() {
  Plan plan{.grouped = true, .keys = {Expression::Slot(0, {Kind::kText})}};
  plan.key_names.resize(1);
  for (const std::string_view name : Aggregate::Names()) {
    StatusOr<Aggregate> aggregate = Aggregate::Of(name, {Expression::Slot(1, {Kind::kNumber})});
    if (!aggregate.ok()) continue;
    for (const bool distinct : {false, true}) {
      aggregate->distinct = distinct;
      plan.state_owners.push_back(plan.aggregates.size());
      plan.aggregates.push_back(*aggregate);
      plan.outputs.push_back(Expression::Slot(plan.aggregates.size(), aggregate->type));
      plan.columns.emplace_back();
    }
  }
  return plan;
}

std::vector<std::vector<Value>> RowsOfPartial(Partial& partial, const Plan& plan) {
  REQUIRE(partial.Close().ok());
  return partial.Finish(plan, Budget()).value().rows;
}

}  // namespace

TEST_CASE("states that were stored and merged give what one pass gives") {
  const Plan plan = PlanOfAllAggregates();
  std::mt19937_64 random(Catch::getSeed());
  NumberRows source(random);
  const Rows all = FirstRows(kBatchRows);
  const std::unique_ptr<Partial> whole = Partial::For(plan);
  whole->Connect(source)->Add(all);

  const std::unique_ptr<Partial> merged = Partial::For(plan);
  std::string bytes;
  for (const Rows rows : {all.first(100), all.subspan(100, 1), all.subspan(101)}) {
    const std::unique_ptr<Partial> part = Partial::For(plan);
    part->Connect(source)->Add(rows);
    ValueWriter out;
    part->Store(out);
    bytes = std::move(out).Take();
    ValueLoader in(bytes);
    const std::unique_ptr<Partial> loaded = Partial::For(plan);
    loaded->Load(in);
    REQUIRE((in.ok() && in.is_at_end()));
    REQUIRE(merged->Merge(*loaded, 0, Budget()).ok());
  }
  const std::vector<std::vector<Value>> rows = RowsOfPartial(*whole, plan);
  CHECK(rows.size() == 5);
  CHECK((RowsOfPartial(*merged, plan) == rows));

  for (int round = 0; round < 300; ++round) {
    std::string damaged = bytes.substr(0, random() % bytes.size());
    ValueLoader cut(damaged);
    Partial::For(plan)->Load(cut);
    CHECK_FALSE(cut.ok());
    damaged = bytes;
    damaged[random() % damaged.size()] = static_cast<char>(random());
    ValueLoader in(damaged);
    const std::unique_ptr<Partial> loaded = Partial::For(plan);
    loaded->Load(in);
    if (in.ok()) CHECK(RowsOfPartial(*loaded, plan).size() <= loaded->size());
  }
}

TEST_CASE("a loop over integers gives what its operator gives for each row") {
  constexpr int64_t kNumbers[] = {Vector::kNull, INT64_MIN + 1, -7, -1, 0, 1, 3,
                                  INT64_MAX / 2, INT64_MAX};
  size_t loops = 0;
  for (const std::string_view name : FunctionNames()) {
    for (const Kind kind : {Kind::kNumber, Kind::kDuration, Kind::kBoolean}) {
      const Expression slot = Expression::Slot(0, {kind});
      StatusOr<Expression> call = MakeCall(name, {slot, slot});
      if (!call.ok()) call = MakeCall(name, {slot});
      for (size_t i = 0; call.ok() && i < std::size(kNumbers) * std::size(kNumbers); ++i) {
        const int64_t* columns[] = {&kNumbers[i % std::size(kNumbers)],
                                    &kNumbers[i / std::size(kNumbers)]};
        const size_t count = call->arguments.size();
        int64_t result = 0;
        if (!ApplyToIntegers(*call, {columns, count}, {&result, 1})) continue;
        const Value values[] = {Vector::ValueOf(*columns[0]), Vector::ValueOf(*columns[1])};
        const Value* operands[] = {&values[0], &values[1]};
        INFO(name << " of " << *columns[0] << " and " << *columns[1]);
        CHECK(Vector::ValueOf(result).Is(Apply(*call, {operands, count})));
        ++loops;
      }
    }
  }
  CHECK(loops > 2000);
}

}  // namespace jfrview
