#include "query/waits/find_own_code.h"

#include <map>

#include <absl/strings/str_split.h>

#include "base/lists.h"
#include "query/waits/event_fields.h"

namespace jfrview {

StatusOr<OwnCode> FindOwnCode(const Recording& recording, const Window& window,
                              const Recording& samples, Budget& budget) {
  constexpr size_t kMostJvms = 16;
  constexpr size_t kMostPatterns = 100;
  static constexpr std::string_view kTypes[] = {"jfrview.OwnCode", "jdk.JVMInformation"};
  static constexpr std::string_view kPaths[] = {"packages|javaArguments", "given", "evidence"};
  // Its newest chunk of samples, whatever the window, so that all windows agree.
  std::map<int, std::pair<const Recording*, size_t>> chunk_of_jvm;
  for (const size_t index : window.chunks) {
    const int jvm = recording.chunks[index].origin.jvm;
    if (chunk_of_jvm.size() < kMostJvms) chunk_of_jvm.try_emplace(jvm, &recording, index);
  }
  for (size_t i = 0; i < samples.chunks.size(); ++i) {
    if (const auto known = chunk_of_jvm.find(samples.chunks[i].origin.jvm);
        known != chunk_of_jvm.end())
      known->second = {&samples, i};
  }
  OwnCode all;
  for (const auto& [jvm, place] : chunk_of_jvm) {
    OwnCode code;
    const auto read = [&](const EventFields& event) {
      const Value& text = event[0];
      code = event.kind() == 0 ? OwnCode{absl::StrSplit(text.text(), ' ', absl::SkipEmpty()),
                                         event[1].is_true(), std::string(event[2].text())}
                               : OwnCode::OfCommand(text.text());
    };
    RETURN_IF_ERROR(ForEachChunk(*place.first, {place.second}, budget, [&](Chunk& chunk) {
      return ForEachEvent(chunk, {kTypes, kPaths}, {}, budget, read);
    }));
    if (code.patterns.empty()) continue;
    all.is_given = code.is_given && (all.is_given || all.patterns.empty());
    all.evidence = std::move(code.evidence);
    for (std::string& pattern : code.patterns) {
      if (all.patterns.size() < kMostPatterns && pattern.size() < 1000)
        AddIfNew(all.patterns, std::move(pattern));
    }
  }
  return all;
}

}  // namespace jfrview
