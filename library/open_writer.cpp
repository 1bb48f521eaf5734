// Writer.
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>

#include <absl/time/clock.h>

#include "base/suggest.h"
#include "base/text.h"
#include "jfrview/writer.h"
#include "library/content_maker.h"
#include "library/jdk_types.h"
#include "writer/chunk_writer.h"

namespace jfrview::jfr {
namespace internal {
namespace {

constexpr size_t kLargestChunk = size_t{1} << 30;

// Ticks are nanoseconds since 1970, so no event needs to know where its chunk will start.
constexpr ChunkHeader kWallClock{.ticks_per_nano = 1};

int64_t NanosOf(Time time) { return time.time_since_epoch().count(); }

Thread CallingThread() {
  std::array<char, 17> name{};
  prctl(PR_GET_NAME, name.data());
  return {.name = RepairUtf8(name.data()), .os_id = syscall(SYS_gettid)};
}

}  // namespace

class OpenWriter {
 public:
  OpenWriter(OutputFile output, const WriterOptions& options)
      : output_(std::move(output)),
        chunk_size_(options.chunk_size),
        has_given_start_(options.start) {
    if (options.start) Cover(NanosOf(*options.start));
  }

  Status Declare(const EventType& type) {
    RETURN_IF_ERROR(state_);
    ASSIGN_OR_RETURN(TypeDeclaration declared, DeclarationOf(type));
    if (std::ranges::count(types_, type.name, &TypeDeclaration::name) != 0)
      return UsageError("{} is declared already", type.name);
    types_.push_back(std::move(declared));
    Status adopted = AdoptTypes();
    if (!adopted.ok()) types_.pop_back();
    return adopted;
  }

  Status Add(std::string_view name, const Values& values) {
    RETURN_IF_ERROR(state_);
    ASSIGN_OR_RETURN(const Type* type, EventTypeNamed(name));
    Content::Members members;
    for (const auto& [field, value] : values)
      RETURN_IF_ERROR(AddMember(*type, field, value, members));
    const int64_t duration = Given(members, "duration", 0);
    if (duration < 0) return UsageError("{}.duration: it cannot be negative", name);
    const int64_t start = Given(members, "startTime", absl::GetCurrentTimeNanos() - duration);
    // Many readers take a chunk from before 1970 for damage.
    if (start < 0 || duration > INT64_MAX - start)
      return UsageError("{}: an event must lie between 1970 and 2262", name);
    if (Find(members, "eventThread") == nullptr)
      RETURN_IF_ERROR(AddMember(*type, "eventThread", CallingThread(), members));
    for (const StoredField& field : type->fields) {
      if (Find(members, field.name) == nullptr) members.emplace_back(field.name, Content());
    }
    RETURN_IF_ERROR(chunk_->AddEvent(*type, {std::move(members)}));
    if (!has_given_start_) Cover(start);
    Cover(start + duration);
    return chunk_->size() < chunk_size_ ? OkStatus() : Rotate();
  }

  Status Close(std::optional<Time> end) {
    RETURN_IF_ERROR(state_);
    if (end && *end < Time()) return UsageError("the end cannot be before 1970");
    if (metadata_ == nullptr) RETURN_IF_ERROR(AdoptTypes());
    if (end && span_ && NanosOf(*end) > span_->latest) Cover(NanosOf(*end));
    if (!span_) Cover(end ? NanosOf(*end) : absl::GetCurrentTimeNanos());
    if (!chunk_->empty() || span_->earliest < span_->latest || written_id_ != metadata_id_)
      RETURN_IF_ERROR(Rotate());
    state_ = UsageError("the writer is closed");
    return output_.Commit();
  }

 private:
  static const Content* Find(const Content::Members& members, std::string_view name) {
    const auto found = std::ranges::find(members, name, &Content::Member::name);
    return found != members.end() ? &found->content : nullptr;
  }

  // Adds it if it is not.
  static int64_t Given(Content::Members& members, std::string_view name, int64_t otherwise) {
    if (const Content* given = Find(members, name)) return std::get<int64_t>(given->value);
    members.emplace_back(name, Content{otherwise});
    return otherwise;
  }

  StatusOr<const Type*> EventTypeNamed(std::string_view name) const {
    const Type* type = metadata_ != nullptr ? metadata_->FindType(name) : nullptr;
    if (type != nullptr && type->is_event) return type;
    std::vector<std::string_view> names;
    for (const TypeDeclaration& declared : types_) {
      if (declared.super_type == "jdk.jfr.Event") names.push_back(declared.name);
    }
    return UsageError("the event type '{}' is not declared{}", name, DidYouMean(name, names));
  }

  Status AddMember(const Type& type, std::string_view name, const Value& value,
                   Content::Members& members) {
    ASSIGN_OR_RETURN(const StoredField* field, FieldNamed(type, name));
    if (Find(members, name) != nullptr) return UsageError("{}.{} is given twice", type.name, name);
    ASSIGN_OR_RETURN(Content content, maker_->Make(type, *field, value));
    members.emplace_back(field->name, std::move(content));
    return OkStatus();
  }

  // Readers choose chunks by their span, so it must hold the end of each event.
  void Cover(int64_t time) {
    span_ = span_ ? TimeRange{std::min(span_->earliest, time), std::max(span_->latest, time)}
                  : TimeRange{time, time};
  }

  Status AdoptTypes() {
    ASSIGN_OR_RETURN(std::string bytes,
                     EncodeMetadata(types_, absl::LocalTimeZone().At(absl::Now()).offset));
    StatusOr<std::shared_ptr<const Metadata>> metadata = Metadata::Parse(AsBytes(bytes));
    if (!metadata.ok())
      return UsageError("the type cannot be added to the recording: {}",
                        metadata.status().message());
    if (chunk_ && !chunk_->empty()) RETURN_IF_ERROR(Rotate());
    metadata_bytes_ = std::move(bytes);
    metadata_ = *std::move(metadata);
    // Unlike a count, it also differs between files that somebody joins.
    metadata_id_ = std::hash<std::string>()(metadata_bytes_) >> 1;
    StartChunk();
    return OkStatus();
  }

  void StartChunk() { maker_.emplace(chunk_.emplace(*metadata_).encoder(), kWallClock); }

  // After a failure here the file has part of a chunk, so all later calls fail too.
  Status Rotate() {
    state_ = chunk_->WriteTo(output_, {.start = span_->earliest,
                                       .end = span_->latest,
                                       .start_ticks = span_->earliest,
                                       .metadata_id = metadata_id_,
                                       .metadata = metadata_bytes_});
    written_id_ = metadata_id_;
    span_->earliest = span_->latest;
    StartChunk();
    return state_;
  }

  OutputFile output_;
  const size_t chunk_size_;
  const bool has_given_start_;
  Status state_;
  std::vector<TypeDeclaration> types_ = CommonTypes();
  std::string metadata_bytes_;
  std::shared_ptr<const Metadata> metadata_;
  uint64_t metadata_id_ = 0;
  std::optional<uint64_t> written_id_;
  // Of the open chunk. It starts where the last one ended, unless an event is earlier.
  std::optional<TimeRange> span_;
  std::optional<ChunkWriter> chunk_;
  std::optional<ContentMaker> maker_;
};

}  // namespace internal

Result<Writer> Writer::Create(const std::string& path, const WriterOptions& options) {
  if (options.chunk_size > internal::kLargestChunk)
    return Error{Error::Kind::kUsage, "chunk_size is over 1 GB, which is the limit"};
  if (options.start && *options.start < Time())
    return Error{Error::Kind::kUsage, "start cannot be before 1970"};
  StatusOr<OutputFile> output = OutputFile::Create(path, 0, FileAccess::kByUmask);
  if (!output.ok()) return internal::ErrorOf(output.status());
  return Writer(std::make_unique<internal::OpenWriter>(*std::move(output), options));
}

Writer::Writer(std::unique_ptr<internal::OpenWriter> state) : state_(std::move(state)) {}
Writer::Writer(Writer&&) noexcept = default;
Writer& Writer::operator=(Writer&&) noexcept = default;
Writer::~Writer() = default;

Result<> Writer::Declare(const EventType& type) {
  return internal::ResultOf(state_->Declare(type));
}

Result<> Writer::Add(std::string_view type, const Values& values) {
  return internal::ResultOf(state_->Add(type, values));
}

Result<> Writer::Close(std::optional<Time> end) { return internal::ResultOf(state_->Close(end)); }

}  // namespace jfrview::jfr
