// Events as `jfr print --json` has them, or the same with each on one line.
#include <cmath>

#include "base/text.h"
#include "print/event_printer.h"

namespace jfrview {
namespace {

bool NeedsJsonEscape(uint8_t c) { return c < ' ' || c > 0x7F || c == '"' || c == '\\' || c == '/'; }

// All in ASCII, as the JDK writes it.
void AppendJsonText(std::string_view text, std::string& out) {
  constexpr std::string_view kSpecial = "\b\t\n\f\r\"\\/";
  constexpr std::string_view kLetters = "btnfr\"\\/";
  out += '"';
  while (!text.empty()) {
    const size_t plain = std::find_if(text.begin(), text.end(), NeedsJsonEscape) - text.begin();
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

class JsonPrinter final : public EventPrinter {
 public:
  explicit JsonPrinter(const Setup& setup)
      : EventPrinter(setup), one_line_(style_.syntax == PrintSyntax::kJsonLines) {}

 private:
  // An event stands within "recording" and "events".
  static constexpr size_t kEventDepth = 2;

  void PrintEvent(const Datum& event, std::string_view /*context*/, std::string& out) override {
    out += '{';
    StartMember("type", true, kEventDepth + 1, out);
    AppendJsonText(event.type().name, out);
    StartMember("values", false, kEventDepth + 1, out);
    PrintObject(event, kEventDepth + 1, out);
    StartLine(kEventDepth, out);
    out += one_line_ ? "}\n" : "}";
  }

  void StartLine(size_t depth, std::string& out) const {
    if (one_line_) return;
    out += '\n';
    Indent(depth, out);
  }

  void StartMember(std::string_view name, bool first, size_t depth, std::string& out) const {
    if (!first) out += ", ";
    StartLine(depth, out);
    AppendJsonText(name, out);
    out += ": ";
  }

  void PrintObject(const Datum& object, size_t depth, std::string& out) {
    out += '{';
    bool first = true;
    object.ForEachMember([&](const Field& field, const Datum& member) {
      StartMember(field.name, std::exchange(first, false), depth + 1, out);
      PrintValue(member, field, depth + 1, out);
    });
    StartLine(depth, out);
    out += '}';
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
};

}  // namespace

std::unique_ptr<EventPrinter> MakeJsonPrinter(const EventPrinter::Setup& setup) {
  return std::make_unique<JsonPrinter>(setup);
}

}  // namespace jfrview
