#include "tool/pages/pprof.h"

#include <cmath>

#include "base/saturating.h"
#include "tool/encoding/gzip.h"
#include "tool/encoding/leb128.h"

namespace jfrview {
namespace {

// The few parts of the protobuf encoding that a profile needs.
class Message {
 public:
  Message& Varint(uint64_t number) {
    AppendLeb128(number, bytes_);
    return *this;
  }
  Message& Number(uint64_t field, int64_t number) { return Varint(field << 3).Varint(number); }
  Message& Bytes(uint64_t field, std::string_view bytes) {
    Varint(field << 3 | 2).Varint(bytes.size()).bytes_ += bytes;
    return *this;
  }
  Message& Inner(uint64_t field, const Message& inner) { return Bytes(field, inner.bytes_); }

  std::string Take() { return std::move(bytes_); }

 private:
  std::string bytes_;
};

// The numbers of the fields of Profile in profile.proto.
enum ProfileField : uint8_t {
  kSampleType = 1,
  kSample = 2,
  kLocation = 4,
  kFunction = 5,
  kStringTable = 6,
  kTimeNanos = 9,
  kDurationNanos = 10,
  kPeriodType = 11,
  kPeriod = 12,
  kComment = 13,
};

}  // namespace

std::string RenderPprof(const Profile& profile) {
  Message out;
  int64_t strings = 0;
  const auto add_string = [&](std::string_view text) {
    out.Bytes(kStringTable, text);
    return strings++;
  };
  add_string("");
  const std::string_view unit = profile.unit().empty() ? "count" : profile.unit();
  const int64_t type_name = add_string(profile.type == "cpu" ? "samples" : profile.type);
  const Message value_type = Message().Number(1, type_name).Number(2, add_string(unit));
  // Profile stores name a series by its period's type.
  out.Inner(kSampleType, value_type).Inner(kPeriodType, value_type).Number(kPeriod, 1);
  // A name's function and its only location both have its place, from 1, for their id.
  for (int64_t id = 1; id <= std::ssize(profile.names); ++id) {
    out.Inner(kFunction, Message().Number(1, id).Number(2, add_string(profile.names[id - 1])));
    out.Inner(kLocation, Message().Number(1, id).Inner(4, Message().Number(1, id)));
  }
  Message base_label;
  base_label.Number(1, add_string("pprof::base"));
  base_label.Number(2, add_string("true"));
  // Carried from stack to stack, so that rounding does not change the sum.
  double rest = 0;
  for (const Profile::Stack& stack : profile.stacks) {
    Message locations;
    for (auto frame = stack.frames.rbegin(); frame != stack.frames.rend(); ++frame)
      locations.Varint(*frame + 1);
    if (const double after = stack.seen[Profile::kAfter].amount; after != 0)
      out.Inner(kSample, Message().Inner(1, locations).Number(2, SaturatingCast(after)));
    if (stack.seen[Profile::kBefore].amount == 0) continue;
    rest += stack.seen[Profile::kBefore].amount * profile.seconds[Profile::kAfter] /
            profile.seconds[Profile::kBefore];
    const double before = std::round(rest);
    rest -= before;
    out.Inner(
        kSample,
        Message().Inner(1, locations).Number(2, SaturatingCast(-before)).Inner(3, base_label));
  }
  if (profile.span) {
    out.Number(kTimeNanos, profile.span->first);
    out.Number(kDurationNanos, SaturatingSubtract(profile.span->second, profile.span->first));
  }
  for (const Note& note : profile.notes) {
    const int64_t comment = add_string(note.message);
    out.Number(kComment, comment);
  }
  // As the format requires of a file.
  return Gzipped(out.Take());
}

}  // namespace jfrview
