#include "base/status.h"

#include "base/text.h"

namespace jfrview {

std::string PrintableMessage(const Status& status) { return PrintableLines(status.message()); }

}  // namespace jfrview
