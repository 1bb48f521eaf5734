// The columns of a table of samples are other names for expressions over its sampler's events, so
// reading them costs no more than reading those events.
#include "query/plan/functions.h"
#include "query/plan/scope.h"

namespace jfrview {
namespace {

class SampleScope final : public Scope {
 public:
  SampleScope(const PlanningContext& context, std::unique_ptr<Scope> events)
      : relation_(context.select.from.front()),
        sampler_(*relation_.sampler),
        plan_(context.plan),
        events_(std::move(events)) {}

  Status Open() override { return events_->Open(); }

  std::vector<Path> Everything() const override { return ColumnsOfSamples(sampler_); }

  StatusOr<Expression> Read(const Term& term) override {
    Term column = term;
    Path& path = column.path;
    if (path.size() > 1 && path.front() == NameOf(relation_)) path.erase(path.begin());
    const Term* meaning = sampler_.FindColumn(path.front());
    if (meaning == nullptr) return events_->Read(term);
    if (path.size() == 1) return Expand(*meaning);
    const auto field_of = [&](Term owner) {
      owner.begin = term.begin;
      owner.path.insert(owner.path.end(), path.begin() + 1, path.end());
      return owner;
    };
    if (meaning->form == Term::Form::kPath) return events_->Read(field_of(*meaning));
    if (meaning->function != "COALESCE") return events_->Read(term);
    std::vector<Expression> fields;
    Status failure;
    for (const Term& argument : meaning->arguments) {
      if (argument.form != Term::Form::kPath) return events_->Read(term);
      StatusOr<Expression> field = events_->Read(field_of(argument));
      failure.Update(field.status());
      if (field.ok()) fields.push_back(*std::move(field));
    }
    return fields.empty() ? failure : MakeCall("COALESCE", std::move(fields));
  }

  StatusOr<std::optional<Expression>> Membership() override {
    std::vector<Expression> conditions = {Expression::True()};
    if (sampler_.query.where) {
      ASSIGN_OR_RETURN(conditions.emplace_back(), Expand(*sampler_.query.where));
    }
    if (sampler_.table_filter) {
      ASSIGN_OR_RETURN(conditions.emplace_back(), Read(*sampler_.table_filter));
    }
    if (conditions.size() == 1) return std::nullopt;
    return MakeCall("AND", std::move(conditions));
  }

  StatusOr<Expression> IsSelected() override { return events_->IsSelected(); }

 private:
  // It is written for every version of its writer, so a missing field is null.
  StatusOr<Expression> Expand(const Term& term) {
    if (term.form == Term::Form::kLiteral)
      return Expression{.type = term.literal_type, .constant = term.literal};
    if (term.form == Term::Form::kPath) {
      const size_t notes = plan_.notes.size();
      Expression field =
          events_->Read({.form = term.form, .path = term.path}).value_or(Expression());
      if (field.type.kind == Kind::kNull) plan_.notes.resize(notes);
      return field;
    }
    const bool is_lookup = term.function == "LOOKUP";
    if (is_lookup && sampler_.lookup.is_null()) return Expression();
    std::vector<Expression> arguments;
    for (const Term& argument : term.arguments) {
      ASSIGN_OR_RETURN(arguments.emplace_back(), Expand(argument));
    }
    // Another writer's field of a known name can have any type.
    if (!is_lookup) return MakeCall(term.function, std::move(arguments)).value_or(Expression());
    arguments.push_back({.type = {Kind::kList}, .constant = sampler_.lookup});
    return Expression{
        .type = sampler_.lookup_type, .op = Op::kLookup, .arguments = std::move(arguments)};
  }

  const Relation& relation_;
  const BoundSampler& sampler_;
  Plan& plan_;
  std::unique_ptr<Scope> events_;
};

}  // namespace

std::unique_ptr<Scope> MakeSampleScope(const PlanningContext& context,
                                       std::unique_ptr<Scope> events) {
  return std::make_unique<SampleScope>(context, std::move(events));
}

std::vector<Path> ColumnsOfSamples(const BoundSampler& sampler) {
  std::vector<Path> paths = {{"endTime"}, {"stackTrace"}};
  for (const SelectItem& item : sampler.query.items) paths.push_back({item.alias});
  return paths;
}

}  // namespace jfrview
