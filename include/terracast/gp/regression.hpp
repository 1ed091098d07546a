#pragma once

#include <span>
#include <vector>

#include "terracast/gp/process.hpp"

namespace terracast {

/// Gaussian-process regression about the targets' mean, with one length per input and independent noise.
/// It is immutable, so threads may share it.
class Regression {
 public:
  static constexpr std::size_t most_rows = 20'000;

  /// In the units of the data.
  struct Scales {
    std::vector<double> lengths;
    double amplitude = 0;  ///< The standard deviation of the function.
    double noise = 0;      ///< The standard deviation of an observation about it.
  };

  struct Estimates {
    std::vector<double> mean;
    std::vector<double> deviation;  ///< Of the function; a new observation adds the noise.
  };

  /// The most probable scales, under weak priors centred on the spread of the inputs and of the targets.
  /// @throws InputError, as the constructor does, unless there is a target for each of 2 to most_rows rows.
  [[nodiscard]] static Scales fit_scales(Shape shape, MatrixView inputs, std::span<const double> targets);

  /// @throws InputError unless there is a length for each input, and every scale is positive.
  Regression(Shape shape, MatrixView inputs, std::span<const double> targets, const Scales& scales);

  /// @throws InputError if the points have another number of columns than the inputs had.
  [[nodiscard]] Estimates predict(MatrixView points, bool with_deviation) const;

 private:
  Observed data_;
  std::vector<double> parameters_;
  double mean_;
  double amplitude_;
  Posterior posterior_;
};

}  // namespace terracast
