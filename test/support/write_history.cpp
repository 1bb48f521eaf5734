// Fills a store with the agent's own writer, from lines that support/history.py gives it.
#include <iostream>
#include <sstream>

#include "store/store.h"
#include "store/summaries.h"

namespace jfrview {
namespace {

class StoreFiller {
 public:
  explicit StoreFiller(std::string root)
      : store_({.root = std::move(root), .history = absl::InfiniteDuration()}) {}

  Status Take(const std::string& line) {
    std::istringstream in(line);
    std::string word;
    in >> word;
    if (word == "jvm") in >> jvm_.service >> jvm_.pid >> jvm_.start;
    if (word == "minute") AddMinute(in);
    if (word == "site") {
      size_t ranking = 0;
      Minute::Site site;
      in >> ranking >> site.amount >> site.short_name >> site.name;
      minutes_.back().sites.at(ranking).push_back(std::move(site));
    }
    if (word == "incident") return SaveIncident(in);
    return word == "file" ? SaveMinutes() : OkStatus();
  }

 private:
  void AddMinute(std::istream& in) {
    Minute& minute = minutes_.emplace_back();
    in >> minute.start >> minute.length >> minute.cpu.emplace();
    for (std::string name; in >> name;)
      in >> minute.values.at(std::ranges::find(kMinuteFields, name) - kMinuteFields.begin())
                .emplace();
  }

  Status SaveMinutes() {
    for (Minute& minute : minutes_) std::ranges::for_each(minute.sites, KeepTopSites);
    const std::vector<Minute> minutes = std::exchange(minutes_, {});
    ASSIGN_OR_RETURN(const std::string chunk, EncodeMinutes(jvm_, minutes));
    return store_.SaveDated(FileAt(minutes.front().start, DeadRecording::Kind::kHistory), {},
                            chunk);
  }

  Status SaveIncident(std::istream& in) {
    IncidentSummary incident{.is_ongoing = false, .findings = {{.title = "Something is wrong"}}};
    SavedFinding& cause = incident.findings.front();
    std::string recording;
    in >> incident.start >> incident.last_seen >> cause.severity >> cause.rule >>
        cause.responsible >> recording;
    incident.examined = incident.start;
    ASSIGN_OR_RETURN(const std::string chunk, EncodeIncident(jvm_, incident));
    return store_.SaveDated(FileAt(incident.start, DeadRecording::Kind::kWarning),
                            FindChunks(recording).value_or(Recording()).chunks, chunk);
  }

  DeadRecording FileAt(int64_t time, DeadRecording::Kind kind) const {
    return {{jvm_.service, jvm_.pid, absl::FromUnixNanos(time)}, "", 0, kind};
  }

  const ServiceStore store_;
  Subject jvm_;
  std::vector<Minute> minutes_;
};

}  // namespace
}  // namespace jfrview

// NOLINTNEXTLINE(bugprone-exception-escape): a wrong line is a fault of the test.
int main(int count, char** arguments) {
  if (count != 2) return 2;
  jfrview::StoreFiller filler(arguments[1]);
  for (std::string line; std::getline(std::cin, line);) {
    if (const absl::Status status = filler.Take(line); !status.ok()) {
      std::cerr << status.message() << '\n';
      return 1;
    }
  }
  return 0;
}
