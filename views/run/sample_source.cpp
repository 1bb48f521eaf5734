#include "views/run/sample_source.h"

#include <set>

#include "base/lists.h"
#include "base/units.h"
#include "parser/recording/window.h"

namespace jfrview {
namespace {

Note AgeOfSamples(const Source& source, absl::Time now) {
  constexpr absl::Duration kUsualAge = absl::Seconds(3);
  const absl::Duration age = now - absl::FromUnixNanos(EndOfData(source.samples.chunks));
  const std::string text = FormatDuration(std::max<int64_t>(absl::ToInt64Nanoseconds(age), 0));
  if (age <= kUsualAge) return {NoteCode::kAge, fmt::format("The newest data is {} old.", text)};
  return {
      NoteCode::kStale,
      fmt::format(
          "The newest thread samples are {} old: the JVM is stopped or cannot reach a safepoint, "
          "or the sampler has slowed down to stay within its budget.",
          text)};
}

size_t CountJvms(const Recording& recording) {
  std::set<int> jvms;
  for (const ChunkLocation& chunk : recording.chunks) jvms.insert(chunk.origin.jvm);
  return jvms.size();
}

void KeepOnlySamples(Source& source) {
  const size_t jvms = CountJvms(source.recording);
  source.recording = source.samples;
  // Those are about the JVM's own chunks.
  std::erase_if(source.notes, [](const Note& note) {
    return IsIn(std::array{NoteCode::kAge, NoteCode::kStale, NoteCode::kUnfinished}, note.code);
  });
  if (source.live_now) {
    Note age = AgeOfSamples(source, *source.live_now);
    if (!source.is_own_jvm || age.code != NoteCode::kAge) source.notes.push_back(std::move(age));
  }
  if (const size_t sampled = CountJvms(source.samples); sampled < jvms) {
    source.notes.push_back(
        {NoteCode::kOtherSampler,
         fmt::format("Only {} of {} JVMs or profilers have the agent's thread samples. The others "
                     "are left out. Name one alone to see it.",
                     sampled, jvms)});
  }
}

}  // namespace

std::optional<Source> SourceWithSamples(const Question& question, const Source& source) {
  if (source.samples.chunks.empty() && source.baseline == nullptr) return std::nullopt;
  const Question::SampleUse use = question.UseOfSamples();
  if (use == Question::SampleUse::kNone) return std::nullopt;
  Source changed = source;
  if (source.baseline != nullptr) {
    if (std::optional<Source> baseline = SourceWithSamples(question, *source.baseline))
      changed.baseline = std::make_shared<const Source>(*std::move(baseline));
  }
  if (use == Question::SampleUse::kOnly && !source.samples.chunks.empty()) {
    KeepOnlySamples(changed);
  } else {
    changed.recording = WithSamples(std::move(changed.recording), source.samples);
  }
  return changed;
}

}  // namespace jfrview
