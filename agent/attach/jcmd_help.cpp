#include "agent/attach/jcmd_help.h"

#include <algorithm>

#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include "agent/attach/command_line.h"
#include "views/render/help.h"

namespace jfrview {

std::string WithOurCommandsListed(std::string reply) {
  std::vector<std::string_view> lines = absl::StrSplit(reply, '\n');
  // After the status and a heading come the commands, sorted, and then an empty line.
  constexpr size_t kFirstCommand = 2;
  if (lines.size() <= kFirstCommand || lines.front() != "0") return reply;
  for (const std::string_view command : {kQueryCommand, kViewCommand}) {
    const auto end = std::find(lines.begin() + kFirstCommand, lines.end(), "");
    if (std::find(lines.begin(), end, command) != end) continue;
    auto place = end;
    for (auto line = lines.begin(); line != end; ++line) {
      if (line->starts_with("JFR.") && *line < command) place = line + 1;
    }
    lines.insert(place, command);
  }
  return absl::StrJoin(lines, "\n");
}

std::string JcmdHelp(std::string_view command, const Catalog& catalog) {
  if (command == kQueryCommand) {
    return fmt::format(
        "JFR.query\n"
        "Runs SQL over what the flight recorder has recorded. Answered by jfrview " JFRVIEW_VERSION
        ".\n\n"
        "Syntax: JFR.query [OPTION=VALUE]... SQL\n"
        "Write the SQL on one line, in double quotes so that the shell keeps its single quotes.\n\n"
        "{}\n"
        "Examples:\n"
        "  jcmd PID JFR.query SHOW EVENTS\n"
        "  jcmd PID JFR.query SHOW FIELDS SocketRead\n"
        "  jcmd PID JFR.query maxage=1h \"SELECT host, P99(duration) FROM SocketRead GROUP BY "
        "host\"\n",
        ListOptions(RequestOptions(Frontend::kJcmd), Frontend::kJcmd));
  }
  return fmt::format(
      "JFR.view\n"
      "Shows what the flight recorder has recorded, as a table. Answered by "
      "jfrview " JFRVIEW_VERSION
      ".\n\n"
      "Syntax: JFR.view VIEW [OPTION=VALUE]...\n"
      "With neither maxage nor maxsize, it reads the last 10 minutes, up to 32 MB.\n\n"
      "{}\n{}\n"
      "Examples:\n"
      "  jcmd PID JFR.view hot-methods maxage=20m\n"
      "  jcmd PID JFR.view gc format=json limit=10\n",
      ListOptions(RequestOptions(Frontend::kJcmd), Frontend::kJcmd), ListViews(catalog));
}

}  // namespace jfrview
