#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "terracast/core/series.hpp"

namespace terracast {

/// The commonest spacing of rising times, or a day if there is only one.
[[nodiscard]] Duration usual_step(std::span<const Time> times);

struct Resampled {
  enum class By : std::uint8_t {
    reading,  ///< The value at the step's own time.
    sum,      ///< Over the step that ends then.
    mean,     ///< Over the step that ends then.
  };
  std::string name;
  By by = By::reading;
};

/// Puts a table in time order on a regular step. The steps count from midnight UTC if readings fall there, and
/// otherwise from the time of day at which most do. A column that the table lacks stays missing.
/// @throws InputError if the steps outnumber both the rows a hundredfold and 100,000, as when a year is mistyped.
[[nodiscard]] Series on_steps(const Table& table, std::span<const Resampled> columns, Duration step,
                              const Context& context);

}  // namespace terracast
