#include "views/render/render.h"

#include "base/text.h"
#include "views/render/csv_format.h"
#include "views/render/incident_list.h"
#include "views/render/json_format.h"
#include "views/render/markdown_format.h"
#include "views/render/sparklines.h"
#include "views/render/text_form.h"
#include "views/render/type_list.h"
#include "views/render/wait_tree.h"

namespace jfrview {
namespace {

Status RenderSheetAsText(const Sheet& sheet, const Request& request, const TextStyle& style,
                         Output& output) {
  std::string& out = output.text;
  if (sheet.is_type_list) {
    out += RenderTypeList(sheet);
  } else if (sheet.empty() && !sheet.notes.empty() &&
             sheet.notes.front().code == NoteCode::kNoChange) {
    out += fmt::format("\nNo change in '{}'.\n", Printable(sheet.title));
  } else if (sheet.empty() && !sheet.notes.empty() &&
             sheet.notes.front().code == NoteCode::kFailed) {
    out += fmt::format("\n{}\n", Printable(sheet.notes.front().message));
  } else if (sheet.empty()) {
    out += fmt::format("\nNo events found for '{}'.\n",
                       Printable(sheet.title.empty() ? sheet.name : sheet.title));
  } else {
    const auto render = [&](const TextStyle& chosen) {
      if (sheet.is_wait_tree) return RenderWaitTree(sheet, chosen, output);
      if (sheet.is_incident_list) return RenderIncidentList(sheet, style.zone, out);
      return sheet.is_form ? RenderTextForm(sheet, chosen, out)
                           : RenderTextTable(sheet, chosen, output);
    };
    // What cannot fit the terminal is better wrapped by it than refused.
    TextStyle fitted = style;
    if (style.width == 0) fitted.width = request.terminal_width;
    const size_t start = out.size();
    if (const Status status = render(fitted); IsUsageError(status) && fitted.width != style.width) {
      out.resize(start);
      RETURN_IF_ERROR(render(style));
    } else {
      RETURN_IF_ERROR(status);
    }
    if (sheet.has_sparklines) out += RenderSparklines(sheet, request.unicode, style.zone);
  }
  if (style.verbose && !sheet.query_text.empty())
    out += "\n" + PrintableLines(sheet.query_text) + "\n";
  return OkStatus();
}

Status RenderText(const RenderInput& input, const Request& request, Output& output) {
  const TextStyle style{request.width, request.cell_height, request.truncate_beginning,
                        request.verbose, input.zone};
  for (const Sheet& sheet : input.sheets) {
    RETURN_IF_ERROR(RenderSheetAsText(sheet, request, style, output));
    if (sheet.has_blank_line_after) output.text += '\n';
  }
  return OkStatus();
}

}  // namespace

Status Render(const RenderInput& input, const Request& request, Output& output) {
  switch (request.format) {
    case Format::kJson:
      return RenderJson(input, output);
    case Format::kCsv:
      return RenderCsv(input, request.notes_in_csv, output);
    case Format::kMarkdown:
      return RenderMarkdown(input, output);
    case Format::kText:
    case Format::kCollapsed:
      break;
  }
  return RenderText(input, request, output);
}

}  // namespace jfrview
