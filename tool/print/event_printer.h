// One event as JDK 25's `jfr print` shows it.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <absl/container/flat_hash_map.h>
#include <absl/functional/function_ref.h>
#include <absl/numeric/int128.h>

#include "parser/format/chunk.h"
#include "parser/format/datum.h"

namespace jfrview {

// Takes the output, piece by piece.
using TextSink = absl::FunctionRef<Status(std::string_view text)>;

enum class PrintSyntax : uint8_t { kText, kJson, kJsonLines, kXml };

struct PrintStyle {
  PrintSyntax syntax = PrintSyntax::kText;
  // Text only: no rounding.
  bool exact = false;
  size_t stack_depth = 5;
  bool mask_secrets = true;
};

// What the syntaxes share. It borrows its chunk, and belongs to one thread.
class EventPrinter {
 public:
  struct Setup {
    Chunk& chunk;
    PrintStyle style;
    // Turns ticks into times. It may be the header of an earlier chunk.
    // Gives times as the JDK does. Without it, they are the chunk's corrected ones.
    std::optional<ChunkHeader> clock;
  };

  static std::unique_ptr<EventPrinter> For(const Setup& setup);

  virtual ~EventPrinter() = default;

  // Appends the event, with no separator. False, with nothing appended and the damage noted in the
  // chunk, if it cannot be shown. `context` is from Context.
  bool Print(const Type& type, ByteReader payload, std::string_view context, std::string& out);

  // The lines that an event adds to those that its thread commits while it lasts.
  std::string Context(const Type& type, ByteReader payload);

 protected:
  // A value that is neither an array nor a structure.
  struct Scalar {
    enum class Form : uint8_t {
      kNull,
      kBoolean,
      kSigned,
      kUnsigned,
      kFloat,
      kDouble,
      kText,
      kDuration,
      kTime
    };

    // JFR's marks for a duration or time that is not there, and for a duration without end.
    bool is_lowest() const { return stored == INT64_MIN; }
    bool is_highest() const { return stored == INT64_MAX; }

    // As Java spells it.
    void Append(int zone_offset, std::string& out) const;

    Form form = Form::kNull;
    int64_t stored = 0;
    double real = 0;
    absl::int128 nanos = 0;
    std::string text;
  };

  explicit EventPrinter(const Setup& setup)
      : style_(setup.style), chunk_(setup.chunk), clock_(setup.clock) {}

  virtual void PrintEvent(const Datum& event, std::string_view context, std::string& out) = 0;
  virtual void PrintContext(const Datum& /*event*/, std::string& /*out*/) {}

  // Has `print` append a value, or appends what it gave for the same pooled string before.
  void PrintScalarOnce(const Datum& datum, const Field& field, std::string& out,
                       absl::FunctionRef<void(const Scalar&)> print);

  std::optional<std::string> ReadString(const Datum& datum) const;

  // Has `print` append a structure that stands `depth` deep, or appends what it gave before. False
  // if the structure contains itself, or the event has passed a limit.
  bool PrintStructure(const Datum& datum, size_t depth, std::string& out,
                      absl::FunctionRef<void()> print);

  // Whether the event has passed a limit, and so will be dropped.
  bool IsTooLarge(const std::string& out);

  // How many items of an array are shown.
  size_t ShownItems(const Datum& array) const;

  bool Spend(uint64_t units) { return chunk_.Spend(units); }

  int zone_offset() const { return chunk_.metadata().zone_offset(); }

  static void Indent(size_t depth, std::string& out) { out.append(2 * depth, ' '); }

  const PrintStyle style_;

 private:
  struct EventFacts {
    // The value of a property or variable, and the field with its name, which may call it a secret.
    const Field* value = nullptr;
    const Field* name = nullptr;
    std::vector<const Field*> secret_fields = {};
    bool has_trace = false;
  };

  EventFacts FactsOf(const Type& type) const;
  Scalar Read(const Datum& datum, const Field& field) const;
  void Remember(std::pair<const uint8_t*, size_t> place, std::string_view text);
  bool WithEvent(const Type& type, ByteReader payload, std::string& out,
                 absl::FunctionRef<void(const Datum&)> print);

  Chunk& chunk_;
  const std::optional<ChunkHeader> clock_;
  // By the place of a constant and its depth, or by null and the key of a string.
  absl::flat_hash_map<std::pair<const uint8_t*, size_t>, std::string> printed_;
  absl::flat_hash_map<const Type*, EventFacts> event_types_;
  std::array<const uint8_t*, 61> recent_traces_{};
  size_t printed_size_ = 0;
  // The constants that are being printed, outermost first.
  std::vector<const uint8_t*> open_;
  // Those of the current event that are masked whole.
  std::vector<const Field*> secret_fields_;
  size_t event_start_ = 0;
  bool too_large_ = false;
};

std::unique_ptr<EventPrinter> MakeTextPrinter(const EventPrinter::Setup& setup);
std::unique_ptr<EventPrinter> MakeJsonPrinter(const EventPrinter::Setup& setup);
std::unique_ptr<EventPrinter> MakeXmlPrinter(const EventPrinter::Setup& setup);

}  // namespace jfrview
