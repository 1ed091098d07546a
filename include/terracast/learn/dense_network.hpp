#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "terracast/core/matrix.hpp"
#include "terracast/core/random.hpp"

namespace terracast {

enum class Activation : std::uint8_t {
  tanh,
  morlet,  ///< cos(1.75 u) exp(-u^2 / 2), which makes a wavelet network.
};

/// Rows of inputs and the number wanted for each. Scale both to about unit size.
struct Samples {
  MatrixView inputs;
  std::span<const double> targets;
};

struct TrainingOptions {
  std::size_t batches = 1000;
  std::size_t batch_size = 128;
  double rate = 0.01;             ///< Adam's first step size; it falls to zero on a half cosine.
  std::size_t check_every = 100;  ///< Batches between looks at the validation error.
};

/// A small fully connected network with one linear output, trained by back-propagation in single precision.
class DenseNetwork {
 public:
  /// Hidden weights start at random and the output's at zero, so the untrained network predicts 0.
  DenseNetwork(std::size_t inputs, const std::vector<std::size_t>& hidden, Activation activation, Random& random);

  /// Layer by layer, the weights (inputs by units, column-major) and then the biases.
  [[nodiscard]] std::span<float> parameters() { return parameters_; }
  [[nodiscard]] std::span<const float> parameters() const { return parameters_; }

  [[nodiscard]] std::vector<double> predict(MatrixView inputs) const;
  [[nodiscard]] double mean_squared_error(const Samples& samples) const;
  /// Of the mean squared error, by parameter.
  [[nodiscard]] std::vector<float> gradient(const Samples& samples) const;

  /// Adam (Kingma and Ba 2015) on random batches. Keeps the parameters with the least validation error, which may be
  /// the starting ones.
  void train(const Samples& training, const Samples& validation, const TrainingOptions& options, Random& random);

 private:
  struct Layer {
    std::size_t inputs;
    std::size_t units;
    std::size_t offset;  ///< Of its first parameter.
  };
  class Pass;

  [[nodiscard]] std::vector<float> gradient(const Samples& samples, Pass& pass) const;

  std::vector<Layer> layers_;
  Activation activation_;
  std::vector<float> parameters_;
};

}  // namespace terracast
