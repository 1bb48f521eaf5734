#include "views/run/side_query.h"

#include <deque>

#include "query/execute.h"
#include "query/plan/planner.h"
#include "query/sql/sql_parser.h"

namespace jfrview {

StatusOr<std::vector<Table>> RunSideQueries(std::span<const Select> queries, Window window,
                                            const RunContext& context) {
  std::vector<Table> tables(queries.size());
  if (window.chunks.empty() || queries.empty()) return tables;
  Scan scan(context.scan, std::move(window));
  if (const Status prepared = scan.Prepare(); !prepared.ok())
    return IsDataError(prepared) ? StatusOr<std::vector<Table>>(tables) : prepared;
  const Schema schema(scan.metadata());
  std::deque<Plan> plans;
  std::vector<const Plan*> planned;
  std::vector<size_t> places;
  for (size_t i = 0; i < queries.size(); ++i) {
    // Another writer's events of a JDK's name can be of any shape.
    StatusOr<Plan> plan = MakePlan(queries[i], schema, {.is_view = true});
    if (!plan.ok()) continue;
    planned.push_back(&plans.emplace_back(*std::move(plan)));
    places.push_back(i);
  }
  StatusOr<std::vector<Table>> found =
      Execute(planned, scan, {!context.request.show_secrets}, context.cache);
  if (!found.ok()) return IsDataError(found.status()) ? tables : found;
  for (size_t i = 0; i < places.size(); ++i) tables[places[i]] = std::move((*found)[i]);
  return tables;
}

StatusOr<Select> ParseBuiltin(std::string_view sql) {
  ASSIGN_OR_RETURN(Statement statement, ParseStatement(std::string(sql)));
  return std::move(statement.select);
}

}  // namespace jfrview
