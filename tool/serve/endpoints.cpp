#include "tool/serve/endpoints.h"

#include <absl/cleanup/cleanup.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_join.h>
#include <absl/strings/strip.h>

#include "base/lists.h"
#include "tool/console/console.h"
#include "tool/host/jvm_identity.h"
#include "tool/pages/pprof.h"
#include "tool/serve/metrics.h"
#include "views/run/make_profile.h"

namespace jfrview {
namespace {

// So that no client can have the JVMs read without a break.
constexpr absl::Duration kMetricsLifetime = absl::Seconds(1);
constexpr absl::Duration kLongestAnswer = absl::Seconds(30);
constexpr int kMostProfiles = 4;
constexpr int kLongestProfile = 3600;
constexpr std::string_view kPprofPath = "/debug/pprof/";

std::optional<std::string> ParameterOf(const HttpRequest& request, const std::string& name) {
  const auto found = request.parameters.find(name);
  return found != request.parameters.end() ? std::optional(found->second) : std::nullopt;
}

// Empty if it cannot be read.
std::string ServiceOfSource(const ChosenSource& chosen, const Catalog& catalog, Budget& budget) {
  if (!chosen.service.empty()) return chosen.service;
  const StatusOr<Source> source =
      OpenChosenSources({&chosen.word, 1}, {.contact = Preparation::Contact::kNone}, budget);
  return source.ok() ? ServiceOf(*source, catalog, budget).value_or("") : "";
}

HttpReply ReplyToFailure(const Status& failure) {
  const std::string message = PrintableMessage(failure) + "\n";
  if (IsUsageError(failure)) return {400, message};
  if (absl::IsNotFound(failure)) return {404, message};
  if (absl::IsUnavailable(failure)) return {503, message};
  // Its message can name files.
  PrintError(failure);
  return {503, "The profile cannot be made. The server's log has the cause.\n"};
}

}  // namespace

StatusOr<std::unique_ptr<Endpoints>> Endpoints::Make(std::vector<std::string> words,
                                                     const Request& options, bool has_pprof) {
  CheckOptions checks = OptionsForMetrics(options);
  checks.repeats = true;
  checks.patience = kLongestAnswer;
  ASSIGN_OR_RETURN(Checker checker, Checker::Make(std::move(checks)));
  return std::unique_ptr<Endpoints>(
      new Endpoints(std::move(words), options, has_pprof, std::move(checker)));
}

HttpReply Endpoints::Answer(const HttpRequest& request) {
  std::string_view path = request.path;
  if (path == "/metrics") return {200, Metrics(), "text/plain; version=0.0.4; charset=utf-8"};
  if (path == "/") {
    return {200, fmt::format("jfrview serves /metrics{}.\n",
                             has_pprof_ ? " and /debug/pprof/profile" : "")};
  }
  if (!absl::ConsumePrefix(&path, kPprofPath)) return {404, "There is no such page.\n"};
  if (!has_pprof_) return {404, "Profiles are served only with --pprof.\n"};
  StatusOr<std::string> profile = Profile(path == "profile" ? "cpu" : path, request);
  if (!profile.ok()) return ReplyToFailure(profile.status());
  return {200, *std::move(profile), "application/octet-stream"};
}

std::string Endpoints::Metrics() {
  const MutexLock lock(mutex_);
  if (Uptime() - metrics_made_ < kMetricsLifetime) return metrics_;
  const std::vector<Checkup> checkups = checker_.Check(ChooseSources(words_));
  ReportFailures(checkups);
  metrics_made_ = Uptime();
  return metrics_ = RenderMetrics(checkups);
}

// Each once, until all of the source can be read again.
void Endpoints::ReportFailures(std::span<const Checkup> checkups) {
  const std::vector<std::string> known = std::exchange(failing_, {});
  for (const Checkup& one : checkups) {
    const Notes notes = one.NotesOfPartial();
    if (notes.empty()) continue;
    failing_.push_back(one.source.word);
    if (!IsIn(known, one.source.word)) PrintNotes(notes);
  }
}

StatusOr<std::vector<std::string>> Endpoints::SourcesOfProfile(const HttpRequest& request,
                                                               Budget& budget) const {
  const std::optional<std::string> service = ParameterOf(request, "service");
  const std::optional<std::string> word = ParameterOf(request, "source");
  std::vector<std::string> words;
  for (const ChosenSource& one : ChooseSources(words_)) {
    if (!one.lack.ok() || word.value_or(one.word) != one.word) continue;
    if (!service || *service == ServiceOfSource(one, catalog_, budget)) words.push_back(one.word);
  }
  if (words.empty()) return absl::NotFoundError("none of the sources that are served matches");
  return words;
}

StatusOr<std::string> Endpoints::Profile(std::string_view type, const HttpRequest& request) {
  if (!IsIn(kProfileTypes, type))
    return absl::NotFoundError(fmt::format("the types are {}", absl::StrJoin(kProfileTypes, ", ")));
  for (const auto& [name, value] : request.parameters) {
    if (!IsIn(std::array{"seconds", "service", "source"}, name) ||
        request.parameters.count(name) > 1)
      return UsageError("the parameters are seconds, service and source, each at most once");
  }
  int seconds = 0;
  if (!absl::SimpleAtoi(ParameterOf(request, "seconds").value_or("30"), &seconds) || seconds < 1 ||
      seconds > kLongestProfile)
    return UsageError("seconds must be from 1 to {}", kLongestProfile);
  const absl::Cleanup done = [this] { --profiles_; };
  if (++profiles_ > kMostProfiles)
    return absl::UnavailableError("too many profiles are being made");

  const absl::Duration deadline = Uptime() + kLongestAnswer;
  Budget budget({.abandoned = [&] { return Uptime() > deadline; }});
  ASSIGN_OR_RETURN(const std::vector<std::string> words, SourcesOfProfile(request, budget));
  const Question question = Question::ForProfile(
      {.max_age = absl::Seconds(seconds), .app = options_.app, .flame_type = std::string(type)},
      catalog_);
  StatusOr<Source> source = OpenChosenSources(words, question.NeededPreparation(), budget);
  if (!source.ok()) return DataError("{}", source.status().message());
  source->threads = 1;
  StatusOr<jfrview::Profile> profile = MakeProfile(question, *source, {budget});
  if (absl::IsCancelled(profile.status()))
    return absl::UnavailableError("the profile takes too long. Ask for fewer seconds");
  if (!profile.ok()) return DataError("{}", profile.status().message());
  // Their messages can name files.
  for (Note& note : profile->notes) note.message = fmt::format("Note: {}", NameOf(note.code));
  return RenderPprof(*profile);
}

}  // namespace jfrview
