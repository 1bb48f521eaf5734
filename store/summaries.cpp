#include "store/summaries.h"

#include <algorithm>

#include "base/saturating.h"
#include "base/text.h"
#include "store/summary_types.h"
#include "writer/chunk_writer.h"
#include "writer/in_memory.h"

namespace jfrview {
namespace {

class SummaryWriter {
 public:
  static StatusOr<SummaryWriter> Make() {
    ASSIGN_OR_RETURN(std::string declarations,
                     EncodeMetadata(SummaryTypes(), 0, kFirstSummaryTypeId));
    ASSIGN_OR_RETURN(std::shared_ptr<const Metadata> metadata,
                     Metadata::Parse(AsBytes(declarations)));
    auto chunk = std::make_unique<ChunkWriter>(*metadata);
    return SummaryWriter{std::move(declarations), std::move(metadata), std::move(chunk)};
  }

  Status Add(std::string_view type, int64_t time, Content::Members fields) const {
    fields.push_back({"startTime", {time}});
    Content event;
    event.value = std::move(fields);
    return chunk->AddEvent(*metadata->FindType(type), event);
  }

  // The wall clock serves as its ticks.
  ChunkFrame Frame(int64_t start, int64_t end, uint16_t flags) const {
    return {.start = start,
            .end = std::max(start, end),
            .start_ticks = start,
            .flags = static_cast<uint16_t>(ChunkHeader::kVarintsFlag |
                                           ChunkHeader::kThreadSamplesFlag | flags),
            .metadata_id = kFirstSummaryTypeId,
            .metadata = declarations};
  }

  StatusOr<std::string> Finish(const Subject& jvm, TimeSpan span, uint16_t flags) const {
    // Chunks that start at the same nanosecond count as copies of one.
    const int64_t shift = (jvm.start / 1'000'000 + int64_t{7919} * jvm.pid) % 999'983;
    std::string bytes;
    RETURN_IF_ERROR(chunk->WriteTo(
        Frame(span.first + shift, span.second, flags), [](uint64_t) { return OkStatus(); },
        [&](std::string_view more) {
          bytes += more;
          return OkStatus();
        }));
    return bytes;
  }

  std::string declarations;
  std::shared_ptr<const Metadata> metadata;
  std::unique_ptr<ChunkWriter> chunk;
};

template <typename Number>
Content NumberOrNull(std::optional<Number> number) {
  return number ? Content{*number} : Content();
}

Content WordsOrNull(const std::string& text) {
  return text.empty() ? Content() : Content{RepairUtf8(text)};
}

Content::Members FieldsOf(const SavedFinding& finding) {
  return {{"severity", WordsOrNull(finding.severity)},
          {"rule", WordsOrNull(finding.rule)},
          {"finding", WordsOrNull(finding.title)},
          {"evidence", WordsOrNull(finding.evidence)},
          {"responsible", WordsOrNull(finding.responsible)},
          {"callPath", WordsOrNull(finding.call_path)},
          {"since", NumberOrNull(finding.since)},
          {"until", NumberOrNull(finding.until)},
          {"symptoms", WordsOrNull(finding.symptoms)},
          {"next", WordsOrNull(finding.next)}};
}

}  // namespace

void KeepTopSites(std::vector<Minute::Site>& sites) {
  constexpr size_t kTopSites = 8;
  constexpr size_t kLongestName = 500;
  std::erase_if(sites, [](const Minute::Site& site) { return site.amount <= 0; });
  std::ranges::sort(sites, [](const Minute::Site& a, const Minute::Site& b) {
    return std::tie(b.amount, a.name) < std::tie(a.amount, b.name);
  });
  if (sites.size() > kTopSites) {
    Minute::Site others{"(other methods)", "(other methods)"};
    for (const Minute::Site& site : std::span(sites).subspan(kTopSites))
      others.amount = SaturatingAdd(others.amount, site.amount);
    sites.resize(kTopSites);
    sites.push_back(std::move(others));
    sites.shrink_to_fit();
  }
  for (Minute::Site& site : sites) {
    for (std::string* name : {&site.name, &site.short_name})
      name->resize(std::min(name->size(), kLongestName));
  }
}

StatusOr<std::string> EncodeMinutes(const Subject& jvm, std::span<const Minute> minutes) {
  ASSIGN_OR_RETURN(const SummaryWriter writer, SummaryWriter::Make());
  for (const Minute& minute : minutes) {
    Content::Members fields = {{"length", {minute.length}},
                               {"pid", {int64_t{jvm.pid}}},
                               {"jvmStart", {jvm.start}},
                               {"cpu", NumberOrNull(minute.cpu)}};
    for (size_t i = 0; i < kMinuteFields.size(); ++i)
      fields.push_back({kMinuteFields[i], NumberOrNull(minute.values[i])});
    RETURN_IF_ERROR(writer.Add("jfrview.History", minute.start, std::move(fields)));
    for (size_t i = 0; i < kRankings; ++i) {
      const auto& [type, amount] = kRankingTypes[i];
      for (const Minute::Site& site : minute.sites[i]) {
        RETURN_IF_ERROR(writer.Add(type, minute.start,
                                   {{"site", WordsOrNull(site.name)},
                                    {"shortSite", WordsOrNull(site.short_name)},
                                    {amount, {site.amount}}}));
      }
    }
  }
  return writer.Finish(jvm, {minutes.front().start, minutes.back().end()},
                       ChunkHeader::kMinutesFlag);
}

StatusOr<std::string> EncodeIncident(const Subject& jvm, const IncidentSummary& incident) {
  ASSIGN_OR_RETURN(const SummaryWriter writer, SummaryWriter::Make());
  Content::Members fields = FieldsOf(incident.findings.front());
  fields.insert(fields.end(), {{"lastSeen", {incident.last_seen}},
                               {"ongoing", {int64_t{incident.is_ongoing ? 1 : 0}}},
                               {"service", WordsOrNull(jvm.service)},
                               {"pid", {int64_t{jvm.pid}}}});
  RETURN_IF_ERROR(writer.Add("jfrview.Incident", incident.start, std::move(fields)));
  for (const SavedFinding& finding : incident.findings)
    RETURN_IF_ERROR(writer.Add("jfrview.Finding", incident.examined, FieldsOf(finding)));
  return writer.Finish(
      jvm, {incident.start, incident.last_seen},
      ChunkHeader::kIncidentFlag | (incident.is_critical() ? ChunkHeader::kCriticalFlag : 0));
}

StatusOr<Recording> BlankSummary(absl::Time time) {
  ASSIGN_OR_RETURN(const SummaryWriter writer, SummaryWriter::Make());
  const int64_t nanos = absl::ToUnixNanos(time);
  return RecordingInMemory(*writer.chunk, writer.Frame(nanos, nanos, ChunkHeader::kMinutesFlag),
                           "the history");
}

}  // namespace jfrview
