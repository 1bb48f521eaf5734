// What is unavailable or degraded now. It goes to the log when it arises, and to `JFR.view status`
// for as long as it lasts. Any thread may call these.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace jfrview {

enum class Concern : uint8_t {
  kJcmd,
  kRecording,
  kRepository,
  kRotationLoop,
  kKeep,
  kStore,
  kOptions,
  kPrecise,
  kSampler,
  kWatcher
};

// Replaces the concern's earlier problem, and is not logged if there is one.
void ReportProblem(Concern concern, std::string message);
void ClearProblem(Concern concern);

// Until this is called, problems are held back, so that one cause gives one line.
void EndStartUp();

// The JVM is exiting, and whatever fails from now on does so for that reason. Ends the start-up
// too.
void EndReports();

std::vector<std::string> CurrentProblems();

}  // namespace jfrview
