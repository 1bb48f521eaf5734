// Triage of many sources side by side, each on its own.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tool/sources/jvm_choice.h"
#include "views/request/question.h"
#include "views/result/triage.h"

namespace jfrview {

inline constexpr absl::Duration kRecentWindow = absl::Minutes(1);

struct Checkup {
  // Null if there is none.
  const Finding* worst() const {
    return triage.ok() && !triage->findings.empty() ? &triage->findings.front() : nullptr;
  }
  // Why it has no triage, or what that lacks. Each names the source.
  Notes NotesOfPartial() const;
  bool is_checked() const { return triage.ok() && triage->rules_checked() != 0; }

  ChosenSource source;
  StatusOr<Triage> triage = absl::DeadlineExceededError("its data cannot be read in time");
  // Of the newest data of a running JVM.
  std::optional<absl::Duration> age;
  // Both only `with_recent`: the vital signs of the data's last minute, and rows of a state and the
  // number of threads that end in it.
  Sheet recent_signs;
  Sheet thread_states;
};

struct CheckOptions {
  // Its window and options are those of each triage.
  Request request;
  Preparation::Contact contact = Preparation::Contact::kRefresh;
  bool with_recent = false;
  // It will be asked again and again, so it keeps what it has computed.
  bool repeats = false;
  absl::Duration patience = absl::InfiniteDuration();
};

// Threads may share it.
class Checker {
 public:
  static StatusOr<Checker> Make(CheckOptions options);

  // In the order given. A source that makes no progress for some seconds is given up, and is not
  // tried again while its thread hangs.
  std::vector<Checkup> Check(std::span<const ChosenSource> sources) const;

  // Ends the checks that run, and all later ones.
  void Cancel() const;

 private:
  struct State;
  struct Round;

  explicit Checker(std::shared_ptr<State> state) : state_(std::move(state)) {}

  std::shared_ptr<State> state_;
};

}  // namespace jfrview
