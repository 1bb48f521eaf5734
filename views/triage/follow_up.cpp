#include "views/triage/follow_up.h"

#include <absl/strings/match.h>

#include "query/values/call_path.h"
#include "views/run/side_query.h"

namespace jfrview {
namespace {

StatusOr<Request> RequestFor(const NextView& next, const Request& triage, const Source& source) {
  Request request{.view = next.view, .show_secrets = triage.show_secrets};
  const std::vector<Option<Request>> options = RequestOptions(Frontend::kTool);
  for (const auto& [key, value] : OptionsOf(next, source)) {
    const auto option = std::ranges::find(options, key, &Option<Request>::name);
    if (option == options.end()) return UsageError("NEXT has the unknown option '{}'", key);
    RETURN_IF_ERROR(option->set(request, value));
  }
  return request;
}

}  // namespace

StatusOr<Sheet> FollowUp::Read(const NextView& next) const {
  ASSIGN_OR_RETURN(Request request, RequestFor(next, question.request, source));
  ASSIGN_OR_RETURN(const Question view, Question::Resolve(std::move(request), *question.catalog));
  if (view.kind != Question::Kind::kView) return Sheet();
  // Its window will not be asked for again.
  StatusOr<Readings> readings = ReadSheets(view, source, {resources.budget});
  RETURN_IF_ERROR(resources.budget.Check());
  return readings.ok() ? std::move(readings->main.sheets.front()) : Sheet();
}

StatusOr<SitePath> FollowUp::FindPath(const NextView& span, const std::string& events,
                                      const Value& site) const {
  ASSIGN_OR_RETURN(Request request, RequestFor(span, question.request, source));
  request.stack = GlobFor(site.text().substr(0, site.text().find('(')));
  request.limit = 0;
  ASSIGN_OR_RETURN(
      const Select query,
      ParseBuiltin(fmt::format("SELECT OWN_PATH(stackTrace), CALL_FRAME(stackTrace), COUNT(*) FROM "
                               "{} GROUP BY 1, 2 ORDER BY 3 DESC",
                               events)));
  const View view{.name = "paths", .recipes = {{query}}};
  ASSIGN_OR_RETURN(
      const Readings readings,
      ReadSheets({Question::Kind::kView, std::move(request), question.catalog, {&view}}, source,
                 {resources.budget}));
  for (const std::vector<Value>& row : readings.main.sheets.front().table.rows) {
    Items path = row[0].items();
    Value call = row[1];
    // The site of an exception is where it was made, and not its constructor.
    for (; !path.empty() && path.back().text() != site.text() &&
           absl::StrContains(path.back().text(), ".<init>(");
         path = path.first(path.size() - 1))
      call = path.back();
    if (!path.empty() && path.back().text() == site.text())
      return SitePath{PathValue(path.ToVector()), call};
  }
  return SitePath();
}

}  // namespace jfrview
