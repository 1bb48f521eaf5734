// Writes a recording with one event of a type of its own.
#include <iostream>

#include <jfrview/writer.h>

namespace jfr = jfrview::jfr;

static jfr::Result<> WriteOrder(const std::string& path) {
  auto writer = jfr::Writer::Create(path);
  if (!writer.ok()) return writer.error();
  auto declared = writer->Declare({
      .name = "com.shop.Order",
      .label = "Order",
      .categories = {"Shop"},
      .fields = {{"customer", jfr::FieldType::kString, "Customer"},
                 {"size", jfr::FieldType::kLong, "Size", jfr::Unit::kBytes}},
  });
  if (!declared.ok()) return declared;
  const jfr::StackTrace stack{{{jfr::Method("com.shop.Cart", "order", "(I)V"), 42}}};
  auto added = writer->Add("com.shop.Order", {{"duration", std::chrono::milliseconds(12)},
                                              {"stackTrace", stack},
                                              {"customer", "Example Ltd"},
                                              {"size", 2048}});
  return added.ok() ? writer->Close() : added;
}

int main(int argc, char** argv) try {
  if (argc != 2) throw std::invalid_argument("usage: write_event OUT.jfr");
  const jfr::Result<> written = WriteOrder(argv[1]);
  if (!written.ok()) throw std::runtime_error(written.error().message);
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
