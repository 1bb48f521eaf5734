// From a topic to the lines of its page, and the rows among them that lead further.
#pragma once

#include <string>
#include <vector>

#include "tool/watch/watch_topic.h"
#include "views/request/question.h"
#include "views/run/reading.h"

namespace jfrview {

struct WatchTarget {
  Topic topic;
  // Zero is all data.
  absl::Duration window;
  int columns = 0;

  friend bool operator==(const WatchTarget&, const WatchTarget&) = default;
};

struct PageRow {
  int line = 0;
  Topic leads_to;
};

struct PageText {
  std::vector<std::string> lines;
  // From the top.
  std::vector<PageRow> rows;
  Notes notes;
};

// One, or two for the overview. `options` are those of the command.
StatusOr<std::vector<Question>> QuestionsFor(const WatchTarget& target, const Request& options,
                                             const Catalog& catalog);

// What an agent must do for those.
Preparation PreparationFor(std::span<const Question> questions);

StatusOr<PageText> ComputePage(std::span<const Question> questions, const Source& source,
                               Resources resources);

}  // namespace jfrview
