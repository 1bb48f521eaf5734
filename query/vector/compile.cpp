#include "query/vector/compile.h"

#include <algorithm>

#include "query/vector/integer_ops.h"
#include "query/vector/scalar_ops.h"

namespace jfrview {
namespace {

using Shape = Vector::Shape;

class ConstantNode final : public Node {
 public:
  explicit ConstantNode(Value value) : value_(std::move(value)) {}
  Vector Evaluate(Rows /*rows*/) override { return {.values = {&value_, 1}}; }

 private:
  Value value_;
};

class CallNode final : public Node {
 public:
  CallNode(const Expression& call, std::vector<std::unique_ptr<Node>> arguments, RowSource& source)
      : call_{.type = call.type, .op = call.op}, source_(source), arguments_(arguments.size()) {
    for (size_t i = 0; i < arguments.size(); ++i) {
      arguments_[i].node = std::move(arguments[i]);
      call_.arguments.push_back(
          {.type = call.arguments[i].type, .constant = call.arguments[i].constant});
    }
  }

  Vector Evaluate(Rows rows) override {
    columns_.clear();
    for (Argument& argument : arguments_) {
      argument.vector = argument.node->Evaluate(rows);
      if (const int64_t* column = argument.AsIntegers(rows.size())) columns_.push_back(column);
    }
    if (columns_.size() == arguments_.size() - (call_.op == Op::kLookup ? 1 : 0) &&
        ApplyToIntegers(call_, columns_, {out_.Integers(rows.size()), rows.size()}))
      return out_.OfIntegers();
    operands_.resize(arguments_.size());
    return out_.Making(rows.size(), [&](size_t row) {
      for (size_t i = 0; i < arguments_.size(); ++i)
        operands_[i] = &arguments_[i].vector.At(row, arguments_[i].scratch);
      return source_.Spend(0) ? Apply(call_, operands_) : Value();
    });
  }

 private:
  struct Argument {
    // Null if they are not.
    const int64_t* AsIntegers(size_t count) {
      if (vector.shape != Shape::kConstant || !Vector::FitsIntegers(vector.values[0]))
        return vector.integers;
      if (repeated.size() < count) repeated.resize(count, Vector::IntegerOf(vector.values[0]));
      return repeated.data();
    }

    std::unique_ptr<Node> node;
    Vector vector;
    std::vector<int64_t> repeated;
    Value scratch;
  };

  // With only the types and constants of its arguments.
  Expression call_;
  RowSource& source_;
  std::vector<Argument> arguments_;
  std::vector<const int64_t*> columns_;
  std::vector<const Value*> operands_;
  VectorBuilder out_;
};

// Asks `inner` only for the first row of each key.
class KeyedNode final : public Node {
 public:
  KeyedNode(KeyColumn& key, std::unique_ptr<Node> inner, ValueType type, RowSource& source)
      : key_(key), inner_(std::move(inner)), source_(source), all_integers_(!type.is_textual()) {}

  Vector Evaluate(Rows rows) override {
    const uint32_t* by_row = key_.CodesOf(rows);
    if (is_known_.size() < key_.size()) Grow();
    // Many conditions hold for all keys.
    if (is_uniform_ && known_ == is_known_.size()) return {.values = {values_.data(), 1}};
    if (codes_.size() < rows.size()) codes_.resize(rows.size());
    uint32_t* const codes = codes_.data();
    for (size_t i = 0; i < rows.size(); ++i) codes[i] = by_row[rows[i]];
    if (known_ != is_known_.size()) Learn(rows);
    if (has_long_texts_) SpendOnTexts(rows.size());
    if (!all_integers_) return {.shape = Shape::kCoded, .codes = codes, .values = values_};
    int64_t* out = out_.Integers(rows.size());
    const int64_t* integers = integers_.data();
    for (size_t i = 0; i < rows.size(); ++i) out[i] = integers[codes[i]];
    return out_.OfIntegers();
  }

 private:
  // Comparing and matching a text take time by its length, however often it was decoded.
  static constexpr size_t kComparedPerUnit = 64;

  void Grow() {
    is_known_.resize(key_.size());
    values_.resize(key_.size());
    if (all_integers_) integers_.resize(key_.size());
  }

  void Learn(Rows rows) {
    new_rows_.clear();
    new_codes_.clear();
    for (size_t i = 0; i < rows.size(); ++i) {
      if (is_known_[codes_[i]] != 0) continue;
      is_known_[codes_[i]] = 1;
      new_rows_.push_back(rows[i]);
      new_codes_.push_back(codes_[i]);
    }
    if (new_rows_.empty()) return;
    known_ += new_rows_.size();
    const Vector learnt = inner_->Evaluate(new_rows_);
    Value scratch;
    for (size_t i = 0; i < new_codes_.size(); ++i) {
      const Value& value = values_[new_codes_[i]] = learnt.At(i, scratch);
      has_long_texts_ = has_long_texts_ || value.own_text_size() > 16 * kComparedPerUnit;
      all_integers_ = all_integers_ && Vector::FitsIntegers(value);
      if (all_integers_) integers_[new_codes_[i]] = Vector::IntegerOf(value);
      if (!first_) first_ = Vector::IntegerOf(value);
      is_uniform_ = is_uniform_ && all_integers_ && first_ == Vector::IntegerOf(value);
    }
  }

  void SpendOnTexts(size_t count) {
    for (size_t i = 0; i < count; ++i)
      source_.Spend(values_[codes_[i]].own_text_size() / kComparedPerUnit);
  }

  KeyColumn& key_;
  std::unique_ptr<Node> inner_;
  RowSource& source_;
  bool all_integers_;
  bool has_long_texts_ = false;
  bool is_uniform_ = true;
  std::optional<int64_t> first_;
  size_t known_ = 0;
  // By code.
  std::vector<uint8_t> is_known_;
  std::vector<Value> values_;
  std::vector<int64_t> integers_;
  std::vector<uint32_t> codes_;
  std::vector<uint16_t> new_rows_;
  std::vector<uint32_t> new_codes_;
  VectorBuilder out_;
};

// Null unless it is the same for all slots.
KeyColumn* CommonKey(const Expression& expression, RowSource& source) {
  std::optional<KeyColumn*> common;
  expression.ForEachSlot([&](size_t slot) {
    KeyColumn* key = source.KeyOf(slot);
    common = common.value_or(key) == key ? key : nullptr;
  });
  return common.value_or(nullptr);
}

std::unique_ptr<Node> NodeFor(const Expression& folded, RowSource& source, bool is_keyed = false) {
  if (folded.is_constant()) return std::make_unique<ConstantNode>(folded.constant);
  if (KeyColumn* key = is_keyed ? nullptr : CommonKey(folded, source))
    return std::make_unique<KeyedNode>(*key, NodeFor(folded, source, true), folded.type, source);
  if (folded.op == Op::kNone) return source.ReaderOf(folded.slot);
  std::vector<std::unique_ptr<Node>> arguments;
  arguments.reserve(folded.arguments.size());
  for (const Expression& argument : folded.arguments)
    arguments.push_back(NodeFor(argument, source, is_keyed));
  return std::make_unique<CallNode>(folded, std::move(arguments), source);
}

bool IsNullConstant(const Expression& expression) {
  return expression.is_constant() && expression.constant.is_null();
}

// For a call of which some arguments are constant. A query on several event types has many, as
// each type lacks the fields of the others.
Expression Simplified(Expression call) {
  std::vector<Expression>& arguments = call.arguments;
  if (call.op == Op::kAnd || call.op == Op::kOr) {
    const auto is = [](bool truth) {
      return [truth](const Expression& one) {
        return one.is_constant() && !one.constant.is_null() && one.constant.is_true() == truth;
      };
    };
    const bool deciding = call.op == Op::kOr;
    if (std::ranges::any_of(arguments, is(deciding)))
      return {.type = call.type, .constant = Value::Boolean(deciding)};
    std::erase_if(arguments, is(!deciding));
  } else if (call.op == Op::kCoalesce) {
    std::erase_if(arguments, IsNullConstant);
    const auto last = std::ranges::find_if(arguments, &Expression::is_constant);
    if (last != arguments.end()) arguments.erase(last + 1, arguments.end());
  } else {
    const bool keeps_nulls =
        call.op <= Op::kGreaterOrEqual || (call.op >= Op::kAdd && call.op <= Op::kRemainder);
    if (keeps_nulls && std::ranges::any_of(arguments, IsNullConstant)) return {.type = call.type};
    return call;
  }
  if (arguments.size() > 1) return call;
  arguments.front().type = call.type;
  return std::move(arguments.front());
}

}  // namespace

Expression Fold(const Expression& expression, RowSource& source) {
  if (expression.slot != Expression::kNoSlot) {
    std::optional<Value> constant = source.ConstantOf(expression.slot);
    return constant ? Expression{.type = expression.type, .constant = *std::move(constant)}
                    : expression;
  }
  if (expression.is_constant()) return expression;
  Expression call{.type = expression.type, .op = expression.op};
  call.arguments.reserve(expression.arguments.size());
  for (const Expression& argument : expression.arguments)
    call.arguments.push_back(Fold(argument, source));
  if (!std::ranges::all_of(call.arguments, &Expression::is_constant))
    return Simplified(std::move(call));
  std::vector<const Value*> operands;
  operands.reserve(call.arguments.size());
  for (const Expression& argument : call.arguments) operands.push_back(&argument.constant);
  return {.type = call.type, .constant = Apply(call, operands)};
}

std::unique_ptr<Node> Compile(const Expression& expression, RowSource& source) {
  return NodeFor(Fold(expression, source), source);
}

Filter::Filter(const std::optional<Expression>& condition, RowSource& source) {
  if (condition) Add(Fold(*condition, source), source);
}

void Filter::Add(const Expression& folded, RowSource& source) {
  if (folded.is_constant()) {
    passes_none_ |= !folded.constant.is_true();
  } else if (folded.op == Op::kAnd) {
    for (const Expression& part : folded.arguments) Add(part, source);
  } else {
    tests_.push_back(NodeFor(folded, source));
  }
}

Rows Filter::Select(Rows rows) {
  if (passes_none_) return {};
  if (!tests_.empty() && passed_.size() < rows.size()) passed_.resize(rows.size());
  for (const std::unique_ptr<Node>& test : tests_) {
    if (rows.empty()) break;
    const Vector verdicts = test->Evaluate(rows);
    if (verdicts.shape == Shape::kConstant && verdicts.values[0].is_true()) continue;
    uint16_t* const passed = passed_.data();
    size_t count = 0;
    if (verdicts.shape == Shape::kIntegers) {
      for (size_t i = 0; i < rows.size(); ++i) {
        passed[count] = rows[i];
        // Neither false nor null.
        count += static_cast<uint64_t>(verdicts.integers[i]) << 1 != 0 ? 1 : 0;
      }
    } else {
      Value scratch;
      for (size_t i = 0; i < rows.size(); ++i) {
        if (verdicts.At(i, scratch).is_true()) passed[count++] = rows[i];
      }
    }
    if (count != rows.size()) rows = {passed, count};
  }
  return rows;
}

}  // namespace jfrview
