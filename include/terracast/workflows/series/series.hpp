#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "terracast/core/join.hpp"
#include "terracast/evaluate/rolling_model.hpp"

/// Any series at a regular step, calendar months included. Stations' tables have `time` and the named columns.
namespace terracast::series {

struct CommonOptions {
  std::vector<std::string> columns;
  std::optional<Duration> step;
  std::optional<double> least;
  std::optional<double> most;

  void describe(OptionSet& options);
  void describe_range(OptionSet& options);
};

struct PredictOptions {
  CommonOptions common{};
  RollingPredictOptions rolling{.horizon = {10}};
  std::optional<double> threshold{};

  void describe(OptionSet& options);
};

struct EvaluateOptions {
  CommonOptions common{};
  RollingEvaluateOptions rolling{};

  void describe(OptionSet& options);
};

struct DecomposeOptions {
  CommonOptions common{};
  DecompositionOptions decomposition{.bandwidth = 0.1, .order = 26, .components = 3};
  bool tune = false;
  std::optional<Time> until{};

  void describe(OptionSet& options);
};

[[nodiscard]] std::span<const SeriesMethod> methods();

[[nodiscard]] Table predict(std::span<const StationRows> stations, const PredictOptions& options,
                            const Context& context, const RollingModel* model = nullptr);
/// As soil::fit().
[[nodiscard]] RollingModel fit(std::span<const StationRows> stations, const PredictOptions& options,
                               const Context& context);
[[nodiscard]] RollingResults evaluate(std::span<const StationRows> stations, const EvaluateOptions& options,
                                      const Context& context);

/// `time`, the one column, and its TVF-EMD components `c1`, `c2` ..., fastest first. Gaps are interpolated linearly.
[[nodiscard]] Table decompose(std::span<const StationRows> stations, const DecomposeOptions& options,
                              const Context& context);

}  // namespace terracast::series
