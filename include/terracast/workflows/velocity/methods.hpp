#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "terracast/core/archive.hpp"
#include "terracast/core/context.hpp"
#include "terracast/workflows/velocity/field.hpp"

namespace terracast::velocity {

struct MethodSettings {
  std::optional<int> clusters;
  std::string assign = "blend";
  const Stored* learnt = nullptr;  ///< What Field::learnt() gave for the same network; it replaces the search.

  void describe(OptionSet& options) {
    options.add("clusters", clusters, "klsc's K; chosen by three cluster indices by default")
        .between(1, 1000)
        .abbreviated('K');
    options.add("assign", assign, "How klsc picks a point's cluster").one_of({"blend", "centre", "station"});
  }
};

struct Method {
  std::string_view name;
  std::unique_ptr<Field> (*fit)(const Network&, const MethodSettings&, const Context&);
  /// A published protocol that needs the check stations' own velocities, if the method has one.
  std::vector<Estimate> (*with_answers)(const Network&, const Network& check, const MethodSettings&,
                                        const Context&) = nullptr;
};

inline constexpr std::string_view baseline = "tlsc";

[[nodiscard]] std::span<const Method> methods();

}  // namespace terracast::velocity
