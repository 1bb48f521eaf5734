#include "views/result/answer.h"

#include <algorithm>
#include <utility>

#include "base/lists.h"

namespace jfrview {
namespace {

// Among many sheets a note says which it is about, and "nothing happened" goes without saying.
// That a filter has left nothing is said once, if it holds for all.
void AddSheetNotes(const Tables& tables, Notes& notes) {
  bool is_no_match_news = std::ranges::all_of(tables.sheets, &Sheet::empty);
  for (const Sheet& sheet : tables.sheets) {
    for (const Note& note : sheet.notes) {
      if (!tables.is_collection ||
          (note.code == NoteCode::kNoMatch && std::exchange(is_no_match_news, false))) {
        notes.push_back(note);
      } else if (note.code != NoteCode::kNoEvents && note.code != NoteCode::kNoMatch) {
        notes.push_back({note.code, sheet.name + ": " + note.message});
      }
    }
  }
}

}  // namespace

std::optional<TimeSpan> Answer::span() const {
  return std::visit([](const auto& result) { return result.span; }, content);
}

Notes Answer::AllNotes() const {
  Notes notes;
  if (const auto* tables = std::get_if<Tables>(&content)) AddSheetNotes(*tables, notes);
  std::visit([&](const auto& result) { AddAll(notes, result.notes); }, content);
  MakePrintable(notes);
  return notes;
}

}  // namespace jfrview
