#include "parser/byte_reader.h"

#include "parser/varint_skip.h"

namespace jfrview {

void ByteReader::SkipManyVarints(uint64_t count) {
  static const VarintSkipper skip = AvailableSkippers().back().skip;
  if (const uint8_t* after = skip(at_, end_, count)) {
    at_ = after;
  } else {
    Fail();
  }
}

}  // namespace jfrview
