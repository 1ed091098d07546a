#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "terracast/core/forecaster.hpp"
#include "terracast/forecast/interval_calibrator.hpp"
#include "terracast/optim/optimizer.hpp"
#include "terracast/workflows/eop/orientation.hpp"

/// Forecasters of daily Earth orientation.
namespace terracast::eop {

struct MethodSettings {
  std::size_t window = 7300;  ///< The base length in days. A shorter history is used whole.
  std::uint64_t seed = 1;
  std::string_view optimizer = "pso";  ///< Of the forgetting factor. `pso` has the paper's constants.
};

/// The forgetting factor of `pso-ffrls-*` lies between this and 1.
inline constexpr double least_forgetting_factor = 0.9;

/// What those methods minimise for x and for y at the end of this pole, which has no gaps: the mean absolute residual
/// of the last 30 days, in arcsec, against the factor.
[[nodiscard]] std::vector<Problem> forgetting_problems(SeriesView pole);

struct Method {
  /// Its forecaster needs a history without gaps, no longer than the window.
  using Factory = std::unique_ptr<Forecaster> (*)(const MethodSettings&);

  std::string_view name;
  std::size_t shortest_window;  ///< Days.
  Factory pole;                 ///< Of x and y.
  Factory ut1 = nullptr;        ///< Of UT1-TAI without its tides.
  Factory nutation = nullptr;   ///< Of dX and dY.

  /// These take angular momentum in further columns. With them, UT1 also starts from the IERS's first days.
  Factory aided_pole = nullptr;
  Factory aided_ut1 = nullptr;

  Calibration calibration{.stride = 15, .memory = 3650};  ///< Of the pole and UT1.

  /// Some papers transform the whole series before splitting it. That protocol runs `on_transformed` on `transform`'s
  /// result, and scores against it.
  Series (*transform)(SeriesView) = nullptr;
  Factory on_transformed = nullptr;

  /// That calibration for the given window, whose fits serve several past origins.
  [[nodiscard]] Calibration calibration_for(Group group, const MethodSettings& settings) const;

  /// Null if the method does not forecast the group.
  [[nodiscard]] Factory of(Group group) const;
  [[nodiscard]] Factory aided(Group group) const;

  /// The forecaster for any history: `factory`'s, by default the pole's, behind the window and the gap filling.
  [[nodiscard]] std::unique_ptr<Forecaster> make(const MethodSettings& settings, Factory factory = nullptr) const;
};

inline constexpr std::string_view baseline = "ls-ar";

[[nodiscard]] std::span<const Method> methods();

}  // namespace terracast::eop
