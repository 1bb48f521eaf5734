// What `serve` answers at each URL.
#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <vector>

#include "base/mutex.h"
#include "tool/host/checker.h"
#include "tool/serve/http_server.h"

namespace jfrview {

// A request can only choose among the sources that this was given. Threads may share it.
class Endpoints {
 public:
  static StatusOr<std::unique_ptr<Endpoints>> Make(std::vector<std::string> words,
                                                   const Request& options, bool has_pprof);

  HttpReply Answer(const HttpRequest& request);

 private:
  Endpoints(std::vector<std::string> words, Request options, bool has_pprof, Checker checker)
      : words_(std::move(words)),
        options_(std::move(options)),
        has_pprof_(has_pprof),
        checker_(std::move(checker)) {}

  std::string Metrics();
  void ReportFailures(std::span<const Checkup> checkups) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  StatusOr<std::vector<std::string>> SourcesOfProfile(const HttpRequest& request,
                                                      Budget& budget) const;
  StatusOr<std::string> Profile(std::string_view type, const HttpRequest& request);

  const std::vector<std::string> words_;
  const Request options_;
  const bool has_pprof_;
  const Checker checker_;
  const Catalog catalog_ = Catalog::Builtin();
  std::atomic<int> profiles_ = 0;

  Mutex mutex_;
  std::string metrics_ ABSL_GUARDED_BY(mutex_);
  absl::Duration metrics_made_ ABSL_GUARDED_BY(mutex_) = -absl::InfiniteDuration();
  std::vector<std::string> failing_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace jfrview
