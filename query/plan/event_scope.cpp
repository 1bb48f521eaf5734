#include <algorithm>

#include <absl/container/flat_hash_set.h>
#include <absl/strings/str_join.h>

#include "base/suggest.h"
#include "query/plan/functions.h"
#include "query/plan/scope.h"

namespace jfrview {
namespace {

class EventScope final : public Scope {
 public:
  explicit EventScope(const PlanningContext& context) : context_(context), plan_(context.plan) {}

  Status Open() override {
    const auto& names = context_.select.from.front().event_types;
    const auto is_pattern = [](const Relation::EventName& event) { return IsPattern(event.name); };
    plan_.reads_state =
        context_.options.is_view && std::none_of(names.begin(), names.end(), is_pattern);
    ASSIGN_OR_RETURN(plan_.event_types, FindEventTypes(context_.select.from.front(), context_));
    return OkStatus();
  }

  std::vector<Path> Everything() const override {
    std::vector<Path> paths;
    absl::flat_hash_set<Path> seen;
    for (const Type* type : plan_.event_types) {
      if (type->name != plan_.event_types.front()->name && seen.insert({"eventType"}).second) {
        paths.insert(paths.begin(), {"eventType"});
      }
      for (Path& path : AllPaths(*type)) {
        if (seen.insert(path).second) paths.push_back(std::move(path));
      }
    }
    return paths;
  }

  StatusOr<Expression> Read(const Term& term) override {
    Path path = term.path;
    if (path.size() > 1 && path.front() == NameOf(context_.select.from.front()))
      path.erase(path.begin());
    auto input = std::find_if(plan_.inputs.begin(), plan_.inputs.end(),
                              [&](const Plan::Input& one) { return one.path == path; });
    if (input == plan_.inputs.end()) {
      StatusOr<Plan::Input> bound = BindInAllTypes(path);
      if (!bound.ok()) return context_.select.source->ErrorAt(term.begin, bound.status().message());
      input = plan_.inputs.insert(input, *std::move(bound));
    }
    return Expression::Slot(input - plan_.inputs.begin(), input->type);
  }

  StatusOr<Expression> IsSelected() override {
    const PlanOptions& options = context_.options;
    std::vector<Expression> tests = {Expression::True(), Expression::True()};
    if (!options.thread_pattern.empty()) {
      // A sample's own thread is the sampler.
      ASSIGN_OR_RETURN(Expression thread,
                       MakeCall("COALESCE", {NameOrNull({"sampledThread"}),
                                             NameOrNull({"eventThread"}), NameOrNull({"thread"})}));
      ASSIGN_OR_RETURN(Expression matches,
                       MakeCall("GLOB", {std::move(thread),
                                         {.type = {Kind::kText},
                                          .constant = Value::Text(options.thread_pattern)}}));
      ASSIGN_OR_RETURN(
          tests[0],
          MakeCall("COALESCE", {std::move(matches),
                                {.type = {Kind::kBoolean}, .constant = Value::Boolean(false)}}));
    }
    if (options.has_stack_pattern) {
      ASSIGN_OR_RETURN(Expression is_absent,
                       MakeCall("IS NULL", {NameOrNull({"stackTrace", "matchingFrame"})}));
      ASSIGN_OR_RETURN(tests[1], MakeCall("NOT", {std::move(is_absent)}));
    }
    return tests[0].is_constant() && tests[1].is_constant() ? tests[0]
                                                            : MakeCall("AND", std::move(tests));
  }

 private:
  // For a path that nobody has written, and that is therefore worth no error or note.
  Expression NameOrNull(Path path) {
    const size_t notes = plan_.notes.size();
    const StatusOr<Expression> read = Read({.form = Term::Form::kPath, .path = std::move(path)});
    plan_.notes.resize(notes);
    return read.ok() && read->type.is_textual() && read->type.kind < Kind::kStackTrace
               ? *read
               : Expression();
  }

  // One type that has the field is enough. In the others it is null.
  StatusOr<Plan::Input> BindInAllTypes(const Path& path) {
    const std::string text = absl::StrJoin(path, ".");
    Plan::Input input{.path = path, .label = text};
    Status failure;
    std::optional<BoundPath> previous;
    for (const Type* type : plan_.event_types) {
      if (!failure.ok() && !BoundPath::MayBind(*type, path)) continue;
      const StatusOr<BoundPath> bound = BoundPath::Bind(*type, path);
      if (!bound.ok()) {
        if (failure.ok() || !absl::IsNotFound(bound.status())) failure = bound.status();
        continue;
      }
      if (bound->needs_stack_pattern() && !context_.options.has_stack_pattern)
        return UsageError(
            "this needs the option stack to name a method, as in stack=com.shop.Cart.total");
      input.reads_trace |= bound->reads_trace();
      if (!previous) input.label = bound->label();
      if (const auto common = CommonType(input.type, bound->type())) {
        input.type = *common;
      } else if (previous && previous->Fits({Kind::kMixed}) && bound->Fits({Kind::kMixed})) {
        input.type = {Kind::kMixed};
      } else {
        plan_.notes.push_back(
            {NoteCode::kTypeConflict,
             fmt::format("{} of {} changes from {} to {}. The earlier values show as N/A.", text,
                         type->name, Describe(input.type), Describe(bound->type()))});
        input.type = bound->type();
      }
      previous = *bound;
    }
    if (previous || failure.ok()) return input;
    if (!context_.options.is_view || !absl::IsNotFound(failure)) return failure;
    plan_.notes.push_back({NoteCode::kNoField, std::string(failure.message())});
    return input;
  }

  PlanningContext context_;
  Plan& plan_;
};

}  // namespace

std::unique_ptr<Scope> MakeEventScope(const PlanningContext& context) {
  return std::make_unique<EventScope>(context);
}

StatusOr<std::vector<const Type*>> FindEventTypes(const Relation& relation,
                                                  const PlanningContext& context) {
  std::vector<const Type*> versions;
  absl::flat_hash_set<const Type*> seen;
  for (const auto& [name, begin] : relation.event_types) {
    std::vector<const Type*> matches = context.schema.Matches(name);
    if (matches.empty() && !context.options.is_view && relation.samples == nullptr) {
      return context.select.source->ErrorAt(begin,
                                            fmt::format("there is no event type '{}'{}", name,
                                                        DidYouMean(name, context.schema.Names())));
    }
    if (matches.size() > 1 && !IsPattern(name)) {
      context.plan.notes.push_back(
          {NoteCode::kAmbiguous,
           fmt::format("The name is ambiguous, and was read as {}. For {}, give the full name.",
                       matches[0]->name, matches[1]->name)});
      matches.erase(matches.begin() + 1, matches.end());
    }
    for (const Type* match : matches) {
      if (!seen.insert(match).second) continue;
      for (const Type* version : context.schema.Versions(*match)) versions.push_back(version);
    }
  }
  return versions;
}

std::string NameOf(const Relation& relation) {
  if (!relation.alias.empty() || relation.event_types.size() != 1 || relation.samples != nullptr)
    return relation.alias;
  const std::string& name = relation.event_types.front().name;
  return name.substr(name.rfind('.') + 1);
}

}  // namespace jfrview
