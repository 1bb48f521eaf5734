// Events as `jfr print --json` has them, or the same with each on one line.
#include <cmath>

#include <absl/strings/str_cat.h>

#include "base/text.h"
#include "tool/print/event_printer.h"

namespace jfrview {
namespace {

bool NeedsJsonEscape(uint8_t c) { return c < ' ' || c > 0x7F || c == '"' || c == '\\' || c == '/'; }

// All in ASCII, as the JDK writes it.
void AppendJsonText(std::string_view text, std::string& out) {
  constexpr std::string_view kSpecial = "\b\t\n\f\r\"\\/";
  constexpr std::string_view kLetters = "btnfr\"\\/";
  out += '"';
  while (!text.empty()) {
    const size_t plain =
        std::find_if(text.begin(), text.end(), [](char c) { return NeedsJsonEscape(c); }) -
        text.begin();
    out += text.substr(0, plain);
    text.remove_prefix(plain);
    if (text.empty()) break;
    const size_t special = kSpecial.find(text.front());
    const uint32_t code = TakeCharacter(text);
    if (special != std::string_view::npos) {
      out += {'\\', kLetters[special]};
    } else if (code < 0x10000) {
      out += fmt::format("\\u{:04x}", code);
    } else {
      out += fmt::format("\\u{:04x}\\u{:04x}", 0xD7C0 + (code >> 10), 0xDC00 + (code & 0x3FF));
    }
  }
  out += '"';
}

bool IsPlainNumber(const Datum& datum, const Field& field) {
  return !datum.is_null() && datum.type().encoding == Encoding::kInt &&
         field.measure == Measure::kNone && !field.is_unsigned;
}

class JsonPrinter final : public EventPrinter {
 public:
  explicit JsonPrinter(const Setup& setup)
      : EventPrinter(setup), one_line_(style_.syntax == PrintSyntax::kJsonLines) {}

 private:
  // An event stands within "recording" and "events".
  static constexpr size_t kEventDepth = 2;

  void PrintEvent(const Datum& event, std::string_view /*context*/, std::string& out) override {
    std::string& opening = event_openings_[&event.type()];
    if (opening.empty()) {
      opening = "{" + StartOfMember("type", kEventDepth + 1);
      AppendJsonText(event.type().name, opening);
      opening += ", " + StartOfMember("values", kEventDepth + 1);
    }
    out += opening;
    PrintObject(event, kEventDepth + 1, out);
    out += event_closing_;
  }

  std::string StartOfLine(size_t depth) const {
    std::string text = one_line_ ? "" : "\n";
    if (!one_line_) Indent(depth, text);
    return text;
  }

  std::string StartOfMember(std::string_view name, size_t depth) const {
    std::string text = StartOfLine(depth);
    AppendJsonText(name, text);
    return text + ": ";
  }

  // Valid as long as the printer.
  const std::string* PiecesOf(const Type& type, size_t depth) {
    std::vector<std::string>& pieces = pieces_[{&type, depth}];
    if (!pieces.empty()) return pieces.data();
    for (const Field& field : type.fields)
      pieces.push_back((pieces.empty() ? "{" : ", ") + StartOfMember(field.name, depth + 1));
    pieces.push_back((pieces.empty() ? "{" : "") + StartOfLine(depth) + "}");
    return pieces.data();
  }

  void PrintObject(const Datum& object, size_t depth, std::string& out) {
    const std::string* piece = PiecesOf(object.type(), depth);
    object.ForEachMember([&](const Field& field, const Datum& member) {
      out += *piece++;
      PrintValue(member, field, depth + 1, out);
    });
    out += *piece;
  }

  void PrintValue(const Datum& datum, const Field& field, size_t depth, std::string& out) {
    if (datum.is_array()) {
      out += '[';
      Datum::Elements elements = datum.elements();
      for (size_t i = 0, shown = ShownItems(datum); i < shown && !IsTooLarge(out); ++i) {
        if (i != 0) out += ", ";
        PrintValue(elements.Next(), field, depth, out);
      }
      out += ']';
    } else if (IsPlainNumber(datum, field)) {
      out += absl::AlphaNum(datum.Integer()).Piece();
    } else if (!datum.is_structure()) {
      PrintScalarOnce(datum, field, out, [&](const Scalar& scalar) { PrintScalar(scalar, out); });
    } else if (!PrintStructure(datum, depth, out, [&] { PrintObject(datum, depth, out); })) {
      out += "null";
    }
  }

  void PrintScalar(const Scalar& scalar, std::string& out) const {
    const bool quoted =
        scalar.form == Scalar::Form::kDuration || scalar.form == Scalar::Form::kTime;
    if (scalar.form == Scalar::Form::kText) {
      AppendJsonText(scalar.text, out);
    } else if (!std::isfinite(scalar.real)) {
      out += "null";
    } else {
      if (quoted) out += '"';
      scalar.Append(zone_offset(), out);
      if (quoted) out += '"';
    }
  }

  const bool one_line_;
  const std::string event_closing_ = StartOfLine(kEventDepth) + (one_line_ ? "}\n" : "}");
  absl::flat_hash_map<const Type*, std::string> event_openings_;
  // By type and depth, the text around an object's values: a piece before each, and one at the end.
  absl::flat_hash_map<std::pair<const Type*, size_t>, std::vector<std::string>> pieces_;
};

}  // namespace

std::unique_ptr<EventPrinter> MakeJsonPrinter(const EventPrinter::Setup& setup) {
  return std::make_unique<JsonPrinter>(setup);
}

}  // namespace jfrview
