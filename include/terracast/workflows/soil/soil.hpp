#pragma once

#include <optional>
#include <span>
#include <vector>

#include "terracast/core/join.hpp"
#include "terracast/evaluate/rolling_model.hpp"

/// Soil moisture by depth. Stations' tables have `time`, `sm_<depth>cm` in m3/m3 and optionally `precip` (mm in the
/// interval that ends at `time`) and `temp` (air, deg C).
namespace terracast::soil {

inline constexpr int decimals = 6;

struct CommonOptions {
  std::optional<Duration> step;
  std::optional<double> root_depth;

  void describe(OptionSet& options);
  void describe_step(OptionSet& options);
};

struct PredictOptions {
  RollingPredictOptions rolling{.horizon = {7 * one_day}};
  CommonOptions common{};
  std::optional<double> threshold{};

  void describe(OptionSet& options);
  void describe_fit(OptionSet& options);
};

struct EvaluateOptions {
  RollingEvaluateOptions rolling{};  ///< With no leads: one step, and 1, 3 and 7 days.
  CommonOptions common{};
  bool known_weather = false;

  void describe(OptionSet& options);
};

[[nodiscard]] std::span<const SeriesMethod> methods();

/// Each depth, and the root zone's `storage` in mm, with intervals.
/// @param weather  `time`, `precip` and/or `irrigation`, and optionally `station` and `issued`; it may have no rows.
[[nodiscard]] Table predict(std::span<const StationRows> stations, const Table& weather, const PredictOptions& options,
                            const Context& context, const RollingModel* model = nullptr);

/// With the same options, predict() gives from this model what it would after training. It then needs only the newer
/// observations, or none.
[[nodiscard]] RollingModel fit(std::span<const StationRows> stations, const PredictOptions& options,
                               const Context& context);

/// Scores are in vol %. `weather` must be an archive, with `issued`.
[[nodiscard]] RollingResults evaluate(std::span<const StationRows> stations, const Table& weather,
                                      const EvaluateOptions& options, const Context& context);

/// The spells in which a probe is not to be trusted, as `station,variable,problem,from,to,steps`:
/// - `frozen`: the air has averaged below 0 deg C over about three days, and a probe does not see ice;
/// - `stuck`: one value for 60 days, or for 7 in which 25 mm of rain fell while it lay within 20 cm of the surface;
/// - `spike`: a lone reading over 0.05 m3/m3 from both neighbours, which agree, with no rain to explain it.
[[nodiscard]] Table screen(std::span<const StationRows> stations, const CommonOptions& options, const Context& context);

}  // namespace terracast::soil
