// flame: a page, collapsed stacks or pprof.
#include "tool/commands/commands.h"
#include "tool/commands/page_output.h"
#include "tool/commands/source_window.h"
#include "tool/console/console.h"
#include "tool/pages/flame_page.h"
#include "tool/pages/pprof.h"
#include "views/render/collapsed_format.h"
#include "views/run/make_profile.h"

namespace jfrview {
namespace {

FlameFormat FormatOf(const Arguments& arguments) {
  const std::string_view file = arguments.output_file;
  if (arguments.flame_format) return *arguments.flame_format;
  if (file.ends_with(".pprof") || file.ends_with(".pb") || file.ends_with(".pb.gz"))
    return FlameFormat::kPprof;
  const bool is_text =
      file.ends_with(".txt") || file.ends_with(".collapsed") || file.ends_with(".folded");
  return is_text ? FlameFormat::kCollapsed : FlameFormat::kHtml;
}

}  // namespace

Status RunFlame(Arguments& arguments, Budget& budget) {
  const Request& request = arguments.request;
  ASSIGN_OR_RETURN(const Catalog catalog, Catalog::Load(request.view_file));
  const Question question = Question::ForProfile(request, catalog);
  ASSIGN_OR_RETURN(const Source source, OpenForQuestion(arguments.positional, question, budget));
  ASSIGN_OR_RETURN(Profile profile, MakeProfile(question, source, {budget}));
  const Notes with_paths = profile.notes;
  const std::string stem = "flame-" + profile.type;
  const std::string& file = arguments.output_file;
  if (FormatOf(arguments) == FlameFormat::kCollapsed) {
    const auto write = [&](const Drain& drain) {
      std::string text;
      Output output{budget, text, drain};
      RETURN_IF_ERROR(RenderCollapsed(profile, output));
      return drain(text);
    };
    RETURN_IF_ERROR(WriteDocument(write, file.empty() ? "-" : file, stem, "txt", request));
  } else if (FormatOf(arguments) == FlameFormat::kPprof) {
    RETURN_IF_ERROR(WriteDocument(RenderPprof(profile), file, stem, "pprof", request));
  } else {
    DirectoryHider(arguments.positional, source).Apply(profile.notes);
    if (source.baseline)
      DirectoryHider({&request.compare, 1}, *source.baseline).Apply(profile.notes);
    ASSIGN_OR_RETURN(const OwnCode own_code, OwnCodeOf(request, source, budget));
    const std::string page =
        RenderFlamePage(profile, own_code, TitleOfSources(arguments.positional),
                        TitleOfBaseline(request), source.zone);
    RETURN_IF_ERROR(WriteDocument(page, file, stem, "html", request));
  }
  PrintNotes(with_paths);
  return OkStatus();
}

}  // namespace jfrview
