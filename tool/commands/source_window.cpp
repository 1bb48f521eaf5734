#include "tool/commands/source_window.h"

#include "parser/format/mapped_file.h"
#include "tool/console/console.h"
#include "tool/sources/jvm_choice.h"
#include "views/request/request_window.h"
#include "views/request/window_notes.h"

namespace jfrview {

StatusOr<Source> OpenForTool(std::span<const std::string> words, Preparation preparation,
                             const Budget& budget) {
  ASSIGN_OR_RETURN(Source source, OpenChosenSources(words, preparation, budget));
  source.recording.mapper = MapFile;
  return source;
}

StatusOr<Source> OpenForQuestion(std::span<const std::string> words, const Question& question,
                                 const Budget& budget) {
  const Request& request = question.request;
  const Preparation preparation = question.NeededPreparation();
  ASSIGN_OR_RETURN(Source source, OpenForTool(words, preparation, budget));
  if (!request.compares_with_source()) return source;
  ASSIGN_OR_RETURN(Source baseline, OpenForTool({&request.compare, 1}, preparation, budget));
  source.baseline = std::make_shared<Source>(std::move(baseline));
  return source;
}

Status WithScan(std::span<const std::string> words, const Request& request, Budget& budget,
                absl::FunctionRef<Status(Scan&)> read, Preparation preparation) {
  ASSIGN_OR_RETURN(Source source, OpenForTool(words, preparation, budget));
  return WithScan(std::move(source), request, budget, read);
}

Status WithScan(Source source, const Request& request, Budget& budget,
                absl::FunctionRef<Status(Scan&)> read) {
  source.recording = source.Whole();
  ASSIGN_OR_RETURN(const WindowLimits limits,
                   GivenLimits(request, source.recording, {source.live_now, source.zone}));
  Scan scan(source.recording, ChooseWindow(source.recording.chunks, limits), budget,
            source.threads);
  const Notes window_notes = WindowNotes(source.recording, limits, scan.window(), source.zone);
  RETURN_IF_ERROR(scan.Prepare());
  const Status status = read(scan);
  if (absl::IsCancelled(status)) return status;
  for (const Notes& notes : {window_notes, scan.notes(), source.notes}) PrintNotes(notes);
  return status;
}

Status RequireData(const Scan& scan) {
  return scan.window().chunks.empty()
             ? DataError(
                   "the window has no data. Choose a wider window, or leave out the window options")
             : OkStatus();
}

}  // namespace jfrview
