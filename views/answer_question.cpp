#include "views/answer_question.h"

#include "base/lists.h"
#include "views/run/history_notes.h"
#include "views/run/make_profile.h"
#include "views/run/make_tables.h"
#include "views/triage/make_triage.h"

namespace jfrview {

StatusOr<Answer> AnswerQuestion(const Question& question, const Source& source,
                                Resources resources) {
  Answer answer{.zone = source.zone};
  if (question.kind == Question::Kind::kProfile) {
    ASSIGN_OR_RETURN(answer.content, MakeProfile(question, source, resources));
  } else if (question.kind == Question::Kind::kTriage) {
    ASSIGN_OR_RETURN(answer.content, MakeTriage(question, source, resources));
  } else {
    const absl::Duration started = Uptime();
    ASSIGN_OR_RETURN(answer.content, MakeTables(question, source, resources));
    if (question.request.verbose) answer.elapsed = Uptime() - started;
  }
  Notes from_history = NotesFromHistory(question, source, resources.budget);
  MakePrintable(from_history);
  std::visit([&](auto& result) { AddAll(result.notes, from_history); }, answer.content);
  return answer;
}

}  // namespace jfrview
