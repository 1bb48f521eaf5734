#include "views/triage/site_path.h"

#include <absl/strings/match.h>

#include "query/values/call_path.h"
#include "views/run/side_query.h"
#include "views/triage/next_command.h"

namespace jfrview {

StatusOr<SitePath> FindSitePath(const Question& question, const Source& source, Resources resources,
                                const std::string& events, const Value& site) {
  const std::string_view name = site.text().substr(0, site.text().find('('));
  Request request = question.request;
  const std::string sql = fmt::format(
      "SELECT OWN_PATH(stackTrace), CALL_FRAME(stackTrace), COUNT(*) FROM {} GROUP BY 1, 2 "
      "ORDER BY 3 DESC",
      events);
  request.stack = GlobFor(name);
  request.limit = 0;
  ASSIGN_OR_RETURN(const Select query, ParseBuiltin(sql));
  const View view{.name = "paths", .recipes = {{query}}};
  ASSIGN_OR_RETURN(
      const Readings readings,
      ReadSheets({Question::Kind::kView, std::move(request), question.catalog, {&view}}, source,
                 resources));
  for (const std::vector<Value>& row : readings.main.sheets.front().table.rows) {
    std::span<const Value> path = row[0].items();
    Value call = row[1];
    // The site of an exception is where it was made, and not its constructor.
    for (; !path.empty() && path.back().text() != site.text() &&
           absl::StrContains(path.back().text(), ".<init>(");
         path = path.first(path.size() - 1))
      call = path.back();
    if (!path.empty() && path.back().text() == site.text())
      return SitePath{PathValue({path.begin(), path.end()}), call};
  }
  return SitePath();
}

}  // namespace jfrview
