#include "terracast/commands/suggestion.hpp"

#include <algorithm>
#include <vector>

#include "terracast/core/text.hpp"

namespace terracast {
namespace {

/// The fewest insertions, deletions, replacements and swaps of neighbours that turn one into the other.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector cost(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      cost[i][j] = std::max(i, j);
      if (i == 0 || j == 0) continue;
      cost[i][j] =
          std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1, cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost.back().back();
}

}  // namespace

std::string suggestion(std::string_view word, std::span<const std::string> names) {
  const std::string typed = lower(word.substr(0, 64));
  const std::size_t letters = typed.size() - std::min(typed.find_first_not_of('-'), typed.size());
  const auto distance = [&](const std::string& name) {
    return letters >= 3 && name.starts_with(typed) ? 1 : edit_distance(typed, name);
  };
  const auto nearest = std::ranges::min_element(names, {}, distance);
  if (nearest == names.end() || distance(*nearest) > std::min(letters / 3, 2UZ)) return "";
  return "; did you mean " + *nearest + "?";
}

}  // namespace terracast
