// Copies stored values, and with them just the constants that they need.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/arena.h"
#include "parser/format/chunk.h"
#include "parser/format/key_table.h"
#include "writer/value_encoder.h"

namespace jfrview {

// Changes values on their way from one chunk to another.
class Editor {
 public:
  enum class Treatment : uint8_t {
    kKeep,
    // Only for a field whose ValueType is a string, and whose owner is no wrapper.
    kEditText,
    // It becomes null, or empty if it is an array.
    kBlank,
  };

  virtual Treatment TreatmentOf(const Type& owner, const Field& field) = 0;
  // Null if the text stays. Valid until the next call.
  virtual const std::string* Edit(const Field& field, std::string_view text) = 0;
  virtual void CountChange(const Field& field) = 0;

 protected:
  ~Editor() = default;
};

// One constant can serve many fields, so text is edited where it is used, and not where it is
// stored. The stored text is then copied only if some field keeps it.
class ValueCopier {
 public:
  // Borrows all. `source` may be null, and then `editor` must be too.
  ValueCopier(const Metadata& metadata, Chunk* source, ValueEncoder& encoder, Editor* editor)
      : source_(source),
        encoder_(encoder),
        editor_(editor),
        metadata_(metadata),
        types_(metadata.types().size()) {}

  // The value at `in` must be whole.
  void Copy(const Type& type, ByteReader in, std::string& out);

  // The pools of a checkpoint, for all that was copied. Only once.
  std::string TakePools();

 private:
  struct Step {
    enum class Action : uint8_t { kSkip, kKey, kValue, kEditText, kBlank };
    Action action;
    const Field* field;
  };
  struct PerType {
    // One for each field. Made on first use.
    std::vector<Step> steps;
    KeyTable needed;
    uint64_t entries = 0;
    std::string pool;
  };
  // Bytes that stay are appended only when a change, or the end, is reached.
  struct Splice {
    ByteReader in;
    const uint8_t* appended_to;
    std::string& out;
  };

  const std::vector<Step>& StepsOf(const Type& type);
  void Walk(const Type& type, Splice& splice);
  void WalkItem(const Field& field, Splice& splice);
  void EditItem(const Field& field, Splice& splice);
  void Blank(const Field& field, Splice& splice);
  static void Replace(ByteReader after, std::string_view bytes, Splice& splice);
  void Need(const Type& type, uint64_t key);
  void CopyConstant(const Type& type, uint64_t key);

  Chunk* source_;
  ValueEncoder& encoder_;
  Editor* editor_;
  const Metadata& metadata_;
  // By type index.
  std::vector<PerType> types_;
  Arena arena_;
  // A list and no recursion, since constants can chain to any length.
  std::vector<std::pair<const Type*, uint64_t>> waiting_;
  std::string text_storage_;
};

}  // namespace jfrview
