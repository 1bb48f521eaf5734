// Events as `jfr print --xml` has them.
#include <absl/strings/str_cat.h>

#include "base/text.h"
#include "tool/print/event_printer.h"

namespace jfrview {
namespace {

// The JDK writes control characters as they are, and a character past U+FFFF as two references.
// No XML parser takes either.
void AppendXmlText(std::string_view text, std::string& out) {
  constexpr std::string_view kSpecial = "\"&'<>";
  constexpr std::string_view kEntities[] = {"&quot;", "&amp;", "&apos;", "&lt;", "&gt;"};
  while (!text.empty()) {
    const size_t special = kSpecial.find(text.front());
    const uint32_t code = TakeCharacter(text);
    if (special != std::string_view::npos) {
      out += kEntities[special];
    } else if ((code < ' ' && code != '\t' && code != '\n' && code != '\r') || code == 0xFFFE ||
               code == 0xFFFF) {
      out += fmt::format("\\u{:04X}", code);
    } else if (code > 0x7F || code == '\r') {
      absl::StrAppend(&out, "&#", code, ";");
    } else {
      out += static_cast<char>(code);
    }
  }
}

class XmlPrinter final : public EventPrinter {
 public:
  explicit XmlPrinter(const Setup& setup) : EventPrinter(setup) {}

 private:
  // An event stands within <recording> and <events>.
  static constexpr size_t kEventDepth = 2;
  static constexpr size_t kNoIndex = SIZE_MAX;

  void PrintEvent(const Datum& event, std::string_view /*context*/, std::string& out) override {
    Indent(kEventDepth, out);
    out += "<event type=\"";
    AppendXmlText(event.type().name, out);
    out += '"';
    PrintMembers(event, kEventDepth, out);
    out += "</event>\n\n";
  }

  // From the end of the opening tag to the start of the closing one.
  void PrintMembers(const Datum& object, size_t depth, std::string& out) {
    out += ">\n";
    object.ForEachMember([&](const Field& field, const Datum& member) {
      PrintElement(member, field, kNoIndex, depth + 1, out);
    });
    Indent(depth, out);
  }

  void PrintElement(const Datum& datum, const Field& field, size_t index, size_t depth,
                    std::string& out) {
    std::string_view tag = field.ValueType().encoding == Encoding::kStruct ? "struct" : "value";
    if (datum.is_array()) tag = "array";
    Indent(depth, out);
    if (index == kNoIndex) {
      absl::StrAppend(&out, "<", tag, " name=\"");
      AppendXmlText(field.name, out);
      out += '"';
    } else {
      absl::StrAppend(&out, "<", tag, " index=\"", index, "\"");
    }
    if (PrintContent(datum, field, depth, out)) {
      absl::StrAppend(&out, "</", tag, ">\n");
    } else {
      out += " xsi:nil=\"true\"/>\n";
    }
  }

  // False, with nothing appended, for a null.
  bool PrintContent(const Datum& datum, const Field& field, size_t depth, std::string& out) {
    if (datum.is_structure())
      return PrintStructure(datum, depth, out, [&] { PrintMembers(datum, depth, out); });
    if (datum.is_array()) {
      Datum::Elements elements = datum.elements();
      absl::StrAppend(&out, " size=\"", elements.left(), "\">\n");
      for (size_t i = 0, shown = ShownItems(datum); i < shown && !IsTooLarge(out); ++i)
        PrintElement(elements.Next(), field, i, depth + 1, out);
      Indent(depth, out);
      return true;
    }
    const size_t start = out.size();
    PrintScalarOnce(datum, field, out, [&](const Scalar& scalar) {
      if (scalar.form == Scalar::Form::kNull) return;
      out += '>';
      if (scalar.form == Scalar::Form::kText) return AppendXmlText(scalar.text, out);
      scalar.Append(zone_offset(), out);
    });
    return out.size() > start;
  }
};

}  // namespace

std::unique_ptr<EventPrinter> MakeXmlPrinter(const EventPrinter::Setup& setup) {
  return std::make_unique<XmlPrinter>(setup);
}

}  // namespace jfrview
