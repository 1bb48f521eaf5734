#include "base/text.h"
#include "tool/commands/commands.h"
#include "tool/commands/file_words.h"
#include "tool/commands/source_window.h"
#include "tool/console/console.h"
#include "tool/scrub/scrub.h"
#include "tool/sources/process.h"

namespace jfrview {
namespace {

// As the JDK names it.
StatusOr<std::string> DefaultTarget(const std::string& source) {
  if (source == "-" || PidIn(source) || ListDirectory(source).ok())
    return UsageError("the file to write is missing, as in: jfrview scrub {} clean.jfr",
                      ShellWord(source));
  return fmt::format("{}-scrubbed.jfr", WithoutRecordingEndings(source));
}

}  // namespace

Status RunScrub(Arguments& arguments, Budget& budget) {
  ASSIGN_OR_RETURN(const std::string target, arguments.positional.size() == 1
                                                 ? DefaultTarget(arguments.positional.front())
                                                 : TakeTarget(arguments));
  arguments.request.from_end_of_data = true;
  return WithScan(arguments.positional, arguments.request, budget, [&](Scan& scan) {
    RETURN_IF_ERROR(RequireData(scan));
    ASSIGN_OR_RETURN(const ScrubReport report, Scrub(scan, arguments.scrub, target));
    Narrate(fmt::format("Scrubbed recording file written to:\n{}\n{}", AbsolutePath(target),
                        Describe(report)));
    PrintNotes(report.notes);
    return OkStatus();
  });
}

}  // namespace jfrview
