// Deleting what dead JVMs have left beyond the limits of docs/store.md.
#pragma once

#include <string>
#include <vector>

#include "protocol/agent_options.h"
#include "store/store.h"

namespace jfrview {

// It changes only files, so threads may share it.
class Pruner {
 public:
  // Borrows `options`, and `store` unless that is null. `temporary` is the JVM's temporary
  // directory.
  Pruner(const AgentOptions& options, std::string service, std::string temporary,
         const ServiceStore* store)
      : options_(options),
        service_(std::move(service)),
        temporary_(std::move(temporary)),
        store_(store) {}

  void PruneKeptFiles() const;
  // `base` is the directory that the repositories are in.
  void PruneRepositories(const std::string& base) const;

 private:
  void Remove(const DeadRecording& dead, bool is_repository) const;
  void RemoveExcess(const std::vector<DeadRecording>& all, size_t old_spared,
                    bool are_repositories) const;

  const AgentOptions& options_;
  const std::string service_;
  const std::string temporary_;
  const ServiceStore* store_;
};

}  // namespace jfrview
