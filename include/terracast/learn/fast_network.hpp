#pragma once

#include <vector>

#include "terracast/core/matrix.hpp"
#include "terracast/optim/optimizer.hpp"

namespace terracast {

/// The fast learning network (Li, Niu, Duan and Zhang 2014, Neural Computing and Applications 24:1683):
/// y = u x + v sigmoid(W x + b), with no output bias. Given W and b, u and v follow from least squares.
struct FastNetwork {
  Matrix hidden;  ///< One column per unit: its weights, then its bias.
  Matrix output;  ///< One column per target: u, then v.

  /// One row of inputs gives one row of targets.
  [[nodiscard]] Matrix predict(MatrixView inputs) const;
};

/// The network with this hidden layer whose output weights are the minimum-norm least-squares solution.
/// @param penalty  times the rows and the sum of v squared is added to the squared errors. With 0, as published,
///                 saturated units can take huge weights and explode on new data.
[[nodiscard]] FastNetwork solve_fast_network(MatrixView inputs, MatrixView targets, Matrix hidden, double penalty);

struct HiddenLayerSearch {
  Matrix hidden;
  std::vector<double> history;  ///< The least penalised mean squared error after each iteration.
};

/// Searches [-5, 5] for the weights and biases of as many hidden units as there are inputs, which should be about 0
/// to 1.
/// @throws InputError if there are fewer than twice as many rows as inputs.
[[nodiscard]] HiddenLayerSearch search_hidden_layer(MatrixView inputs, std::span<const double> target, double penalty,
                                                    const Optimizer& optimizer, const SearchOptions& options);

}  // namespace terracast
