#include "terracast/commands/provenance.hpp"

#include <fmt/ranges.h>

#include <algorithm>

namespace terracast {

std::string Provenance::line() const {
  std::string text = fmt::format("terracast {}:", version);
  for (const Setting& setting : settings) {
    if (setting.name == "threads" || setting.name == "output" || setting.name == "quiet" || setting.name == "report")
      continue;
    text += fmt::format(" {}={}", setting.name, fmt::join(setting.values, ","));
  }
  for (const Input& input : inputs) text += fmt::format("; sha256({})={}", input.path, input.sha256);
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' '; }, '?');
  return text;
}

}  // namespace terracast
