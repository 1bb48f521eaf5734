#include "query/planner.h"

#include <algorithm>

#include <absl/strings/str_join.h>

#include "base/suggest.h"
#include "query/functions.h"

namespace jfrview {
namespace {

using Form = Term::Form;

// The place of `item` in `items`, where it is added if it is new.
template <typename Item>
size_t Intern(std::vector<Item>& items, Item item) {
  const auto found = std::find(items.begin(), items.end(), item);
  if (found != items.end()) return found - items.begin();
  items.push_back(std::move(item));
  return items.size() - 1;
}

bool IsShare(const Term& term) { return term.form == Form::kCall && term.function == "SHARE"; }

bool HasAggregate(const Term& term) {
  return (term.form == Form::kCall && Aggregate::Named(term.function)) ||
         std::any_of(term.arguments.begin(), term.arguments.end(), HasAggregate);
}

bool HasShare(const Term& term) {
  return IsShare(term) || std::any_of(term.arguments.begin(), term.arguments.end(), HasShare);
}

class Planner {
 public:
  Planner(const Select& select, const Schema& schema, const PlanOptions& options)
      : select_(select), schema_(schema), options_(options) {}

  StatusOr<Plan> Make() && {
    RETURN_IF_ERROR(FindEventType());
    RETURN_IF_ERROR(ExpandItems());
    if (select_.where) {
      ASSIGN_OR_RETURN(plan_.filter, OverEvent(*select_.where));
      RETURN_IF_ERROR(At(*select_.where, CheckCondition(plan_.filter->type)));
    }
    RETURN_IF_ERROR(PlanGroups());
    for (const SelectItem& item : items_) RETURN_IF_ERROR(AddColumn(item));
    for (const OrderItem& item : select_.order_by) {
      ASSIGN_OR_RETURN(const Term* term, ResolveAlias(item.term));
      ASSIGN_OR_RETURN(Expression expression, OverStoredRow(*term));
      plan_.order.push_back({Intern(plan_.outputs, std::move(expression)), item.descending});
    }
    plan_.limit = select_.limit;
    NumberLateSlots();
    LimitFrames();
    return std::move(plan_);
  }

 private:
  // Totals follow the keys and aggregates, whose number is known only at the end.
  static constexpr size_t kFirstTotal = SIZE_MAX / 2;

  Status At(const Term& term, const Status& status) const {
    return status.ok() ? status : select_.source->ErrorAt(term.begin, status.message());
  }

  std::string TextOf(const Term& term) const {
    if (term.form == Form::kPath) return absl::StrJoin(term.path, ".");
    return select_.source->text.substr(term.begin, term.end - term.begin);
  }

  Status FindEventType() {
    const std::string& name = select_.event_type;
    const std::vector<const Type*> matches = schema_.Matches(name);
    if (!matches.empty()) {
      plan_.event_types = schema_.Versions(*matches.front());
      return OkStatus();
    }
    if (!options_.tolerate_missing) {
      return select_.source->ErrorAt(
          select_.event_type_begin,
          fmt::format("there is no event type '{}'{}", name, DidYouMean(name, schema_.Names())));
    }
    plan_.notes.push_back(
        {"no-event-type",
         fmt::format("The recording has no event type {}: its JDK or writer does not provide it.",
                     name)});
    return OkStatus();
  }

  Status ExpandItems() {
    for (const SelectItem& item : select_.items) {
      if (item.term.form != Form::kStar) {
        items_.push_back(item);
        continue;
      }
      if (!item.alias.empty()) return At(item.term, UsageError("* cannot have a name"));
      std::vector<Path> paths;
      for (const Type* type : plan_.event_types) {
        for (Path& path : AllPaths(*type)) Intern(paths, std::move(path));
      }
      for (Path& path : paths) {
        items_.push_back(
            {{.form = Form::kPath, .begin = item.term.begin, .path = std::move(path)}});
      }
    }
    return OkStatus();
  }

  Status PlanGroups() {
    plan_.grouped = !select_.group_by.empty();
    for (const SelectItem& item : items_) plan_.grouped |= HasAggregate(item.term);
    for (const OrderItem& item : select_.order_by) plan_.grouped |= HasAggregate(item.term);
    for (const Term& written : select_.group_by) {
      ASSIGN_OR_RETURN(const Term* term, ResolveAlias(written));
      ASSIGN_OR_RETURN(Expression key, OverEvent(*term));
      Intern(plan_.keys, std::move(key));
    }
    return OkStatus();
  }

  // GROUP BY and ORDER BY may name a column by its alias or its number.
  StatusOr<const Term*> ResolveAlias(const Term& term) const {
    if (term.form == Form::kLiteral && term.literal_type == ValueType{Kind::kNumber}) {
      const auto number = static_cast<size_t>(term.literal.integer());
      if (term.literal.is_integer() && number >= 1 && number <= items_.size()) {
        return &items_[number - 1].term;
      }
      return At(term, UsageError("the columns are numbered from 1 to {}", items_.size()));
    }
    for (const SelectItem& item : items_) {
      if (!item.alias.empty() && term.path == Path{item.alias}) return &item.term;
    }
    return &term;
  }

  Status AddColumn(const SelectItem& item) {
    ASSIGN_OR_RETURN(Expression output, OverStoredRow(item.term));
    Column column{item.alias.empty() ? TextOf(item.term) : item.alias,
                  item.alias.empty() ? LabelOf(item.term) : item.alias, output.type};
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
    const auto function = Aggregate::Named(term.function);
    return function ? Aggregate{*function}.Label(LabelOf(term.arguments.front())) : TextOf(term);
  }

  StatusOr<Expression> OverEvent(const Term& term) {
    switch (term.form) {
      case Form::kLiteral:
        return Expression{.type = term.literal_type, .constant = term.literal};
      case Form::kPath:
        return Input(term);
      case Form::kStar:
        return At(term, UsageError("* can only stand alone, or in COUNT(*)"));
      case Form::kCall:
        break;
    }
    if (Aggregate::Named(term.function) || IsShare(term)) {
      return At(term, UsageError("{} is over many events, and cannot be used here", term.function));
    }
    return Call(term, &Planner::OverEvent);
  }

  StatusOr<Expression> OverStoredRow(const Term& term) {
    if (IsShare(term)) return Share(term);
    if (const auto function = Aggregate::Named(term.function)) return Aggregated(term, *function);
    if (!HasAggregate(term) && !HasShare(term)) {
      ASSIGN_OR_RETURN(Expression plain, OverEvent(term));
      if (term.form == Form::kLiteral) return plain;
      const ValueType type = plain.type;
      if (!plan_.grouped ||
          std::find(plan_.keys.begin(), plan_.keys.end(), plain) != plan_.keys.end()) {
        return Expression::Slot(Intern(plan_.keys, std::move(plain)), type);
      }
      if (term.form == Form::kPath) {
        return At(term, UsageError("'{0}' differs within a group. Add it to GROUP BY, or use an "
                                   "aggregate such as LAST({0})",
                                   TextOf(term)));
      }
    }
    return Call(term, &Planner::OverStoredRow);
  }

  StatusOr<Expression> Call(const Term& term, StatusOr<Expression> (Planner::*plan)(const Term&)) {
    if (!IsFunction(term.function)) {
      std::vector<std::string_view> names = Aggregate::Names();
      names.emplace_back("SHARE");
      return At(term, UsageError("there is no function {}{}", term.function,
                                 DidYouMean(term.function, names)));
    }
    std::vector<Expression> arguments;
    for (const Term& argument : term.arguments) {
      ASSIGN_OR_RETURN(arguments.emplace_back(), (this->*plan)(argument));
    }
    StatusOr<Expression> call = MakeCall(term.function, std::move(arguments));
    return call.ok() ? call : At(term, call.status());
  }

  Status CheckOneArgument(const Term& term) const {
    if (term.arguments.size() == 1) return OkStatus();
    return At(term, UsageError("{} takes one argument", term.function));
  }

  StatusOr<Expression> Aggregated(const Term& term, Aggregate::Function function) {
    RETURN_IF_ERROR(CheckOneArgument(term));
    Expression argument{.type = {Kind::kBoolean}, .constant = Value::Boolean(true)};
    if (function != Aggregate::Function::kCount || term.arguments.front().form != Form::kStar) {
      ASSIGN_OR_RETURN(argument, OverEvent(term.arguments.front()));
    }
    StatusOr<Aggregate> aggregate = Aggregate::Of(function, std::move(argument));
    RETURN_IF_ERROR(At(term, aggregate.status()));
    const ValueType type = aggregate->type;
    return Expression::Slot(plan_.keys.size() + Intern(plan_.aggregates, *std::move(aggregate)),
                            type);
  }

  StatusOr<Expression> Share(const Term& term) {
    RETURN_IF_ERROR(CheckOneArgument(term));
    if (HasShare(term.arguments.front())) return At(term, UsageError("SHARE cannot hold another"));
    ASSIGN_OR_RETURN(Expression part, OverStoredRow(term.arguments.front()));
    StatusOr<Aggregate> total = Aggregate::Of(Aggregate::Function::kSum, part);
    if (!total.ok()) return At(term, UsageError("SHARE needs a number or a duration"));
    const size_t slot = kFirstTotal + Intern(plan_.totals, *std::move(total));
    Expression whole = Expression::Slot(slot, part.type);
    return MakeShare(std::move(part), std::move(whole));
  }

  // The newest declaration that has the field gives its type.
  StatusOr<Expression> Input(const Term& term) {
    for (size_t slot = 0; slot < plan_.inputs.size(); ++slot) {
      if (plan_.inputs[slot].path == term.path)
        return Expression::Slot(slot, plan_.inputs[slot].type);
    }
    Plan::Input input{.path = term.path, .label = TextOf(term)};
    Status failure;
    for (const Type* type : plan_.event_types) {
      const StatusOr<BoundPath> bound = BoundPath::Bind(*type, term.path);
      if (!bound.ok()) {
        failure = bound.status();
        continue;
      }
      if (input.type.kind != Kind::kNull && input.type != bound->type()) {
        plan_.notes.push_back(
            {"type-conflict",
             fmt::format("{} of {} changes from {} to {}. The earlier values show as N/A.",
                         TextOf(term), type->name, Describe(input.type), Describe(bound->type()))});
      }
      input.type = bound->type();
      input.label = bound->label();
    }
    if (input.type.kind == Kind::kNull && !failure.ok()) {
      if (!options_.tolerate_missing || !absl::IsNotFound(failure)) return At(term, failure);
      plan_.notes.push_back(
          {"no-field", fmt::format("{} shows as N/A: {}", TextOf(term), failure.message())});
    }
    plan_.inputs.push_back(input);
    return Expression::Slot(plan_.inputs.size() - 1, input.type);
  }

  void NumberLateSlots() {
    for (Expression& output : plan_.outputs) NumberLateSlots(output);
  }

  void NumberLateSlots(Expression& expression) const {
    if (expression.slot != Expression::kNoSlot && expression.slot >= kFirstTotal) {
      expression.slot += plan_.keys.size() + plan_.aggregates.size() - kFirstTotal;
    }
    for (Expression& argument : expression.arguments) NumberLateSlots(argument);
  }

  // Frames that nobody sees matter only where stack traces are grouped or compared.
  void LimitFrames() {
    const auto sorts_by_stack = [&](const Plan::SortKey& key) {
      return plan_.outputs[key.output].type.kind == Kind::kStackTrace;
    };
    if (plan_.grouped || plan_.filter ||
        std::any_of(plan_.order.begin(), plan_.order.end(), sorts_by_stack)) {
      return;
    }
    for (Plan::Input& input : plan_.inputs) input.max_frames = options_.frames_shown;
  }

  const Select& select_;
  const Schema& schema_;
  const PlanOptions& options_;
  std::vector<SelectItem> items_;
  Plan plan_;
};

}  // namespace

StatusOr<Plan> MakePlan(const Select& select, const Schema& schema, const PlanOptions& options) {
  return Planner(select, schema, options).Make();
}

}  // namespace jfrview
