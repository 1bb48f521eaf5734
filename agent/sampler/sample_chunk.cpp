#include "agent/sampler/sample_chunk.h"

#include <bit>
#include <limits>

#include <absl/hash/hash.h>
#include <absl/strings/str_join.h>

#include "agent/sampler/sample_types.h"
#include "query/code/known_packages.h"
#include "query/values/java_names.h"
#include "writer/byte_writer.h"

namespace jfrview {
namespace {

struct SampleMetadata {
  std::string bytes;
  absl::flat_hash_map<std::string, uint64_t> ids;
};

const SampleMetadata& TheSampleMetadata() {
  static const auto* const kMetadata = [] {
    const std::vector<TypeDeclaration> types = SampleTypes();
    auto* metadata = new SampleMetadata{EncodeMetadata(types, 0, kFirstSampleTypeId).value_or("")};
    for (const TypeDeclaration& type : types)
      metadata->ids.emplace(type.name, kFirstSampleTypeId + metadata->ids.size());
    return metadata;
  }();
  return *kMetadata;
}

uint64_t IdOfSampleType(std::string_view name) { return TheSampleMetadata().ids.at(name); }

void AppendVarints(std::initializer_list<uint64_t> numbers, std::string& out) {
  for (const uint64_t number : numbers) AppendVarint(number, out);
}

void AppendSigned(std::initializer_list<int64_t> numbers, std::string& out) {
  for (const int64_t number : numbers) AppendVarint(number, out);
}

void AppendTextOrNull(std::string_view text, std::string& out) {
  if (text.empty()) {
    out += static_cast<char>(kNullString);
  } else {
    AppendString(text, out);
  }
}

}  // namespace

SampleChunk::SampleChunk(SampleTime start, absl::Duration origin, uint64_t number)
    : start_(start), origin_(origin), number_(number), size_(ChunkHeader::kSize) {
  std::string fields;
  // The JDK reads a chunk's metadata only if its id differs from that of the chunk before.
  AppendSigned({start.ticks, 0, kFirstSampleTypeId}, fields);
  fields += TheSampleMetadata().bytes;
  AppendRecordPrefix(Record::kMetadata, fields.size(), pending_);
  pending_ += fields;
}

uint64_t SampleChunk::Intern(std::string_view type, uint64_t hash,
                             absl::FunctionRef<void(std::string&)> encode) {
  Pool& pool = pools_[type];
  // The JDK takes a key to mean what it meant in the chunk before, so the two have none in common.
  const uint64_t fresh = 2 * (pool.key_by_hash.size() + 1) + number_ % 2;
  const auto [known, is_new] = pool.key_by_hash.try_emplace(hash, fresh);
  if (!is_new) return known->second;
  AppendVarint(fresh, pool.new_bytes);
  encode(pool.new_bytes);
  ++pool.new_count;
  return fresh;
}

uint64_t SampleChunk::KeyOfText(std::string_view type, std::string_view text) {
  return Intern(type, absl::HashOf(text), [&](std::string& out) { AppendString(text, out); });
}

uint64_t SampleChunk::KeyOfClass(const std::string& name) {
  if (name.empty()) return 0;
  return Intern("java.lang.Class", absl::HashOf(name), [&](std::string& out) {
    AppendVarints({0, KeyOfText("jdk.types.Symbol", name), 0}, out);
  });
}

uint64_t SampleChunk::KeyOf(const ThreadName& thread) {
  if (thread.id == 0) return 0;
  return Intern("java.lang.Thread", absl::HashOf(thread.id, thread.os_id, thread.name),
                [&](std::string& out) {
                  AppendTextOrNull("", out);
                  AppendVarint(thread.os_id, out);
                  AppendString(thread.name, out);
                  AppendSigned({thread.id, 0, thread.is_virtual ? 1 : 0}, out);
                });
}

uint64_t SampleChunk::KeyOf(const JavaMethod& method) {
  return Intern("jdk.types.Method", method.hash, [&](std::string& out) {
    AppendVarints(
        {KeyOfClass(method.class_name), KeyOfText("jdk.types.Symbol", method.name),
         KeyOfText("jdk.types.Symbol", method.descriptor), static_cast<uint16_t>(method.modifiers),
         IsHiddenClass(JavaClassName(method.class_name)) ? 1U : 0U},
        out);
  });
}

uint64_t SampleChunk::KeyOf(const JavaStack* stack) {
  if (stack == nullptr || stack->frames.empty()) return 0;
  return Intern("jdk.types.StackTrace", stack->hash, [&](std::string& out) {
    AppendVarints({stack->is_truncated ? 1U : 0U, stack->frames.size()}, out);
    for (const auto& [method, index, line] : stack->frames)
      AppendVarints({KeyOf(*method), static_cast<uint32_t>(line), static_cast<uint32_t>(index), 0},
                    out);
  });
}

void SampleChunk::AddEvent(std::string_view type, int64_t ticks, std::string_view fields) {
  std::string time;
  AppendVarint(ticks, time);
  AppendRecordPrefix(IdOfSampleType(type), time.size() + fields.size(), pending_);
  pending_.append(time).append(fields);
}

void SampleChunk::Add(const SampledThread& one, int64_t ticks) {
  std::string fields;
  AppendVarints(
      {KeyOf(one.thread), KeyOf(one.stack.get()),
       KeyOfText("jdk.types.ThreadState", kJvmStateNames[static_cast<size_t>(one.state)])},
      fields);
  const absl::Duration stayed = origin_ + absl::Nanoseconds(ticks) - one.since;
  AppendSigned({std::max<int64_t>(absl::ToInt64Milliseconds(stayed), 0),
                absl::ToInt64Microseconds(one.cpu_time)},
               fields);
  AppendVarints({KeyOfClass(one.blocker), KeyOf(one.holder), KeyOf(one.carried)}, fields);
  AppendVarint(one.weight, fields);
  AppendTextOrNull(one.endpoint.address, fields);
  AppendSigned({one.endpoint.port, one.endpoint.is_inbound ? 1 : 0}, fields);
  AppendTextOrNull(one.endpoint.path, fields);
  AppendVarint(one.endpoint.is_unasked ? 1 : 0, fields);
  AddEvent("jfrview.ThreadSample", ticks, fields);
}

void SampleChunk::Add(const Round& round, int64_t ticks) {
  const bool is_first = !own_code_;
  std::string fields;
  if (std::exchange(own_code_, round.own_code) != round.own_code) {
    AppendString(absl::StrJoin(round.own_code.patterns, " "), fields);
    AppendVarint(round.own_code.is_given ? 1 : 0, fields);
    AppendString(round.own_code.evidence, fields);
    AddEvent("jfrview.OwnCode", ticks, std::exchange(fields, ""));
  }
  AppendSigned({round.platform_threads, round.virtual_threads, round.sampled_virtual_threads,
                round.has_seen_virtual ? 1 : 0},
               fields);
  AddEvent("jfrview.ThreadRound", ticks, fields);
  for (const SampledThread* one : round.threads) {
    if (is_first ? one->state != JvmState::kGone : one->has_changed) Add(*one, ticks);
  }
}

void SampleChunk::Add(const ProcessFacts& facts, int64_t ticks) {
  std::string fields;
  AppendSigned({facts.sockets, facts.pipes, facts.files, facts.other_descriptors,
                facts.descriptor_limit.value_or(INT64_MIN)},
               fields);
  AppendTextOrNull(facts.commonest_path, fields);
  AppendSigned({facts.commonest_count, facts.online_processors, facts.allowed_processors}, fields);
  AppendBigEndian(
      std::bit_cast<uint64_t>(facts.quota.value_or(std::numeric_limits<double>::quiet_NaN())), 8,
      fields);
  AppendSigned({facts.resident_bytes.value_or(INT64_MIN)}, fields);
  AppendTextOrNull(absl::StrJoin(facts.listening_ports, " "), fields);
  AddEvent("jfrview.ProcessSample", ticks, fields);
}

void SampleChunk::Add(const TracedOpen& open, int64_t ticks) {
  std::string fields;
  AppendVarint(KeyOf(open.stack.get()), fields);
  // The number of a socket or pipe would make each a row of its own.
  AppendTextOrNull(
      open.target.starts_with('/') ? open.target : open.target.substr(0, open.target.find(":[")),
      fields);
  AppendVarint(open.descriptor < 0 ? 1 : 0, fields);
  AddEvent("jfrview.OpenDescriptor", ticks, fields);
}

// A flush ends with a checkpoint, and that with a copy of the header. Readers correct the clock by
// those copies, and find in them the last whole flush of a file that is cut short.
SampleChunk::Flush SampleChunk::TakeFlush(SampleTime now, bool is_last) {
  const uint64_t at = size_ + pending_.size();
  std::string pools;
  uint64_t count = 1;
  for (auto& [type, pool] : pools_) {
    if (pool.new_count == 0) continue;
    ++count;
    AppendVarints({IdOfSampleType(type), std::exchange(pool.new_count, 0)}, pools);
    pools += std::exchange(pool.new_bytes, {});
  }
  AppendVarints({IdOfSampleType("jdk.types.ChunkHeader"), 1, 1, ChunkHeader::kSize}, pools);
  std::string fields;
  AppendSigned({now.ticks, 0}, fields);
  AppendVarints({last_checkpoint_ != 0 ? last_checkpoint_ - at : 0, 0, count}, fields);
  AppendRecordPrefix(Record::kCheckpoint, fields.size() + pools.size() + ChunkHeader::kSize,
                     pending_);
  pending_.append(fields).append(pools);
  last_checkpoint_ = at;
  const uint64_t offset = std::exchange(size_, size_ + pending_.size() + ChunkHeader::kSize);
  if (first_size_ == 0) first_size_ = size_;
  const ChunkFrame frame{.start = start_.wall,
                         .end = now.wall,
                         .start_ticks = start_.ticks,
                         .flags = ChunkHeader::kVarintsFlag | ChunkHeader::kThreadSamplesFlag,
                         .is_finished = is_last};
  std::string header = HeaderOf(frame, at, ChunkHeader::kSize, size_);
  return {offset, std::exchange(pending_, {}) + header, header};
}

}  // namespace jfrview
