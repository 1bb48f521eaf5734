#include "test/fuzz/targets.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  jfrview::FUZZ_TARGET({data, size});
  return 0;
}
