// What the names in a query refer to: the FROM clause, planned.
#pragma once

#include <memory>
#include <vector>

#include "query/decode/schema.h"
#include "query/plan/plan.h"
#include "query/plan/planner.h"
#include "query/sql/syntax.h"

namespace jfrview {

struct PlanningContext {
  const Select& select;
  const Schema& schema;
  const PlanOptions& options;
  Plan& plan;
};

class Scope {
 public:
  virtual ~Scope() = default;

  // Finds the event types, or plans the subqueries.
  virtual Status Open() = 0;
  // What `*` stands for.
  virtual std::vector<Path> Everything() const = 0;
  // The value of a path term. Adds to the plan's inputs.
  virtual StatusOr<Expression> Read(const Term& path) = 0;

  // What a row must be like to be in the relation at all. Adds to the plan's inputs.
  virtual StatusOr<std::optional<Expression>> Membership() { return std::nullopt; }
  // Whether a row passes the options `thread` and `stack`. Never null. Adds to the plan's inputs.
  virtual StatusOr<Expression> IsSelected() { return Expression::True(); }
};

// For a query over one list of event types.
std::unique_ptr<Scope> MakeEventScope(const PlanningContext& context);
// For one over a table of samples. `events` is the scope of its sampler's events.
std::unique_ptr<Scope> MakeSampleScope(const PlanningContext& context,
                                       std::unique_ptr<Scope> events);
// For one over subqueries and joins.
std::unique_ptr<Scope> MakeJoinScope(const PlanningContext& context);

// Each chunk's declarations of the event types that a relation names.
StatusOr<std::vector<const Type*>> FindEventTypes(const Relation& relation,
                                                  const PlanningContext& context);
// What `*` stands for in a table of samples.
std::vector<Path> ColumnsOfSamples(const BoundSampler& sampler);

// What qualifies its fields: its alias, else the short name of its only event type.
std::string NameOf(const Relation& relation);

}  // namespace jfrview
