#include "agent/sampler/class_init.h"

#include <span>
#include <vector>

#include "base/lists.h"
#include "base/text.h"
#include "parser/format/byte_reader.h"

namespace jfrview {
namespace {

// Chapters 4.4 and 6.5 of the JVM specification.
enum ConstantTag : uint8_t { kUtf8Tag = 1, kLongTag = 5, kDoubleTag = 6, kClassTag = 7 };
// By tag: the bytes that follow it.
constexpr uint8_t kConstantSizes[] = {0, 2, 0, 4, 4, 8, 8, 2, 2, 4, 4,
                                      4, 4, 0, 0, 3, 2, 4, 4, 2, 2};
// getstatic, putstatic, invokestatic and new.
constexpr uint8_t kInitializingOpcodes[] = {178, 179, 184, 187};

std::string ClassOfConstant(std::span<const uint8_t> pool, size_t index) {
  struct Entry {
    uint8_t tag = 0;
    // A member's class, a class's name, or the length of a text.
    size_t first = 0;
    const uint8_t* rest = nullptr;
  };
  std::vector<Entry> entries(1);
  for (ByteReader in(pool); in.left() > 0;) {
    const uint8_t tag = in.Byte();
    if (tag >= std::size(kConstantSizes) || kConstantSizes[tag] == 0) return "";
    const size_t first = in.BigEndian(2);
    entries.push_back({tag, first, in.position()});
    in.Take(tag == kUtf8Tag ? first : kConstantSizes[tag] - 2);
    if (!in.ok()) return "";
    if (tag == kLongTag || tag == kDoubleTag) entries.emplace_back();
  }
  // From a member to its class, and on to the name.
  for (int step = 0; step < 3 && index < entries.size(); ++step, index = entries[index].first) {
    if (entries[index].tag == kUtf8Tag)
      return RepairUtf8(AsChars({entries[index].rest, entries[index].first}));
  }
  return "";
}

}  // namespace

std::string ClassNeededAt(const JavaEnv& env, const jvmtiFrameInfo& frame) {
  jvmtiEnv* jvmti = env.jvmti;
  jclass type = nullptr;
  jint size = 0;
  unsigned char* bytes = nullptr;
  if (frame.location < 0 ||
      jvmti->GetMethodDeclaringClass(frame.method, &type) != JVMTI_ERROR_NONE ||
      jvmti->GetBytecodes(frame.method, &size, &bytes) != JVMTI_ERROR_NONE)
    return "";
  const JvmtiMemory code(bytes, {jvmti});
  if (frame.location + 2 >= size || !IsIn(kInitializingOpcodes, bytes[frame.location])) return "";
  const size_t index = bytes[frame.location + 1] << 8 | bytes[frame.location + 2];
  jint count = 0;
  if (jvmti->GetConstantPool(type, &count, &size, &bytes) != JVMTI_ERROR_NONE) return "";
  const JvmtiMemory pool(bytes, {jvmti});
  return ClassOfConstant({bytes, static_cast<size_t>(size)}, index);
}

}  // namespace jfrview
