#include "tool/scrub/scrub.h"

#include <set>

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <absl/strings/str_join.h>

#include "base/lists.h"
#include "base/text.h"
#include "parser/format/event_cursor.h"
#include "writer/rewrite.h"

namespace jfrview {
namespace {

// A thread's sample holds until its next, so a copy that starts at `time` needs the last one
// before.
absl::flat_hash_set<const uint8_t*> SamplesInForce(Chunk& chunk, int64_t time) {
  if (!chunk.header().has_thread_samples() || time <= chunk.location().start()) return {};
  absl::flat_hash_map<int64_t, const uint8_t*> last_by_thread;
  for (EventCursor cursor(chunk); cursor.Next();) {
    const Type& type = cursor.event().type();
    const Field* thread = type.FindField("eventThread");
    if (cursor.event().EndTime() >= time || (thread == nullptr && type.name != "jfrview.OwnCode"))
      continue;
    const int64_t id =
        thread != nullptr ? cursor.event().Get(*thread).Member("javaThreadId").Integer() : 0;
    last_by_thread[id] = cursor.payload().data();
  }
  absl::flat_hash_set<const uint8_t*> events;
  for (const auto& [id, event] : last_by_thread) events.insert(event);
  return events;
}

class Scrubber {
 public:
  Scrubber(Selection& selection, Redactor& redactor, TimeRange window)
      : selection_(selection), redactor_(redactor), window_(window) {}

  void Fill(Chunk& chunk, TimeRange part, ChunkWriter& writer) {
    Selection::InChunk selection(selection_, chunk);
    std::vector<ScrubReport::Count> counts(chunk.metadata().types().size());
    const absl::flat_hash_set<const uint8_t*> carried_in = SamplesInForce(chunk, window_.earliest);
    EventCursor cursor(chunk);
    while (cursor.Next()) {
      EventReader& event = cursor.event();
      if (!event.IsIn(part)) continue;
      ScrubReport::Count& count = counts[event.type().index];
      ++count.read;
      // Findings quote hosts and methods in sentences, where no rule for a field would reach them.
      if ((event.IsIn(window_) || carried_in.contains(cursor.payload().data())) &&
          !chunk.header().has_incident() && selection.Keeps(event)) {
        redactor_.Enter(event);
        writer.AddEvent(event.type(), cursor.payload());
      } else {
        ++count.removed;
      }
    }
    cursor.ReportUndeclared();
    for (const Type& type : chunk.metadata().types()) {
      if (counts[type.index].read == 0) continue;
      events[type.name].read += counts[type.index].read;
      events[type.name].removed += counts[type.index].removed;
      if (type.FindField("sampledThread") != nullptr && type.FindField("eventThread") == nullptr &&
          selection_.Admits(type))
        samples.insert(type.name);
    }
  }

  std::map<std::string, ScrubReport::Count> events;
  // The types that name their thread where the JDK's filters do not look.
  std::set<std::string> samples;

 private:
  Selection& selection_;
  Redactor& redactor_;
  TimeRange window_;
};

std::string Listed(std::string_view title,
                   std::span<const std::pair<std::string, std::string>> rows) {
  size_t width = 0;
  for (const auto& [name, count] : rows) width = std::max(width, TextWidth(name) + count.size());
  std::string text = rows.empty() ? "" : fmt::format("{}:\n", title);
  for (const auto& [name, count] : rows)
    text += fmt::format("{} {:>{}}\n", name, count, width - TextWidth(name));
  return text;
}

}  // namespace

StatusOr<ScrubReport> Scrub(Scan& scan, const ScrubRules& rules, const std::string& path) {
  ASSIGN_OR_RETURN(Selection selection, Selection::Make(rules.selection, scan.metadata()));
  const FileAccess access = rules.redaction.secrets ? FileAccess::kByUmask : FileAccess::kOwner;
  ASSIGN_OR_RETURN(OutputFile output, OutputFile::Create(path, 0, access));
  Redactor redactor;
  RETURN_IF_ERROR(redactor.Prepare(rules.redaction, scan));
  Scrubber scrubber(selection, redactor, scan.window().events);
  RETURN_IF_ERROR(Rewrite(scan, output, &redactor,
                          [&](Chunk& chunk, TimeRange part, ChunkWriter& writer, TimeRange&) {
                            scrubber.Fill(chunk, part, writer);
                            return OkStatus();
                          }));
  ScrubReport report{
      .events = std::move(scrubber.events),
      .chunks_left_out = scan.recording().chunks.size() - scan.window().chunks.size(),
      .changes = redactor.Changes(),
      .notes = selection.notes()};
  AddAll(report.notes, redactor.NotesOn(scan));
  const bool includes = !rules.selection.included_threads.empty();
  if ((includes || !rules.selection.excluded_threads.empty()) && !scrubber.samples.empty()) {
    report.notes.push_back(
        {NoteCode::kNoThread,
         fmt::format(
             "As in the JDK, the thread options look only at the field eventThread, so they {} all "
             "events of {}. To filter those by thread, use --where with sampledThread.",
             includes ? "remove" : "keep", absl::StrJoin(scrubber.samples, " and "))});
  }
  return report;
}

std::string Describe(const ScrubReport& report) {
  std::vector<std::pair<std::string, std::string>> removed;
  std::vector<std::pair<std::string, std::string>> changed;
  ScrubReport::Count events;
  uint64_t values = 0;
  for (const auto& [name, count] : report.events) {
    events = {events.removed + count.removed, events.read + count.read};
    if (count.removed != 0)
      removed.emplace_back(Printable(name), fmt::format("{}/{}", count.removed, count.read));
  }
  for (const auto& [name, count] : report.changes) {
    values += count;
    changed.emplace_back(Printable(name), std::to_string(count));
  }
  return fmt::format("{}{}Events removed: {} of {}. {}Values changed: {}.\n",
                     Listed("Removed events", removed), Listed("Changed values", changed),
                     events.removed, events.read,
                     report.chunks_left_out == 0
                         ? ""
                         : fmt::format("Chunks outside the window: {}. ", report.chunks_left_out),
                     values);
}

}  // namespace jfrview
