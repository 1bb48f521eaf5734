// metrics, serve and mcp, which answer other programs.
#include <sys/stat.h>

#include "tool/commands/commands.h"
#include "tool/console/console.h"
#include "tool/mcp/mcp_server.h"
#include "tool/serve/endpoints.h"
#include "tool/serve/metrics.h"
#include "tool/sources/open_source.h"

namespace jfrview {
namespace {

// Now, rather than as a source that is down at each scrape.
Status CheckServedSource(const std::string& word) {
  if (PicksJvms(word)) return OkStatus();
  if (const std::optional<pid_t> pid = PidIn(word)) return FindJvmProcess(*pid).status();
  struct stat info{};
  if (word != "-" && stat(word.c_str(), &info) != 0) return OpenFailure(word);
  if (S_ISREG(info.st_mode) || S_ISDIR(info.st_mode)) return OkStatus();
  return UsageError("serve reads its sources again and again, so it cannot read a pipe");
}

}  // namespace

Status RunMetrics(Arguments& arguments, Budget& /*budget*/) {
  ASSIGN_OR_RETURN(const Checker checker, Checker::Make(OptionsForMetrics(arguments.request)));
  const std::vector<Checkup> checkups = checker.Check(ChooseSources(arguments.positional));
  RETURN_IF_ERROR(PrintOut(RenderMetrics(checkups)));
  for (const Checkup& one : checkups) PrintNotes(one.NotesOfPartial());
  const bool has_any =
      std::ranges::any_of(checkups, [](const auto& one) { return one.triage.ok(); });
  return has_any ? OkStatus() : DataError("there is no source that can be read");
}

Status RunServe(Arguments& arguments, Budget& /*budget*/) {
  for (const std::string& word : arguments.positional) RETURN_IF_ERROR(CheckServedSource(word));
  ASSIGN_OR_RETURN(const std::unique_ptr<Endpoints> endpoints,
                   Endpoints::Make(arguments.positional, arguments.request, arguments.has_pprof));
  ASSIGN_OR_RETURN(Listener listener, Listener::Open(arguments.listen));
  if (listener.is_public) {
    PrintNotes({{NoteCode::kRemark,
                 "Other machines can reach this address, and the server asks for no password."}});
  }
  PrintHint(listener.is_unix ? "Serving /metrics on " + Printable(listener.name)
                             : fmt::format("Serving http://{}/metrics", listener.name));
  return ServeHttp(std::move(listener), arguments.allowed_hosts,
                   [&](const HttpRequest& request) { return endpoints->Answer(request); });
}

Status RunMcp(Arguments& arguments, Budget& /*budget*/) {
  if (!arguments.positional.empty())
    return UsageError("mcp takes no source, since each call names its own");
  ASSIGN_OR_RETURN(const Catalog catalog, Catalog::Load(arguments.request.view_file));
  return ServeMcp({catalog, arguments.request.view_file});
}

}  // namespace jfrview
