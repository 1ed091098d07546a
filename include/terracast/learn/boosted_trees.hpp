#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "terracast/core/matrix.hpp"

namespace terracast {

struct TreeOptions {
  int trees = 300;
  double rate = 0.03;  ///< Shrinks each tree; a forest has none.
  int leaves = 8;
  int rows_per_leaf = 20;   ///< The fewest.
  double row_share = 1;     ///< Drawn anew for each tree.
  double column_share = 1;  ///< Drawn for each tree, or in a forest for each split.
  double l2 = 0;            ///< Penalty on the leaf values.
  int bins = 255;
  bool random_thresholds = false;  ///< Try one random threshold per input and split.
  bool forest = false;             ///< Average independent trees. Needs a row share below 1.
  std::uint64_t seed = 1;
};

/// Regression trees grown by LightGBM (Ke et al. 2017), on the calling thread and always with the same result.
/// A model is an immutable value, so threads may share it.
class BoostedTrees {
 public:
  BoostedTrees() = default;
  /// @param inputs  one row per case; NaN is a missing value, which the trees learn to route.
  /// @throws std::runtime_error with LightGBM's message if it refuses the options.
  BoostedTrees(MatrixView inputs, std::span<const double> targets, const TreeOptions& options);
  /// From text(). @throws InputError if it does not describe trees.
  explicit BoostedTrees(std::string text);

  [[nodiscard]] std::size_t inputs() const { return gains_.size(); }
  [[nodiscard]] double predict(std::span<const double> row) const;
  [[nodiscard]] std::vector<double> predict(MatrixView inputs) const;
  /// For each input, the fall in the loss summed over the splits on it.
  [[nodiscard]] const std::vector<double>& gains() const { return gains_; }
  /// LightGBM's own model file.
  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  /// A child is a later node, or for a negative number the leaf -1 - child.
  struct Node {
    double threshold = 0;
    std::uint32_t input = 0;
    bool missing_goes_left = false;
    std::int32_t left = 0;
    std::int32_t right = 0;
  };
  void add_tree(std::string_view block);
  [[nodiscard]] double leaf_value(std::int32_t root, const double* row, std::size_t stride) const;

  std::string text_;
  std::vector<std::int32_t> roots_;
  std::vector<Node> nodes_;
  std::vector<double> leaves_;
  std::vector<double> gains_;
};

}  // namespace terracast
