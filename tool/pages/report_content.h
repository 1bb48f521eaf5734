// What a report says, before it is a page. All of it is about one window.
#pragma once

#include <string_view>
#include <vector>

#include "parser/recording/source.h"
#include "parser/recording/window.h"
#include "views/request/question.h"
#include "views/result/profile.h"
#include "views/result/sheet.h"
#include "views/result/triage.h"

namespace jfrview {

struct ReportContent {
  struct Section {
    std::string_view title;
    std::vector<Sheet> sheets;
  };

  // The notes of the whole and of all its parts.
  std::vector<Notes*> AllNotes();

  Window window;
  // How many may render it.
  int processors = 1;
  // Those that concern all parts, which do not repeat them.
  Notes notes;
  Triage triage;
  // Its first column is the start of a step of time.
  Sheet timeline;
  Profile thread_states;
  // The views threads and blockers.
  std::vector<Sheet> threads;
  OwnCode own_code;
  // Empty unless another source is compared with.
  Sheet baseline_signs;
  std::vector<Profile> profiles;
  // The main tables by step. Each has the name of its view as its type.
  std::vector<Profile> series;
  std::vector<Section> sections;
};

// Fails, with the span that does exist, if the window has no data.
StatusOr<ReportContent> MakeReportContent(const Request& request, const Catalog& catalog,
                                          const Source& source, Budget& budget);

// The report's triage is of the whole JVM, whatever filters its views have.
StatusOr<Question> TriageOfReport(Request request, const Catalog& catalog);

}  // namespace jfrview
