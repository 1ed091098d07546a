// The paper's boosted trees.

#include "inputs.hpp"
#include "terracast/learn/stored.hpp"

namespace terracast::ozone {
namespace {

using Trees = Fixed<BoostedTrees>;

TreeOptions options_of(const Settings& settings) {
  TreeOptions options{.row_share = 0.8, .column_share = 0.8};
  if (Coordinates at(settings.point); !settings.point.empty()) {
    options = {at.count(50, 1000), at.logarithmic(0.01, 0.3), at.count(4, 64),          at.whole(5, 60),
               at.linear(0.5, 1),  at.linear(0.5, 1),         at.logarithmic(0.001, 10)};
  }
  options.trees = settings.rounds(options.trees);
  options.seed = settings.seed;
  return options;
}

void add_inputs(Row& row, const Known& known) { add_nine(row, known, known.cutoff()); }

std::shared_ptr<Regressor> fit_trees(MatrixView inputs, std::span<const double> targets, const Settings& settings) {
  return std::make_shared<Trees>(BoostedTrees(inputs, targets, options_of(settings)));
}

std::string show(const Settings& settings) {
  const TreeOptions t = options_of(settings);
  return fmt::format("{} trees, rate {:.2g}, {} leaves of {} rows, shares {:.2f} and {:.2f}, L2 {:.2g}", t.trees,
                     t.rate, t.leaves, t.rows_per_leaf, t.row_share, t.column_share, t.l2);
}

}  // namespace

constexpr Learner lightgbm{.name = "lightgbm",
                           .add_inputs = add_inputs,
                           .fit = fit_trees,
                           .blank = blank<Trees>,
                           .dimensions = 7,
                           .show = show};

}  // namespace terracast::ozone
