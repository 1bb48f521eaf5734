#include "views/render/render_answer.h"

#include "base/clock_time.h"
#include "base/text.h"
#include "base/units.h"
#include "views/render/collapsed_format.h"
#include "views/render/markdown_format.h"
#include "views/render/render.h"
#include "views/render/triage_output.h"

namespace jfrview {

StatusOr<std::string> RenderAnswer(const Answer& answer, const Request& request,
                                   const Budget& budget, Drain drain) {
  const absl::Duration started = Uptime();
  std::string text;
  Output output{budget, text, std::move(drain)};
  if (const auto* profile = std::get_if<Profile>(&answer.content)) {
    RETURN_IF_ERROR(RenderCollapsed(*profile, output));
  } else if (const auto* triage = std::get_if<Triage>(&answer.content)) {
    RETURN_IF_ERROR(RenderTriage(*triage, request, answer.zone, budget, text));
  } else {
    const auto& [sheets, is_collection, span, notes] = std::get<Tables>(answer.content);
    RETURN_IF_ERROR(Render({sheets, is_collection, notes, span, answer.zone}, request, output));
  }
  if (answer.elapsed && request.format == Format::kText) {
    text += fmt::format("\nExecution: aggregation={}, formatting={}\n",
                        FormatDuration(absl::ToInt64Nanoseconds(*answer.elapsed)),
                        FormatDuration(absl::ToInt64Nanoseconds(Uptime() - started)));
  }
  return text;
}

StatusOr<std::string> RenderAnswerForJcmd(const Answer& answer, const Request& request,
                                          const Budget& budget) {
  Request for_jcmd = request;
  for_jcmd.notes_in_csv = true;
  ASSIGN_OR_RETURN(std::string text, RenderAnswer(answer, for_jcmd, budget));
  if (IsForPrograms(request.format)) return text;
  const Notes notes = answer.AllNotes();
  std::string timespan;
  if (const std::optional<TimeSpan> span = answer.span())
    timespan = "Timespan: " + FormatClockSpan(*span, answer.zone);
  if (std::holds_alternative<Profile>(answer.content)) {
    // Readers of the format pass over a line that does not end in a number.
    for (const Note& note : notes) text += fmt::format("# Note: {} #\n", note.message);
    if (!timespan.empty()) text += fmt::format("# {} #\n", timespan);
    return text;
  }
  const bool is_text = request.format == Format::kText;
  // The shell and jcmd have both had their way with its quotes and spaces.
  if (request.query && is_text)
    text.insert(0, fmt::format("Query: {}\n\n", Printable(*request.query)));
  if (!notes.empty()) text += '\n';
  for (const Note& note : notes) {
    text += fmt::format("{}Note: {}\n", is_text ? "" : "- ",
                        is_text ? note.message : MarkdownText(note.message));
  }
  if (!timespan.empty()) text += fmt::format("\n{}\n", timespan);
  return text;
}

}  // namespace jfrview
