#include <algorithm>

#include <absl/container/flat_hash_set.h>
#include <absl/strings/str_join.h>

#include "base/lists.h"
#include "base/suggest.h"
#include "query/plan/functions.h"
#include "query/plan/scope.h"

namespace jfrview {
namespace {

std::vector<const Term*> PathsIn(const Select& select) {
  std::vector<const Term*> paths;
  ForEachPath(select, [&](const Term& term) {
    if (term.form == Term::Form::kPath) paths.push_back(&term);
  });
  return paths;
}

class JoinScope final : public Scope {
 public:
  explicit JoinScope(const PlanningContext& context)
      : context_(context), from_(context.select.from), plan_(context.plan) {}

  Status Open() override {
    PlanOptions options = context_.options;
    options.frames_shown = kAllFrames;
    for (const Relation& relation : from_) {
      Plan::Part part{.join = relation.join,
                      .table_source = relation.table_source,
                      .table_context = relation.table_context};
      // Its input is written for any recording, as a view is.
      options.is_view = context_.options.is_view ||
                        (part.table_source != nullptr &&
                         (!part.table_source->input.empty() || part.table_source->is_history));
      std::vector<Select> queries = relation.queries;
      if (queries.empty()) {
        ASSIGN_OR_RETURN(queries.emplace_back(), Projection(relation));
      }
      for (const Select& query : queries) {
        ASSIGN_OR_RETURN(Plan inner, MakePlan(query, context_.schema, options));
        AddAll(plan_.notes, inner.notes);
        ASSIGN_OR_RETURN(const std::vector<Column> columns, ColumnsOf(relation, inner));
        RETURN_IF_ERROR(AddColumns(relation, columns, part.plans.empty()));
        part.plans.push_back(std::move(inner));
      }
      plan_.parts.push_back(std::move(part));
      if (relation.on) RETURN_IF_ERROR(AddKeys(*relation.on));
      for (const Term& field : relation.using_fields) RETURN_IF_ERROR(AddSharedKey(field));
    }
    return OkStatus();
  }

  std::vector<Path> Everything() const override {
    std::vector<Path> paths;
    for (size_t part = 0; part < columns_.size(); ++part) {
      const std::string name = NameOf(from_[part]);
      for (const Column& column : columns_[part]) {
        paths.push_back(from_.size() == 1 || name.empty() ? Path{column.name}
                                                          : Path{name, column.name});
      }
    }
    return paths;
  }

  StatusOr<Expression> Read(const Term& term) override {
    return ReadFrom(term, 0, columns_.size());
  }

 private:
  Status ErrorAt(size_t offset, std::string_view message) const {
    return context_.select.source->ErrorAt(offset, message);
  }

  StatusOr<std::vector<Column>> ColumnsOf(const Relation& relation, const Plan& input) const {
    const TableSource* source = relation.table_source;
    if (source == nullptr) return input.columns;
    // The recording does not know the types of its query.
    if (source->is_history && relation.table_context != nullptr)
      return relation.table_context->table.columns;
    if (source->columns_for == nullptr) return source->columns();
    StatusOr<std::vector<Column>> columns = source->columns_for(input.columns);
    if (columns.ok()) return columns;
    return ErrorAt(relation.begin, fmt::format("{}: {}", source->name, columns.status().message()));
  }

  // An event type in a join is a subquery for the fields that the query may want of it.
  StatusOr<Select> Projection(const Relation& relation) {
    ASSIGN_OR_RETURN(const std::vector<const Type*> types, FindEventTypes(relation, context_));
    Select projection{.source = context_.select.source,
                      .from = {{.event_types = relation.event_types,
                                .samples = relation.samples,
                                .sampler = relation.sampler}}};
    const auto add = [&](Path path, size_t begin) {
      const auto same = [&](const SelectItem& item) { return item.term.path == path; };
      if (std::none_of(projection.items.begin(), projection.items.end(), same)) {
        projection.items.push_back(
            {{.form = Term::Form::kPath, .begin = begin, .path = std::move(path)}});
      }
    };
    const auto& items = context_.select.items;
    const auto star = std::find_if(items.begin(), items.end(), [](const SelectItem& item) {
      return item.term.form == Term::Form::kStar;
    });
    const BoundSampler* sampler = relation.sampler.get();
    if (star != items.end() && sampler != nullptr) {
      for (Path& path : ColumnsOfSamples(*sampler)) add(std::move(path), star->term.begin);
    }
    for (size_t i = 0; star != items.end() && sampler == nullptr && i < types.size(); ++i) {
      if (types[i]->name != types.front()->name)
        return ErrorAt(
            star->term.begin,
            "* cannot be used when one side of a join has several event types. Name the fields");
      for (Path& path : AllPaths(*types[i])) add(std::move(path), star->term.begin);
    }
    absl::flat_hash_set<Path> seen;
    for (const Term* term : PathsIn(context_.select)) {
      if (!seen.insert(term->path).second) continue;
      const auto has_it = [&](const Type* type) {
        return BoundPath::MayBind(*type, term->path) && BoundPath::Bind(*type, term->path).ok();
      };
      if (term->path.size() > 1 && term->path.front() == NameOf(relation)) {
        add({term->path.begin() + 1, term->path.end()}, term->begin);
      } else if (std::any_of(types.begin(), types.end(), has_it) ||
                 (sampler != nullptr && sampler->FindColumn(term->path.front()) != nullptr)) {
        add(term->path, term->begin);
      }
    }
    for (const Relation& other : from_) {
      for (const Term& field : other.using_fields) {
        if (types.empty()) add(field.path, field.begin);
      }
    }
    for (const Type* type : types) {
      for (const Field& field : type->fields) field_names_.push_back(field.name);
    }
    return projection;
  }

  Status AddColumns(const Relation& relation, const std::vector<Column>& columns, bool is_first) {
    if (is_first) {
      columns_.push_back(columns);
      return OkStatus();
    }
    std::vector<Column>& known = columns_.back();
    if (columns.size() != known.size()) {
      return ErrorAt(relation.begin, fmt::format("the parts of this UNION have {} and {} columns",
                                                 known.size(), columns.size()));
    }
    for (size_t i = 0; i < columns.size(); ++i) {
      const std::optional<ValueType> common = CommonType(known[i].type, columns[i].type);
      if (!common) {
        return ErrorAt(
            relation.begin,
            fmt::format("'{}' is {} in one part of this UNION, and {} in another", known[i].name,
                        Describe(known[i].type), Describe(columns[i].type)));
      }
      known[i].type = *common;
    }
    return OkStatus();
  }

  Expression SlotOf(size_t part, size_t column, const Path& path) {
    size_t slot = 0;
    while (slot < plan_.inputs.size() &&
           (plan_.inputs[slot].part != part || plan_.inputs[slot].column != column))
      ++slot;
    const Column& source = columns_[part][column];
    if (slot == plan_.inputs.size()) {
      plan_.inputs.push_back({.path = path,
                              .type = source.type,
                              .label = source.label,
                              .part = part,
                              .column = column,
                              .role = source.role});
    }
    return Expression::Slot(slot, source.type);
  }

  // Looks in the parts from `first` up to `last`.
  StatusOr<Expression> ReadFrom(const Term& term, size_t first, size_t last) {
    const std::string whole = absl::StrJoin(term.path, ".");
    std::vector<Expression> found;
    for (size_t part = first; part < last; ++part) {
      const std::string qualifier = NameOf(from_[part]) + ".";
      for (size_t column = 0; column < columns_[part].size(); ++column) {
        const std::string& name = columns_[part][column].name;
        if (whole == name || whole == qualifier + name)
          found.push_back(SlotOf(part, column, term.path));
      }
    }
    if (found.empty()) {
      std::vector<std::string_view> names = field_names_;
      for (const std::vector<Column>& columns : columns_) {
        for (const Column& column : columns) names.push_back(column.name);
      }
      return ErrorAt(term.begin, fmt::format("there is no column '{}' here{}", whole,
                                             DidYouMean(term.path.back(), names)));
    }
    if (found.size() == 1) return found.front();
    if (!IsIn(shared_keys_, term.path)) {
      return ErrorAt(
          term.begin,
          fmt::format("more than one side of the join has '{0}'. Say which, as in {1}.{0}", whole,
                      NameOf(from_[last - 1])));
    }
    return MakeCall("COALESCE", std::move(found));
  }

  Status AddKey(const Term& where, Expression left, Expression right) {
    const bool is_null = left.type.kind == Kind::kNull || right.type.kind == Kind::kNull;
    if (left.type.kind != right.type.kind && !is_null) {
      return ErrorAt(where.begin, fmt::format("{} cannot be joined with {}", Describe(left.type),
                                              Describe(right.type)));
    }
    plan_.parts.back().left_keys.push_back(std::move(left));
    plan_.parts.back().right_keys.push_back(std::move(right));
    return OkStatus();
  }

  Status AddSharedKey(const Term& field) {
    if (field.form != Term::Form::kPath)
      return ErrorAt(field.begin, "USING takes the names of fields");
    const size_t right = columns_.size() - 1;
    ASSIGN_OR_RETURN(Expression left_key, ReadFrom(field, 0, right));
    ASSIGN_OR_RETURN(Expression right_key, ReadFrom(field, right, right + 1));
    shared_keys_.push_back(field.path);
    return AddKey(field, std::move(left_key), std::move(right_key));
  }

  Status AddKeys(const Term& on) {
    if (on.literal_type.kind == Kind::kBoolean && on.literal.is_true())
      return AddKey(on, Expression::True(), Expression::True());
    if (on.function == "AND") {
      for (const Term& condition : on.arguments) RETURN_IF_ERROR(AddKeys(condition));
      return OkStatus();
    }
    std::vector<Expression> sides[2];
    for (const Term& operand : on.arguments) {
      if (on.function != "=" || operand.form != Term::Form::kPath) break;
      ASSIGN_OR_RETURN(Expression key, Read(operand));
      const bool is_right =
          key.slot != Expression::kNoSlot && plan_.inputs[key.slot].part == columns_.size() - 1;
      sides[is_right ? 1 : 0].push_back(std::move(key));
    }
    if (sides[0].size() != 1 || sides[1].size() != 1) {
      return ErrorAt(on.begin,
                     "ON must compare a field of each side with =, as in a.x = b.y, or be TRUE. "
                     "Other conditions go in WHERE");
    }
    return AddKey(on, std::move(sides[0].front()), std::move(sides[1].front()));
  }

  PlanningContext context_;
  const std::vector<Relation>& from_;
  Plan& plan_;
  // By part.
  std::vector<std::vector<Column>> columns_;
  std::vector<Path> shared_keys_;
  // For suggestions.
  std::vector<std::string_view> field_names_;
};

}  // namespace

std::unique_ptr<Scope> MakeJoinScope(const PlanningContext& context) {
  return std::make_unique<JoinScope>(context);
}

}  // namespace jfrview
