// flame: a page, collapsed stacks or pprof.
#include <absl/strings/str_join.h>
#include <unistd.h>

#include "base/file.h"
#include "base/output_file.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/source_window.h"
#include "pages/flame_page.h"
#include "pages/pprof.h"
#include "views/profile.h"

namespace jfrview {
namespace {

FlameFormat FormatOf(const Arguments& arguments) {
  const std::string_view file = arguments.output_file;
  if (arguments.flame_format) return *arguments.flame_format;
  if (file.ends_with(".pprof") || file.ends_with(".pb")) return FlameFormat::kPprof;
  const bool is_text =
      file.ends_with(".txt") || file.ends_with(".collapsed") || file.ends_with(".folded");
  return is_text ? FlameFormat::kCollapsed : FlameFormat::kHtml;
}

// Empty for stdout. A terminal has no use for a page or for pprof, which then get a new file.
std::string FileFor(const Arguments& arguments, const Profile& profile) {
  if (arguments.output_file == "-") return "";
  const FlameFormat format = FormatOf(arguments);
  if (!arguments.output_file.empty() || format == FlameFormat::kCollapsed ||
      isatty(STDOUT_FILENO) == 0)
    return arguments.output_file;
  for (int number = 1;; ++number) {
    std::string name =
        fmt::format("flame-{}{}.{}", profile.type, number > 1 ? fmt::format("-{}", number) : "",
                    format == FlameFormat::kHtml ? "html" : "pprof");
    if (access(name.c_str(), F_OK) != 0) return name;
  }
}

}  // namespace

Status RunFlame(Arguments& arguments, Budget& budget) {
  Request& request = arguments.request;
  request.view = kFlameView;
  ASSIGN_OR_RETURN(const Catalog catalog, LoadCatalog(request));
  ASSIGN_OR_RETURN(const Source source,
                   OpenForRequest(arguments.positional, request, catalog, budget));
  ASSIGN_OR_RETURN(const Profile profile, MakeProfile(request, catalog, source, budget));
  std::string content;
  if (FormatOf(arguments) == FlameFormat::kCollapsed) {
    RETURN_IF_ERROR(RenderCollapsed(profile, budget, content));
  } else if (FormatOf(arguments) == FlameFormat::kPprof) {
    content = RenderPprof(profile);
  } else {
    // Without the directories, since the page may be passed on.
    const auto name = [](std::string* out, std::string_view path) {
      *out += FileNameOf(WithoutTrailingSlashes(path));
    };
    content =
        RenderFlamePage(profile, absl::StrJoin(arguments.positional, ", ", name), source.zone);
  }
  if (const std::string path = FileFor(arguments, profile); path.empty()) {
    RETURN_IF_ERROR(PrintOut(content));
  } else {
    ASSIGN_OR_RETURN(OutputFile file, OutputFile::Create(path, content.size()));
    RETURN_IF_ERROR(file.Write(content));
    RETURN_IF_ERROR(file.Commit());
    if (arguments.output_file.empty()) PrintHint(fmt::format("Wrote {}", path));
  }
  PrintNotes(profile.notes);
  return OkStatus();
}

}  // namespace jfrview
