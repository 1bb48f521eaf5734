// Events as plain `jfr print` has them.
#include <cmath>

#include <absl/strings/str_cat.h>

#include "base/saturating.h"
#include "base/text.h"
#include "query/decode/decoder.h"
#include "query/decode/schema.h"
#include "query/values/java_names.h"
#include "query/values/value_format.h"
#include "tool/print/event_printer.h"
#include "tool/print/java_text.h"

namespace jfrview {
namespace {

std::string ClassNameOf(const Datum& type) {
  const std::optional<std::string> name = type.Member("name").String();
  return name ? Printable(JavaClassName(*name)) : "N/A";
}

std::string ExactAmount(int64_t amount, Measure measure) {
  const bool in_bytes = measure == Measure::kBytes || measure == Measure::kBytesPerSecond;
  const bool is_rate = measure == Measure::kBytesPerSecond || measure == Measure::kBitsPerSecond;
  return absl::StrCat(amount, in_bytes ? " byte" : " bit", amount > 1 ? "s" : "",
                      is_rate ? "/s" : "");
}

class TextPrinter final : public EventPrinter {
 public:
  explicit TextPrinter(const Setup& setup) : EventPrinter(setup) {}

 private:
  using Form = Scalar::Form;

  void PrintEvent(const Datum& event, std::string_view context, std::string& out) override {
    event_ = event;
    absl::StrAppend(&out, Printable(event.type().name), " {\n", context);
    std::pair<const Field*, Datum> last[2];
    event.ForEachMember([&](const Field& field, const Datum& member) {
      if (field.name == "eventThread" || field.name == "stackTrace") {
        last[field.name == "stackTrace" ? 1 : 0] = {&field, member};
      } else if (field.name != "duration" || field.type->encoding != Encoding::kLong ||
                 field.array || member.Integer() != 0) {
        PrintMember(field.name, member, field, 1, out);
      }
    });
    for (const auto& [field, member] : last) {
      if (!member.is_null()) PrintMember(field->name, member, *field, 1, out);
    }
    out += "}\n\n";
  }

  void PrintContext(const Datum& event, std::string& out) override {
    event_ = event;
    event.ForEachMember([&](const Field& field, const Datum& member) {
      if (field.contextual)
        PrintMember(absl::StrCat("Context: ", ShortName(event.type()), ".", field.name), member,
                    field, 1, out);
    });
  }

  void PrintMember(std::string_view name, const Datum& datum, const Field& field, size_t depth,
                   std::string& out) {
    Indent(depth, out);
    absl::StrAppend(&out, Printable(name), " = ");
    PrintValue(datum, field, depth, out);
    out += '\n';
  }

  void PrintValue(const Datum& datum, const Field& field, size_t depth, std::string& out) {
    if (datum.is_array()) {
      out += "[\n";
      for (Datum::Elements elements = datum.elements(); elements.left() > 0 && !IsTooLarge(out);) {
        Indent(depth + 1, out);
        PrintValue(elements.Next(), field, depth + 1, out);
        out += elements.left() > 0 ? ", \n" : "\n";
      }
      Indent(depth, out);
      out += ']';
    } else if (!datum.is_structure()) {
      PrintScalarOnce(datum, field, out,
                      [&](const Scalar& scalar) { PrintScalar(scalar, field, out); });
    } else if (datum.type().name == "jdk.types.OldObject") {
      PrintPathToRoot(datum, depth, out);
    } else if (!PrintStructure(datum, depth, out, [&] { PrintObject(datum, depth, out); })) {
      out += "N/A";
    }
  }

  void PrintObject(const Datum& object, size_t depth, std::string& out) {
    switch (KindOfStruct(object.type().name).value_or(Kind::kNull)) {
      case Kind::kThread:
        return PrintThread(object, out);
      case Kind::kClass:
        return PrintClass(object, out);
      case Kind::kClassLoader: {
        const Datum type = object.Member("type");
        out += type.is_null() ? "null"
                              : fmt::format("{} (id = {})", ClassNameOf(type),
                                            static_cast<int64_t>(object.key()));
        return;
      }
      case Kind::kMethod:
        return object.type().name.ends_with("Frame") ? PrintFrame(object, out)
                                                     : PrintMethod(object, out);
      case Kind::kStackTrace:
        return PrintStackTrace(object, depth, out);
      default:
        out += "{\n";
        object.ForEachMember([&](const Field& field, const Datum& member) {
          PrintMember(field.name, member, field, depth + 1, out);
        });
        Indent(depth, out);
        out += '}';
    }
  }

  void PrintThread(const Datum& thread, std::string& out) const {
    const int64_t java_id = thread.Member("javaThreadId").Integer();
    const std::string name =
        Printable(ReadString(thread.Member(java_id > 0 ? "javaName" : "osName")).value_or("null"));
    if (java_id > 0) {
      out += fmt::format("\"{}\" (javaThreadId = {}{})", name, java_id,
                         thread.Member("virtual").Integer() != 0 ? ", virtual" : "");
    } else {
      out += fmt::format("\"{}\" (osThreadId = {})", name, thread.Member("osThreadId").Integer());
    }
  }

  void PrintClass(const Datum& type, std::string& out) const {
    const Datum loader = type.Member("classLoader");
    const std::optional<std::string> name = ReadString(loader.Member("name"));
    const Datum loader_type = loader.Member("type");
    const std::string fallback = loader_type.is_null() ? "null" : ClassNameOf(loader_type);
    out +=
        fmt::format("{} (classLoader = {})", ClassNameOf(type), name ? Printable(*name) : fallback);
  }

  static void PrintMethod(const Datum& method, std::string& out) {
    std::string text = absl::StrCat(ClassNameOf(method.Member("type")), ".",
                                    method.Member("name").String().value_or("null"), "(");
    AppendParameters(method.Member("descriptor").String().value_or(""), text);
    out += Printable(text + ")");
  }

  void PrintFrame(const Datum& frame, std::string& out) {
    const Datum method = frame.Member("method");
    if (!method.is_structure() ||
        !PrintStructure(method, 0, out, [&] { PrintMethod(method, out); }))
      out += "N/A";
    const Datum line = frame.Member("lineNumber");
    if (!line.is_null() && line.Integer() >= 0) absl::StrAppend(&out, " line: ", line.Integer());
  }

  void PrintStackTrace(const Datum& trace, size_t depth, std::string& out) {
    out += "[\n";
    size_t seen = 0;
    size_t shown = 0;
    for (Datum::Elements frames = trace.Member("frames").elements();
         frames.left() > 0 && shown < style_.stack_depth; ++seen) {
      const Datum frame = frames.Next();
      // Looking at a frame costs far more than passing it.
      constexpr uint64_t kUnitsPerHiddenFrame = 50;
      if (frame.Member("method").Member("hidden").Integer() != 0 && Spend(kUnitsPerHiddenFrame))
        continue;
      Indent(depth + 1, out);
      PrintFrame(frame, out);
      out += '\n';
      ++shown;
    }
    // The JDK's rule, which scripts may rely on, although a hidden frame makes it miss a cut.
    if (trace.Member("truncated").Integer() != 0 || seen == style_.stack_depth) {
      Indent(depth + 1, out);
      out += "...\n";
    }
    Indent(depth, out);
    out += ']';
  }

  void PrintPathToRoot(Datum object, size_t depth, std::string& out) {
    // More than a JVM writes, and an end to a cycle.
    constexpr int kMaxLinks = 1000;
    out += " [\n";
    Indent(depth + 1, out);
    PrintOldObject(object, event_.Member("arrayElements").Integer(), out);
    Datum link = object.Member("referrer");
    for (int links = 0; !link.is_null() && links < kMaxLinks && !IsTooLarge(out);
         ++links, link = object.Member("referrer")) {
      if (link.Member("skip").Integer() > 0) {
        Indent(depth + 1, out);
        out += "...\n";
      }
      Indent(depth + 1, out);
      const Datum array = link.Member("array");
      if (const Datum field = link.Member("field"); !field.is_null()) {
        out += Printable(field.Member("name").String().value_or("null"));
      } else if (!array.is_null()) {
        absl::StrAppend(&out, "[", array.Member("index").Integer(), "]");
      }
      out += " : ";
      object = link.Member("object");
      PrintOldObject(object, array.Member("size").Integer(), out);
    }
    Indent(depth, out);
    out += ']';
  }

  void PrintOldObject(const Datum& object, int64_t length, std::string& out) const {
    if (const Datum type = object.Member("type"); !type.is_null()) {
      std::string name = ClassNameOf(type);
      if (const size_t bracket = name.find("[]"); length > 0 && bracket != std::string::npos)
        name.insert(bracket + 1, std::to_string(length));
      out += name;
      if (const auto description = ReadString(object.Member("description")))
        out += " " + Printable(*description);
    }
    out += '\n';
  }

  static bool IsMissing(const Scalar& scalar, const Field& field) {
    if (scalar.form == Form::kFloat || scalar.form == Form::kDouble)
      return std::isnan(scalar.real) || scalar.real == -HUGE_VAL;
    if (scalar.form == Form::kSigned && field.ValueType().encoding == Encoding::kInt)
      return scalar.stored == INT32_MIN;
    return scalar.form == Form::kNull || (scalar.form != Form::kUnsigned && scalar.is_lowest() &&
                                          (field.has_content_type || scalar.form == Form::kSigned));
  }

  void PrintScalar(const Scalar& scalar, const Field& field, std::string& out) const {
    if (IsMissing(scalar, field)) {
      out += "N/A";
    } else if (scalar.form == Form::kText) {
      const std::string_view quote = field.ValueType().encoding == Encoding::kChar ? "" : "\"";
      absl::StrAppend(&out, quote, PrintableBlock(scalar.text), quote);
    } else if (!field.has_content_type) {
      scalar.Append(zone_offset(), out);
    } else if (scalar.form == Form::kTime) {
      AppendClockAndDate(scalar.nanos, zone_offset(), style_.exact, out);
    } else if (scalar.form == Form::kDuration) {
      out += DurationText(scalar);
    } else if (scalar.form == Form::kBoolean || !PrintMeasure(scalar, field, out)) {
      scalar.Append(0, out);
      if (field.measure == Measure::kHertz) out += " Hz";
    }
  }

  std::string DurationText(const Scalar& scalar) const {
    if (scalar.is_highest()) return "Forever";
    const auto nanos = static_cast<double>(scalar.nanos);
    if (style_.exact) return RoundAsJava(nanos / 1e9, 9) + " s";
    if (std::abs(nanos) < 0x1p62) return FormatDuration(static_cast<int64_t>(scalar.nanos));
    const auto hours = static_cast<int64_t>(std::round(nanos / 3600e9));
    return fmt::format("{} d {} h", hours / 24, std::abs(hours % 24));
  }

  // False if the number has no unit that changes its digits.
  bool PrintMeasure(const Scalar& scalar, const Field& field, std::string& out) const {
    const bool is_real = scalar.form == Form::kFloat || scalar.form == Form::kDouble;
    const int64_t whole = is_real ? SaturatingCast(scalar.real) : scalar.stored;
    const Unit unit = TypeOf(field).value_or(ValueType()).unit;
    if (unit == Unit::kNone || unit == Unit::kHertz) return false;
    if (unit == Unit::kFraction) {
      out += RoundAsJava(100 * (is_real ? scalar.real : static_cast<double>(whole)),
                         style_.exact ? 9 : 2) +
             "%";
    } else if (style_.exact && unit != Unit::kAddress) {
      out += ExactAmount(whole, field.measure);
    } else if (whole == INT64_MIN && unit != Unit::kAddress) {
      out += "N/A";
    } else {
      out += FormatValue(Value::Integer(whole), {Kind::kNumber, unit}, absl::UTCTimeZone());
    }
    return true;
  }

  Datum event_;
};

}  // namespace

std::unique_ptr<EventPrinter> MakeTextPrinter(const EventPrinter::Setup& setup) {
  return std::make_unique<TextPrinter>(setup);
}

}  // namespace jfrview
