// watch: top for a JVM.
#include <absl/time/clock.h>

#include "tool/commands/commands.h"
#include "tool/console/console.h"
#include "tool/sources/jvm_choice.h"
#include "tool/watch/jvm_picker.h"
#include "tool/watch/watch_layout.h"
#include "tool/watch/watch_tty.h"
#include "views/answer_question.h"

namespace jfrview {
namespace {

// The name as the catalogue spells it. Whether any other name is one, only the data can tell.
StatusOr<std::string> CheckedViewName(const Request& options, const Catalog& catalog,
                                      const Source& source, Budget& budget) {
  std::string name = options.view.empty() ? std::string(kOverview) : options.view;
  if (const View* view = catalog.Find(name)) return view->name;
  if (name == kOverview) return name;
  ASSIGN_OR_RETURN(std::vector<Question> questions,
                   QuestionsFor({{name}, absl::Nanoseconds(1)}, options, catalog));
  Question& question = questions.front();
  question.request.limit = 1;
  // The newest chunk nearly always has the type, and is quickly read.
  if (AnswerQuestion(question, source, {budget}).ok()) return name;
  question.request.max_age = absl::ZeroDuration();
  RETURN_IF_ERROR(AnswerQuestion(question, source, {budget}).status());
  return name;
}

// True if the user asks for the list of JVMs, and false if they quit.
StatusOr<bool> Interact(std::string_view source_name, const Snapshot& blank, Screen& screen,
                        WatchControls& controls, Refresher& refresher) {
  // The age of the data is kept current even while nothing else happens.
  constexpr absl::Duration kLongestWait = absl::Milliseconds(500);
  while (true) {
    refresher.Ask({controls.topic(), controls.window(), screen.size().columns});
    const std::shared_ptr<const Snapshot> latest = refresher.Latest();
    RETURN_IF_ERROR(screen.Show(LayOutWatch(source_name, latest != nullptr ? *latest : blank,
                                            controls, screen.size(), absl::Now())));
    ASSIGN_OR_RETURN(const std::vector<KeyName> keys, screen.Wait(refresher.fd(), kLongestWait));
    for (const KeyName& key : keys) {
      const WatchControls::Wish wish = controls.Press(key);
      if (wish != WatchControls::Wish::kStay) return wish == WatchControls::Wish::kOtherJvm;
    }
  }
}

// One source, from when it is chosen until it is left.
struct WatchSession {
  static StatusOr<std::unique_ptr<WatchSession>> Open(const std::string& word,
                                                      const Request& options,
                                                      const Catalog& catalog, Budget& budget) {
    ASSIGN_OR_RETURN(WatchedSource source, WatchedSource::Open(word, budget));
    ASSIGN_OR_RETURN(const std::string view,
                     CheckedViewName(options, catalog, source.source(), budget));
    const absl::Duration window =
        options.max_age.value_or(source.is_file() ? absl::ZeroDuration() : absl::Minutes(1));
    std::unique_ptr<WatchSession> session(
        new WatchSession{{catalog, view, window},
                         {.target = {{view}, window}, .state = source.state()},
                         {std::move(source), options, catalog}});
    RETURN_IF_ERROR(session->refresher.Start());
    return session;
  }

  WatchControls controls;
  const Snapshot blank;
  Refresher refresher;
};

}  // namespace

Status RunWatch(Arguments& arguments, Budget& budget) {
  if (arguments.positional.size() > 1) return UsageError("watch takes one source at a time");
  const Request& options = arguments.request;
  ASSIGN_OR_RETURN(UniqueFd keyboard, OpenKeyboard());
  ASSIGN_OR_RETURN(const Catalog catalog, Catalog::Load(options.view_file));
  std::string word;
  std::unique_ptr<WatchSession> session;
  if (!arguments.positional.empty() &&
      (arguments.positional.front() != kAllJvms || !PicksJvms(arguments.positional.front()))) {
    ASSIGN_OR_RETURN(word, ExpandToOne(arguments.positional.front()));
    ASSIGN_OR_RETURN(session, WatchSession::Open(word, options, catalog, budget));
  }
  WipeProgressBar();
  // Made last, so that the terminal is back before anything waits for the refresher.
  ASSIGN_OR_RETURN(const std::unique_ptr<Screen> screen, Screen::Open(std::move(keyboard)));
  for (std::string complaint;;) {
    if (session != nullptr) {
      ASSIGN_OR_RETURN(const bool goes_on, Interact(word, session->blank, *screen,
                                                    session->controls, session->refresher));
      if (!goes_on) return OkStatus();
      session.reset();
    }
    ASSIGN_OR_RETURN(const std::optional<std::string> pid,
                     PickJvm(*screen, options, word, complaint));
    if (!pid) return OkStatus();
    Budget without_bar;
    auto opened = WatchSession::Open(word = *pid, options, catalog, without_bar);
    complaint = opened.status().message();
    session = std::move(opened).value_or(nullptr);
  }
}

}  // namespace jfrview
