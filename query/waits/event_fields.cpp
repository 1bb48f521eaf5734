#include "query/waits/event_fields.h"

#include <absl/strings/str_split.h>

#include "base/lists.h"
#include "base/text.h"

namespace jfrview {

EventFields::EventFields(Chunk& chunk, const Type& type, size_t kind,
                         std::span<const std::string_view> paths, Decoder& decoder)
    : event_(chunk, type), decoder_(decoder), kind_(kind) {
  for (const std::string_view alternatives : paths) {
    std::optional<BoundPath>& bound = readers_.emplace_back().path;
    for (const std::string_view text : absl::StrSplit(alternatives, '|')) {
      const Path path = absl::StrSplit(text, '.');
      if (bound || !BoundPath::MayBind(type, path)) continue;
      if (StatusOr<BoundPath> found = BoundPath::Bind(type, path); found.ok())
        bound = *std::move(found);
    }
    if (bound) bound->Prepare(event_);
  }
}

const Value& EventFields::operator[](size_t path) const {
  constexpr size_t kRemembered = 16;
  constexpr size_t kLongest = 200;
  const auto& [bound, recent] = readers_[path];
  if (!bound) return recent[0].value;
  const bool repeats = bound->is_from_root() && !bound->is_plain_integer();
  const std::string_view bytes = repeats ? AsChars(event_.BytesOf(*bound->root())) : "";
  if (bytes.empty() || bytes.size() > kLongest) {
    recent[0].bytes.clear();
    return recent[0].value = bound->Read(event_, decoder_, kAllFrames);
  }
  if (recent.size() == 1) recent.resize(kRemembered);
  Recent& known = recent[(bytes.front() + 5 * bytes.back() + bytes.size()) % kRemembered];
  if (known.bytes != bytes) {
    known.bytes = bytes;
    known.value = bound->Read(event_, decoder_, kAllFrames);
  }
  return known.value;
}

Status ForEachEvent(Chunk& chunk, const EventChoice& choice, const Decoding& decoding,
                    const Budget& budget, absl::FunctionRef<void(const EventFields&)> visit) {
  Decoder decoder(chunk, decoding);
  std::vector<std::unique_ptr<EventFields>> by_type(chunk.metadata().types().size());
  UnwantedIds unwanted;
  bool is_any_wanted = false;
  for (const Type& type : chunk.metadata().types()) {
    // JDK 9 and 10 put com.oracle before the names.
    const auto name = std::ranges::find(choice.types, absl::StripPrefix(type.name, "com.oracle."));
    if (type.is_event && name != choice.types.end()) {
      by_type[type.index] = std::make_unique<EventFields>(chunk, type, name - choice.types.begin(),
                                                          choice.paths, decoder);
      is_any_wanted = true;
    } else if (chunk.metadata().FindType(type.id) == &type) {
      unwanted.Add(type.id);
    }
  }
  if (!is_any_wanted) return OkStatus();
  const auto take = [&](const Record& record) {
    const Type* type = chunk.EventTypeOf(record);
    EventFields* fields = type != nullptr ? by_type[type->index].get() : nullptr;
    if (fields != nullptr && !chunk.is_overspent() && fields->Load(record.payload)) visit(*fields);
  };
  return chunk.ForEachWanted(ChunkHeader::kSize, chunk.bytes().size(), budget, unwanted, take)
      .status();
}

Status ForEachChunk(const Recording& recording, std::vector<size_t> chunks, Budget& budget,
                    absl::FunctionRef<Status(Chunk&)> visit, Notes* notes) {
  Scan scan(recording, {.chunks = std::move(chunks)}, budget, 1);
  const Status status = scan.Run([&](Chunk& chunk) -> StatusOr<Scan::Merge> {
    RETURN_IF_ERROR(visit(chunk));
    return [] { return OkStatus(); };
  });
  for (const Note& note : notes != nullptr ? scan.notes() : Notes()) AddIfNew(*notes, note);
  return IsDataError(status) ? OkStatus() : status;
}

}  // namespace jfrview
