#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "terracast/core/error.hpp"
#include "terracast/core/text.hpp"

/// Look-ups in a workflow's list of methods, each of which has a `name`.
namespace terracast {

template <class Method>
[[nodiscard]] std::vector<std::string> names_of(std::span<const Method> methods) {
  std::vector<std::string> names;
  for (const Method& method : methods) names.emplace_back(method.name);
  return names;
}

/// @throws InputError for an unknown name.
template <class Method>
[[nodiscard]] const Method& named(std::span<const Method> methods, std::string_view name) {
  const auto found = std::ranges::find(methods, name, &Method::name);
  if (found == methods.end()) throw InputError("there is no method {}", quote(name));
  return *found;
}

/// What `evaluate` runs: the methods asked for, then the baseline. If look-ahead is wanted and none of them has such a
/// protocol, those that have are added.
template <class Method, class Protocol>
[[nodiscard]] std::vector<const Method*> methods_to_evaluate(std::span<const Method> methods,
                                                             const std::vector<std::string>& names,
                                                             std::string_view baseline, bool look_ahead,
                                                             Protocol Method::* protocol) {
  std::vector<const Method*> chosen;
  for (const std::string& name : names) chosen.push_back(&named(methods, name));
  if (look_ahead && std::ranges::none_of(chosen, [&](const Method* method) { return method->*protocol != nullptr; })) {
    for (const Method& method : methods) {
      if (method.*protocol != nullptr) chosen.push_back(&method);
    }
  }
  if (!std::ranges::contains(names, baseline)) chosen.push_back(&named(methods, baseline));
  return chosen;
}

}  // namespace terracast
