#include "query/plan/planner.h"

#include <algorithm>

#include <absl/strings/str_join.h>

#include "base/lists.h"
#include "base/suggest.h"
#include "query/plan/column_roles.h"
#include "query/plan/functions.h"
#include "query/plan/rewrites.h"
#include "query/plan/scope.h"

namespace jfrview {
namespace {

using Form = Term::Form;

constexpr size_t kMaxCopiedNodes = 20'000;
// For columns, and for aggregates. All fields of all of a JDK's events are about 600.
constexpr size_t kMaxColumns = 1000;

constexpr std::tuple<std::string_view, Kind, int64_t PlanOptions::*> kWindowConstants[] = {
    {"NOW", Kind::kTimestamp, &PlanOptions::now},
    {"WINDOW_START", Kind::kTimestamp, &PlanOptions::window_start},
    {"WINDOW_END", Kind::kTimestamp, &PlanOptions::window_end},
    {"WINDOW_LENGTH", Kind::kDuration, &PlanOptions::window_length},
    {"WINDOW_STEP", Kind::kDuration, &PlanOptions::window_step}};

template <typename Test>
bool Contains(const Term& term, const Test& test) {
  return (term.form == Form::kCall && test(term.function)) ||
         std::any_of(term.arguments.begin(), term.arguments.end(),
                     [&](const Term& inner) { return Contains(inner, test); });
}

bool IsOverManyRows(std::string_view function) {
  return Aggregate::IsName(function) || function == "SHARE" || function == "IN_LAST_BATCH";
}

bool HasAggregate(const Term& term) { return Contains(term, Aggregate::IsName); }

class Planner {
 public:
  Planner(const Select& select, const Schema& schema, const PlanOptions& options)
      : select_(select), options_(options) {
    const PlanningContext context{select, schema, options, plan_};
    const bool reads_events = select.from.size() == 1 && select.from.front().queries.empty();
    scope_ = reads_events ? MakeEventScope(context) : MakeJoinScope(context);
    if (reads_events && select.from.front().sampler != nullptr)
      scope_ = MakeSampleScope(context, std::move(scope_));
  }

  StatusOr<Plan> Make() && {
    RETURN_IF_ERROR(scope_->Open());
    RETURN_IF_ERROR(ExpandItems());
    if (select_.where) {
      ASSIGN_OR_RETURN(plan_.filter, Condition(*select_.where, &Planner::OverEvent));
    }
    RETURN_IF_ERROR(PlanGroups());
    for (const SelectItem& item : items_) RETURN_IF_ERROR(AddColumn(item));
    sees_aliases_ = true;
    RETURN_IF_ERROR(PlanHaving());
    for (const OrderItem& item : select_.order_by) {
      ASSIGN_OR_RETURN(const Term* term, ResolveNumber(item.term));
      sees_aliases_ = term == &item.term;
      ASSIGN_OR_RETURN(Expression expression, OverStoredRow(*term));
      plan_.order.push_back({AddIfNew(plan_.outputs, std::move(expression)), item.descending});
    }
    plan_.distinct = select_.distinct;
    plan_.limit = select_.limit;
    if (plan_.grouped) NameThreadKeys(plan_);
    for (Expression& output : plan_.outputs) NumberLateSlots(output);
    if (plan_.having) NumberLateSlots(*plan_.having);
    RETURN_IF_ERROR(ApplySelection());
    LimitFrames(options_.frames_shown, plan_);
    AssignRoles(plan_);
    ShareStates(plan_);
    if (plan_.has_plain_rows()) MakeKeysOfOutputs(plan_);
    return std::move(plan_);
  }

 private:
  using Rule = StatusOr<Expression> (Planner::*)(const Term&);

  // These slots follow the keys and aggregates, whose number is known only at the end.
  static constexpr size_t kLastBatchSlot = SIZE_MAX / 2;
  static constexpr size_t kFirstTotal = kLastBatchSlot + 1;

  Status At(const Term& term, const Status& status) const {
    return status.ok() ? status : select_.source->ErrorAt(term.begin, status.message());
  }

  std::string TextOf(const Term& term) const {
    if (term.form == Form::kPath) return absl::StrJoin(term.path, ".");
    return select_.source->text.substr(term.begin, term.end - term.begin);
  }

  StatusOr<Expression> Condition(const Term& term, Rule rule) {
    ASSIGN_OR_RETURN(Expression condition, (this->*rule)(term));
    RETURN_IF_ERROR(At(term, CheckCondition(condition.type)));
    return condition;
  }

  Status ApplySelection() {
    ASSIGN_OR_RETURN(std::optional<Expression> is_member, scope_->Membership());
    if (is_member) RETURN_IF_ERROR(AddFilter(*std::move(is_member)));
    if (asks_selection_) return OkStatus();
    ASSIGN_OR_RETURN(Expression selected, scope_->IsSelected());
    return selected.is_constant() ? OkStatus() : AddFilter(std::move(selected));
  }

  Status AddFilter(Expression condition) {
    ASSIGN_OR_RETURN(plan_.filter, MakeCall("AND", {plan_.filter.value_or(Expression::True()),
                                                    std::move(condition)}));
    return OkStatus();
  }

  Status ExpandItems() {
    for (const SelectItem& item : select_.items) {
      if (item.term.form != Form::kStar) {
        items_.push_back(item);
        continue;
      }
      for (Path& path : scope_->Everything()) {
        items_.push_back(
            {{.form = Form::kPath, .begin = item.term.begin, .path = std::move(path)}});
      }
      if (items_.size() > kMaxColumns)
        return At(item.term, UsageError("a query has at most {} columns", kMaxColumns));
    }
    return OkStatus();
  }

  Status PlanGroups() {
    plan_.grouped = !select_.group_by.empty() || select_.having;
    for (const SelectItem& item : items_) plan_.grouped |= HasAggregate(item.term);
    for (const OrderItem& item : select_.order_by) plan_.grouped |= HasAggregate(item.term);
    for (const Term& written : select_.group_by) {
      ASSIGN_OR_RETURN(const Term* term, ResolveNumber(written));
      const SelectItem* named = FindAlias(written);
      if (named != nullptr && !HasAggregate(named->term)) term = &named->term;
      if (term->function == "EACH" && !plan_.each_key) {
        ASSIGN_OR_RETURN(Expression key, Call(*term, &Planner::OverEvent));
        plan_.each_key = AddIfNew(plan_.keys, std::move(key));
        continue;
      }
      ASSIGN_OR_RETURN(Expression key, OverEvent(*term));
      AddIfNew(plan_.keys, std::move(key));
    }
    return OkStatus();
  }

  Status PlanHaving() {
    if (!select_.having) return OkStatus();
    ASSIGN_OR_RETURN(plan_.having, Condition(*select_.having, &Planner::OverStoredRow));
    bool needs_totals = false;
    plan_.having->ForEachSlot([&](size_t slot) { needs_totals |= slot >= kFirstTotal; });
    if (!needs_totals) return OkStatus();
    return At(*select_.having,
              UsageError("SHARE is computed after HAVING, so HAVING cannot use it. Make this a "
                         "subquery, and filter in the outer query"));
  }

  // GROUP BY and ORDER BY may name a column by its number.
  StatusOr<const Term*> ResolveNumber(const Term& term) const {
    if (term.form != Form::kLiteral || term.literal_type != ValueType{Kind::kNumber}) return &term;
    const auto number = static_cast<size_t>(term.literal.integer());
    if (term.literal.is_integer() && number >= 1 && number <= items_.size())
      return &items_[number - 1].term;
    return At(term, UsageError("the columns are numbered from 1 to {}", items_.size()));
  }

  const SelectItem* FindAlias(const Term& term) const {
    for (const SelectItem& item : items_) {
      if (term.path.size() == 1 && !item.alias.empty() && term.path.front() == item.alias)
        return &item;
    }
    return nullptr;
  }

  bool MentionsAlias(const Term& term) const {
    return FindAlias(term) != nullptr ||
           std::any_of(term.arguments.begin(), term.arguments.end(),
                       [this](const Term& inner) { return MentionsAlias(inner); });
  }

  Status AddColumn(const SelectItem& item) {
    ASSIGN_OR_RETURN(Expression output, OverStoredRow(item.term));
    Column column{item.alias.empty() ? TextOf(item.term) : item.alias,
                  item.alias.empty() ? LabelOf(item.term) : item.alias, output.type,
                  LabelOf(item.term)};
    const auto same_name = [&](const Column& other) { return other.name == column.name; };
    if (std::any_of(plan_.columns.begin(), plan_.columns.end(), same_name)) {
      return At(item.term,
                UsageError("two columns are named '{}'. Rename one with AS", column.name));
    }
    plan_.columns.push_back(std::move(column));
    plan_.outputs.push_back(std::move(output));
    return OkStatus();
  }

  std::string LabelOf(const Term& term) const {
    for (const Plan::Input& input : plan_.inputs) {
      if (input.path == term.path) return input.label;
    }
    if (!Aggregate::IsName(term.function)) return TextOf(term);
    return Aggregate::Label(term.function, LabelOf(term.arguments.front()));
  }

  StatusOr<Expression> OverEvent(const Term& term) {
    switch (term.form) {
      case Form::kLiteral:
        return Expression{.type = term.literal_type, .constant = term.literal};
      case Form::kPath:
        return scope_->Read(term);
      case Form::kStar:
        return At(term, UsageError("* can only stand alone, or in COUNT(*)"));
      case Form::kCall:
        break;
    }
    if (IsOverManyRows(term.function)) {
      return At(term, UsageError("{} aggregates many rows, so it cannot be used where the value of "
                                 "a single row is needed",
                                 term.function));
    }
    if (term.function == "EACH")
      return At(term, UsageError("EACH can only be used as a whole item of GROUP BY, and as the "
                                 "column for that item"));
    for (const auto& [name, kind, member] : kWindowConstants) {
      if (term.function == name && term.arguments.empty())
        return Expression{.type = {kind}, .constant = Value::Integer(options_.*member)};
    }
    if (term.function == "IS_SELECTED" && term.arguments.empty()) {
      asks_selection_ = true;
      return scope_->IsSelected();
    }
    return Call(term, &Planner::OverEvent);
  }

  StatusOr<Expression> OverStoredRow(const Term& term) {
    if (const SelectItem* named = sees_aliases_ ? FindAlias(term) : nullptr) {
      const Expression& output = plan_.outputs[named - items_.data()];
      copied_nodes_ += output.Size();
      if (copied_nodes_ <= kMaxCopiedNodes) return output;
      return At(term,
                UsageError("the column aliases expand to more than {} terms, which is the limit",
                           kMaxCopiedNodes));
    }
    if ((term.distinct || !term.filter.empty()) && !Aggregate::IsName(term.function)) {
      return At(term, UsageError(
                          "DISTINCT and FILTER can only be used with aggregates, and {} is not one",
                          term.function));
    }
    if (term.function == "SHARE") return Share(term);
    if (term.function == "IN_LAST_BATCH") {
      if (!sees_aliases_ || !select_.having || !term.arguments.empty())
        return At(term, UsageError("IN_LAST_BATCH() belongs in HAVING"));
      return Expression::Slot(kLastBatchSlot, {Kind::kBoolean});
    }
    if (Aggregate::IsName(term.function)) return Aggregated(term);
    if (term.function == "EACH" && plan_.each_key) {
      ASSIGN_OR_RETURN(const Expression each, Call(term, &Planner::OverEvent));
      if (each == plan_.keys[*plan_.each_key]) return Expression::Slot(*plan_.each_key, each.type);
    }
    if (!Contains(term, IsOverManyRows) && !(sees_aliases_ && MentionsAlias(term))) {
      ASSIGN_OR_RETURN(Expression plain, OverEvent(term));
      if (term.form == Form::kLiteral || term.function.starts_with("WINDOW_") ||
          term.function == "NOW")
        return plain;
      const ValueType type = plain.type;
      if (!plan_.grouped || IsIn(plan_.keys, plain)) {
        return Expression::Slot(AddIfNew(plan_.keys, std::move(plain)), type);
      }
      if (term.form == Form::kPath) {
        return At(term, UsageError("'{0}' differs within a group. Add it to GROUP BY, or use an "
                                   "aggregate such as LAST({0})",
                                   TextOf(term)));
      }
    }
    return Call(term, &Planner::OverStoredRow);
  }

  StatusOr<Expression> Call(const Term& term, Rule plan) {
    std::vector<std::string_view> names = FunctionNames();
    if (!IsIn(names, term.function)) {
      for (const std::string_view name : Aggregate::Names()) names.push_back(name);
      names.insert(names.end(),
                   {"SHARE", "IN_LAST_BATCH", "TOP_FRAME", "APPLICATION_FRAME", "OWN_FRAME",
                    "ENTRY_FRAME", "CALL_FRAME", "OWN_PATH", "IS_SELECTED"});
      for (const auto& constant : kWindowConstants) names.push_back(std::get<0>(constant));
      return At(term, UsageError("there is no function {}{}", term.function,
                                 DidYouMean(term.function, names)));
    }
    if (term.distinct || !term.filter.empty())
      return At(term, UsageError("DISTINCT and FILTER can only be used with aggregates"));
    std::vector<Expression> arguments;
    for (const Term& argument : term.arguments) {
      ASSIGN_OR_RETURN(arguments.emplace_back(), (this->*plan)(argument));
    }
    StatusOr<Expression> call = MakeCall(term.function, std::move(arguments));
    return call.ok() ? call : At(term, call.status());
  }

  StatusOr<Expression> Aggregated(const Term& term) {
    if (plan_.aggregates.size() == kMaxColumns)
      return At(term, UsageError("a query has at most {} aggregates", kMaxColumns));
    std::vector<Expression> arguments;
    for (const Term& argument : term.arguments) {
      if (argument.form == Form::kStar && term.function == "COUNT" && !term.distinct) {
        arguments.push_back(Expression::True());
      } else {
        ASSIGN_OR_RETURN(arguments.emplace_back(), OverEvent(argument));
      }
    }
    // Most samples weigh 1, and counting them is quicker. A group is never empty.
    const bool counts =
        term.function == "SUM" && arguments.size() == 1 && !term.distinct && term.filter.empty() &&
        !plan_.keys.empty() &&
        arguments[0] == Expression{.type = {Kind::kNumber}, .constant = Value::Integer(1)} &&
        arguments[0].constant.is_integer();
    StatusOr<Aggregate> aggregate =
        Aggregate::Of(counts ? "COUNT" : term.function, std::move(arguments));
    RETURN_IF_ERROR(At(term, aggregate.status()));
    aggregate->distinct = term.distinct;
    if (!term.filter.empty()) {
      ASSIGN_OR_RETURN(aggregate->filter, Condition(term.filter.front(), &Planner::OverEvent));
    }
    const ValueType type = aggregate->type;
    return Expression::Slot(plan_.keys.size() + AddIfNew(plan_.aggregates, *std::move(aggregate)),
                            type);
  }

  StatusOr<Expression> Share(const Term& term) {
    if (term.arguments.empty() || term.arguments.size() > 2)
      return At(term,
                UsageError("SHARE takes one or two arguments: SHARE(part) or SHARE(part, whole)"));
    ASSIGN_OR_RETURN(Expression part, OverStoredRow(term.arguments.front()));
    bool is_late = false;
    part.ForEachSlot([&](size_t slot) { is_late |= slot >= kLastBatchSlot; });
    StatusOr<Aggregate> total = Aggregate::Of("SUM", {part});
    if (is_late || !total.ok())
      return At(term,
                UsageError("SHARE needs a number or a duration, and cannot contain another SHARE"));
    if (options_.wants_amounts) return part;
    if (term.arguments.size() == 2) {
      ASSIGN_OR_RETURN(Expression given, OverStoredRow(term.arguments.back()));
      if (!CommonType(part.type, given.type))
        return At(term, UsageError("the two arguments of SHARE must have the same type"));
      return MakeShare(std::move(part), std::move(given));
    }
    Expression whole =
        Expression::Slot(kFirstTotal + AddIfNew(plan_.totals, *std::move(total)), part.type);
    return MakeShare(std::move(part), std::move(whole));
  }

  void NumberLateSlots(Expression& expression) const {
    if (expression.slot != Expression::kNoSlot && expression.slot >= kLastBatchSlot) {
      expression.slot += plan_.keys.size() + plan_.aggregates.size() - kLastBatchSlot;
    }
    for (Expression& argument : expression.arguments) NumberLateSlots(argument);
  }

  const Select& select_;
  const PlanOptions& options_;
  Plan plan_;
  std::unique_ptr<Scope> scope_;
  std::vector<SelectItem> items_;
  // HAVING and ORDER BY can use the names of columns.
  bool sees_aliases_ = false;
  bool asks_selection_ = false;
  size_t copied_nodes_ = 0;
};

}  // namespace

StatusOr<Plan> MakePlan(const Select& select, const Schema& schema, const PlanOptions& options) {
  return Planner(select, schema, options).Make();
}

}  // namespace jfrview
