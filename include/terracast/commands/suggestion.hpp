#pragma once

#include <span>
#include <string>
#include <string_view>

namespace terracast {

/// `; did you mean evaluate?` if one of the names is a slip of the fingers from the word, or starts with it; else
/// empty.
[[nodiscard]] std::string suggestion(std::string_view word, std::span<const std::string> names);

}  // namespace terracast
