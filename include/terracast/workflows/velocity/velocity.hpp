#pragma once

#include <optional>
#include <string>
#include <vector>

#include "terracast/core/grid.hpp"
#include "terracast/core/registry.hpp"
#include "terracast/evaluate/evaluation.hpp"
#include "terracast/signal/grid_filter.hpp"
#include "terracast/workflows/velocity/methods.hpp"

/// Crustal velocity fields. `stations` is always a tidy table: `station,lon,lat,ve,vn,se,sn,corr`, and perhaps `vu,su`.
namespace terracast::velocity {

inline constexpr int decimals = 6;  ///< In written predictions.

struct PredictOptions {
  std::string method = "auto";
  MethodSettings settings;
  bool strain = false;
  bool no_errors = false;
  double level = 0.95;
  std::vector<Stored> learnt{};  ///< From a SavedModel of the same stations and method.

  void describe_fit(OptionSet& options) {
    options.add("method", method, "Method to run").one_of(names_of(methods()));
    settings.describe(options);
  }

  void describe(OptionSet& options) {
    describe_fit(options);
    options.add("strain", strain, "Add strain and rotation rates, in 1e-9 per year");
    options.add("no_errors", no_errors, "Leave out errors and intervals, which take most of the time");
    describe_level(options, level);
  }
};

struct SavedModel {
  Table stations;
  std::vector<Stored> learnt;  ///< For the horizontal field, then any vertical one.

  void store(Archive& archive);
};

[[nodiscard]] SavedModel fit(const Table& stations, const PredictOptions& options = {}, const Context& context = {});

/// One row per point, in their order: velocities in mm/yr, the field's standard errors, and the km to the nearest
/// station. The intervals are for a new observation, with the point's own `se`, `sn` and `su` or else typical ones.
[[nodiscard]] Table predict_at(const Table& stations, const Table& points, const PredictOptions& options = {},
                               const Context& context = {});

struct GridOptions {
  std::optional<Region> region;
  std::optional<Spacing> spacing;
  bool no_mask = false;
  std::optional<double> mask_km;
  std::optional<std::string> filter;

  void describe(OptionSet& options) {
    options.add("region", region, "The grid's edges; by default those of the network").abbreviated('R');
    options.add("spacing", spacing, "The grid's spacing in degrees, or with m or s in minutes or seconds")
        .abbreviated('I');
    options.add("no_mask", no_mask, "Keep nodes that are far from any station");
    options.add("mask_km", mask_km, "Mask nodes this far from any station; by default set by the network's spacing")
        .between(0.001, 20'000);
    options.add("filter", filter, "Smooth the gridded velocities over 3 x 3 nodes")
        .one_of({grid_filter_names.begin(), grid_filter_names.end()});
  }
};

/// Errors on a grid are those of the field itself; there are no intervals for observations.
[[nodiscard]] Gridded predict_grid(const Table& stations, const GridOptions& grid_options,
                                   const PredictOptions& options = {}, const Context& context = {});

/// The same for several requests, which share one fit. That is made at the first, once its input has been checked.
class Predictor {
 public:
  /// The stations must outlive this. Of the options, only the method, its settings and `learnt` count here.
  Predictor(const Table& stations, const PredictOptions& options, const Context& context);

  [[nodiscard]] const Table& stations() const { return *stations_; }
  [[nodiscard]] const Network& horizontal() const { return networks_.front(); }

  [[nodiscard]] Table at(const Table& points, const PredictOptions& options, const Context& context);
  [[nodiscard]] Gridded on_grid(const GridOptions& grid_options, const PredictOptions& options, const Context& context);
  [[nodiscard]] SavedModel saved(const Context& context);

 private:
  [[nodiscard]] const Field& field_of(const Network& network, const Context& context);

  const Table* stations_;
  PredictOptions fitting_;
  std::vector<Network> networks_;
  std::array<std::unique_ptr<Field>, 2> fields_;  ///< Horizontal and vertical.
};

/// The stations that `auto` distrusts, worst first: their tidy columns, then `row` and `misfit`.
[[nodiscard]] Table screen(const Table& stations, const Context& context = {});

struct EvaluateOptions {
  std::vector<std::string> methods{"auto"};
  MethodSettings settings;
  int folds = 10;
  std::optional<int> fold;
  std::optional<double> blocks_km;
  double level = 0.95;
  bool as_published = false;

  void describe(OptionSet& options) {
    options.add("method", methods, "Methods to score, beside the baseline tlsc")
        .one_of(names_of(velocity::methods()))
        .required();
    settings.describe(options);
    options.add("folds", folds, "Number of folds; a station's is its row, from 0, modulo this").between(2, 10'000);
    options.add("fold", fold, "Hold out only this fold, counted from 0").between(0, 9'999);
    options.add("blocks_km", blocks_km, "Make the folds of whole blocks of this size").between(0.01, 20'000);
    describe_level(options, level);
    options.add("as_published", as_published, "Also run klsc with check stations clustered by their own velocity");
  }
};

/// Cross-validates, refitting everything in each fold. Scores are in mm/yr, for `ve`, `vn`, both pooled as
/// `horizontal`, and `vu`. Beside them stand the fit RMSE, the correlation and t tests of the residuals' mean.
[[nodiscard]] Results evaluate(const Table& stations, const EvaluateOptions& options = {}, const Context& context = {});

}  // namespace terracast::velocity
