#include "tool/print/event_printer.h"

#include <algorithm>

#include <absl/strings/str_cat.h>

#include "base/lists.h"
#include "base/text.h"
#include "query/secrets/secrets.h"
#include "tool/print/java_text.h"

namespace jfrview {
namespace {

// A constant can be referred to many times over, so a small event can spell out a huge tree.
constexpr size_t kMaxEventText = 32 << 20;
// The path from a leak to its root has up to 200 links, of two structures each.
constexpr size_t kMaxStructureDepth = 1000;
// Nearly all output is copied from what was remembered. A frame is up to 3 kB of XML.
constexpr uint64_t kPrintedPerUnit = 16;
constexpr uint64_t kUnitsPerFrame = 250;
constexpr uint64_t kDeepestStack = 2048;
constexpr size_t kAnyDepth = SIZE_MAX;
constexpr size_t kMaxRememberedText = 24 << 20;

}  // namespace

std::unique_ptr<EventPrinter> EventPrinter::For(const Setup& setup) {
  if (setup.style.syntax == PrintSyntax::kText) return MakeTextPrinter(setup);
  return setup.style.syntax == PrintSyntax::kXml ? MakeXmlPrinter(setup) : MakeJsonPrinter(setup);
}

bool EventPrinter::Print(const Type& type, ByteReader payload, std::string_view context,
                         std::string& out) {
  return WithEvent(type, payload, out,
                   [&](const Datum& event) { PrintEvent(event, context, out); });
}

std::string EventPrinter::Context(const Type& type, ByteReader payload) {
  std::string out;
  WithEvent(type, payload, out, [&](const Datum& event) { PrintContext(event, out); });
  return out;
}

bool EventPrinter::WithEvent(const Type& type, ByteReader payload, std::string& out,
                             absl::FunctionRef<void(const Datum&)> print) {
  ByteReader whole = payload;
  Skip(type.layout, whole);
  if (!whole.ok()) {
    ++chunk_.damage().short_events;
    return false;
  }
  if (too_large_) {
    ++chunk_.damage().oversized_events;
    return false;
  }
  const Field as_field{.type = &type};
  const Datum event(chunk_, as_field, payload);
  const auto [facts, is_new] = event_types_.try_emplace(&type);
  if (is_new) facts->second = FactsOf(type);
  const auto& [value, name, secret_fields, has_trace] = facts->second;
  secret_fields_ = secret_fields;
  if (name != nullptr && IsSecretSetting(event.Member(*name).String().value_or(""),
                                         event.Member(*value).String().value_or("")))
    secret_fields_.push_back(value);
  event_start_ = out.size();
  // The frames that were asked for are no expansion.
  if (has_trace) chunk_.Allow(kUnitsPerFrame * (2 + std::min(style_.stack_depth, kDeepestStack)));
  print(event);
  too_large_ |= !chunk_.Spend((out.size() - event_start_) / kPrintedPerUnit);
  if (!too_large_) return true;
  out.resize(event_start_);
  ++chunk_.damage().oversized_events;
  return false;
}

EventPrinter::EventFacts EventPrinter::FactsOf(const Type& type) const {
  EventFacts facts{.has_trace = type.FindField("stackTrace") != nullptr};
  if (!style_.mask_secrets) return facts;
  for (const Field& field : type.fields) {
    if (IsSecretField(type, field)) facts.secret_fields.push_back(&field);
    if (const Field* name = NamingField(type, field)) {
      facts.value = &field;
      facts.name = name;
    }
  }
  return facts;
}

bool EventPrinter::IsTooLarge(const std::string& out) {
  return too_large_ |= out.size() - event_start_ > kMaxEventText || chunk_.is_overspent();
}

bool EventPrinter::PrintStructure(const Datum& datum, size_t depth, std::string& out,
                                  absl::FunctionRef<void()> print) {
  too_large_ |= depth > kMaxStructureDepth;
  if (IsTooLarge(out)) return false;
  if (!datum.is_constant()) {
    print();
    return true;
  }
  const std::pair place(datum.address(), depth);
  if (const auto known = printed_.find(place); known != printed_.end()) {
    out += known->second;
    return true;
  }
  if (IsIn(open_, datum.address())) return false;
  const size_t start = out.size();
  open_.push_back(datum.address());
  print();
  open_.pop_back();
  // Most stack traces occur once, and a few all the time.
  const uint8_t*& recent = recent_traces_[datum.key() % recent_traces_.size()];
  if (!datum.type().name.ends_with("StackTrace") ||
      std::exchange(recent, datum.address()) == datum.address())
    Remember(place, std::string_view(out).substr(start));
  return true;
}

void EventPrinter::PrintScalarOnce(const Datum& datum, const Field& field, std::string& out,
                                   absl::FunctionRef<void(const Scalar&)> print) {
  // A number is shown by its field, but a string is the same wherever it stands.
  const bool is_text = !datum.is_null() && datum.type().encoding == Encoding::kString &&
                       !IsIn(secret_fields_, &field);
  std::pair<const uint8_t*, size_t> place(datum.address(), kAnyDepth);
  bool repeats = is_text && datum.is_constant();
  if (is_text && !repeats && datum.ReadStringKey(place.second)) {
    place.first = nullptr;
    repeats = true;
  }
  if (const auto known = repeats ? printed_.find(place) : printed_.end(); known != printed_.end()) {
    out += known->second;
    return;
  }
  const size_t start = out.size();
  print(Read(datum, field));
  if (repeats) Remember(place, std::string_view(out).substr(start));
}

void EventPrinter::Remember(std::pair<const uint8_t*, size_t> place, std::string_view text) {
  printed_size_ += text.size();
  if (printed_size_ > kMaxRememberedText) {
    printed_.clear();
    printed_size_ = 0;
  }
  printed_.emplace(place, text);
}

size_t EventPrinter::ShownItems(const Datum& array) const {
  const uint64_t items = array.elements().left();
  return array.type().name.ends_with(".types.StackFrame") ? std::min(items, style_.stack_depth)
                                                          : items;
}

std::optional<std::string> EventPrinter::ReadString(const Datum& datum) const {
  std::optional<std::string> text = datum.String();
  if (text && style_.mask_secrets) MaskSecrets(*text);
  return text;
}

EventPrinter::Scalar EventPrinter::Read(const Datum& datum, const Field& field) const {
  using Form = Scalar::Form;
  switch (datum.is_null() ? Encoding::kStruct : datum.type().encoding) {
    case Encoding::kStruct:
      return {};
    case Encoding::kBoolean:
      return {Form::kBoolean, datum.Integer()};
    case Encoding::kFloat:
      return {.form = Form::kFloat, .real = datum.Real()};
    case Encoding::kDouble:
      return {.form = Form::kDouble, .real = datum.Real()};
    case Encoding::kChar: {
      Utf8Builder builder;
      builder.Add(static_cast<char32_t>(datum.Integer()));
      return {.form = Form::kText, .text = std::move(builder).Finish()};
    }
    case Encoding::kString: {
      std::optional<std::string> text = ReadString(datum);
      if (!text) return {};
      if (IsIn(secret_fields_, &field) && !text->empty()) text = kMask;
      return {.form = Form::kText, .text = *std::move(text)};
    }
    default:
      break;
  }
  const int64_t stored =
      field.is_unsigned ? static_cast<int64_t>(datum.Unsigned()) : datum.Integer();
  const absl::int128 nanos = absl::int128(stored) * NanosPerUnit(field.measure);
  if (field.measure == Measure::kTimestampTicks)
    return {Form::kTime, stored, 0,
            clock_ ? clock_->TicksToTime(stored) : chunk_.location().TimeOf(stored)};
  if (field.measure == Measure::kTimestampMillis) return {Form::kTime, stored, 0, nanos};
  if (field.measure == Measure::kTimespanTicks)
    return {Form::kDuration, stored, 0,
            clock_ ? clock_->TicksToNanos(stored) : chunk_.location().NanosOf(stored)};
  if (NanosPerUnit(field.measure) != 0) return {Form::kDuration, stored, 0, nanos};
  return {field.is_unsigned ? Form::kUnsigned : Form::kSigned, stored};
}

void EventPrinter::Scalar::Append(int zone_offset, std::string& out) const {
  constexpr int64_t kSecond = 1'000'000'000;
  switch (form) {
    case Form::kNull:
      out += "null";
      break;
    case Form::kBoolean:
      out += stored != 0 ? "true" : "false";
      break;
    case Form::kSigned:
      absl::StrAppend(&out, stored);
      break;
    case Form::kUnsigned:
      absl::StrAppend(&out, static_cast<uint64_t>(stored));
      break;
    case Form::kFloat:
      out += JavaNumber(static_cast<float>(real));
      break;
    case Form::kDouble:
      out += JavaNumber(real);
      break;
    case Form::kText:
      out += text;
      break;
    case Form::kDuration:
      // The two marks stand for the ends of Java's range.
      AppendIsoDuration(is_lowest() || is_highest()
                            ? absl::int128(stored) * kSecond + (is_highest() ? kSecond - 1 : 0)
                            : nanos,
                        out);
      break;
    case Form::kTime:
      if (is_lowest()) {
        out += "-999999999-01-01T00:00+18:00";
      } else {
        AppendIsoTime(nanos, zone_offset, out);
      }
  }
}

}  // namespace jfrview
