// Stand-ins for hosts, paths, users and threads. docs/scrub.md says what counts as one.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <absl/container/node_hash_map.h>

#include "parser/recording/scan.h"
#include "tool/scrub/text_edits.h"
#include "tool/scrub/text_roles.h"

namespace jfrview {

// They are numbered as they are first used. A hash of the name would let anyone test a guess.
class Pseudonyms {
 public:
  // Finds the names that fields hold as a whole, so that they are known in prose too. It also
  // reads events outside the window, and those that will be removed.
  Status Learn(Scan& scan);

  // The replacements last as long as this does.
  void FindIn(std::string_view text, TextRole role, TextEdits& edits);

 private:
  void LearnChunk(Chunk& chunk);
  void LearnText(std::string_view text, TextRole role);
  void LearnName(std::string_view name, TextRole role);
  void FindInProse(std::string_view text, bool has_addresses, TextEdits& edits);
  std::pair<size_t, TextRole> KnownNameAt(std::string_view text, size_t at) const;
  std::string_view StandIn(std::string_view name, TextRole role);

  absl::flat_hash_map<std::string, TextRole> known_;
  // Of known names, up to the end of each word. A search stops at the first that is none.
  absl::flat_hash_set<std::string> beginnings_;
  // By role.
  std::array<absl::node_hash_map<std::string, std::string>, 4> stand_ins_;
};

}  // namespace jfrview
