// Finds who opens the descriptors that stay open. JFR has no event for that, so once their number
// keeps growing, a few of the JDK's calls that open one take the stack of their own thread.
#pragma once

#include <deque>

#include "agent/sampler/method_table.h"
#include "agent/sampler/process_facts.h"

namespace jfrview {

struct TracedOpen {
  // Negative if the process had none left.
  int descriptor = -1;
  // As /proc names it.
  std::string target;
  // By Uptime().
  absl::Duration time;
  std::unique_ptr<MethodTable> methods;
  std::shared_ptr<const JavaStack> stack;
};

// There is one in a JVM, which only the sampler's thread uses.
class DescriptorTracer {
 public:
  DescriptorTracer(JavaVM* vm, const JavaEnv& env) : vm_(vm), env_(env) {}

  // For each new reading. Gives the traced calls that have failed, or whose descriptors are still
  // open after some seconds.
  std::vector<TracedOpen> Update(const ProcessFacts& facts);

 private:
  bool IsSuspicious(const ProcessFacts& facts);

  JavaVM* vm_;
  const JavaEnv env_;
  // The numbers of descriptors at the last readings.
  std::deque<int64_t> counts_;
  bool is_installed_ = false;
  bool was_suspicious_ = false;
};

}  // namespace jfrview
