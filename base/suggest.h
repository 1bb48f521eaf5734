#pragma once

#include <span>
#include <string>
#include <string_view>

namespace jfrview {

// ". Did you mean 'x'?" for the candidate nearest to `word`, to end an error message with. Empty
// if none is near enough to be what was meant.
std::string DidYouMean(std::string_view word, std::span<const std::string_view> candidates);

}  // namespace jfrview
