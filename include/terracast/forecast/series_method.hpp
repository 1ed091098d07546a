#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "terracast/core/forecaster.hpp"
#include "terracast/forecast/simple.hpp"
#include "terracast/forecast/tvfemd_fln.hpp"

namespace terracast {

/// A method that forecasts a series' first variable, as a workflow lists it.
struct SeriesMethod {
  /// Where the errors that set its first intervals come from.
  enum class Errors : std::uint8_t {
    online,     ///< It learns as it walks, so its forecasts in the training period are true ones.
    in_sample,  ///< It fits too loosely for its training errors to flatter it.
    held_out,   ///< A second fit, on the first 70% of the training period, forecasts the rest.
  };

  std::string_view name;
  Errors errors = Errors::in_sample;
  std::unique_ptr<Forecaster> (*make)(const MethodSetup&) = nullptr;
  /// The protocol of its paper, if that looks ahead.
  std::unique_ptr<Forecaster> (*as_published)(const MethodSetup&, SeriesView whole) = nullptr;
  bool searches = false;  ///< It uses the optimiser.
};

inline constexpr SeriesMethod persistence_method{"persistence", SeriesMethod::Errors::online,
                                                 [](const MethodSetup&) { return persistence(); }};
inline constexpr SeriesMethod tvfemd_fln_method{"tvfemd-fln", SeriesMethod::Errors::in_sample, tvfemd_fln,
                                                tvfemd_fln_on_whole, true};

}  // namespace terracast
