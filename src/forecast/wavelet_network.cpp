#include "terracast/forecast/wavelet_network.hpp"

#include <array>

#include "terracast/core/error.hpp"
#include "terracast/forecast/autoregression.hpp"
#include "terracast/learn/dense_network.hpp"
#include "terracast/stats/summary.hpp"

namespace terracast {
namespace {

constexpr std::size_t linear_lags = 30;
constexpr std::size_t network_lags = 6;
constexpr std::size_t wavelets = 8;
constexpr TrainingOptions training_options{.batches = 200, .batch_size = 64, .rate = 0.02, .check_every = 50};

/// The last value and its successive differences. They say what the last values say, but are not nearly equal.
std::array<double, network_lags> differences(std::span<const double> past) {
  std::array<double, network_lags> result{};
  std::ranges::reverse_copy(past.last(network_lags), result.begin());
  for (std::size_t order = 1; order < network_lags; ++order) {
    for (std::size_t i = network_lags - 1; i >= order; --i) result[i] = result[i - 1] - result[i];
  }
  return result;
}

/// Divides by the root mean square, and returns it.
double normalize(std::span<double> values) {
  const double scale = std::max(root_mean_square(values), std::numeric_limits<double>::min());
  for (double& value : values) value /= scale;
  return scale;
}

class WaveletModel final : public Model {
 public:
  WaveletModel(std::span<const double> values, Random random)
      : linear_(MatrixView(values), linear_lags), network_(network_lags, {wavelets}, Activation::morlet, random) {
    Matrix inputs(values.size() - linear_lags, network_lags);
    std::vector<double> targets(inputs.rows());
    for (std::size_t row = 0; row < inputs.rows(); ++row) {
      const auto past = values.first(row + linear_lags);
      const auto features = differences(past);
      for (std::size_t i = 0; i < network_lags; ++i) inputs(row, i) = features[i];
      targets[row] = values[past.size()] - linear_.next(MatrixView(past), 0);
    }
    for (std::size_t i = 0; i < network_lags; ++i) input_scales_[i] = normalize(inputs.col(i));
    output_scale_ = normalize(targets);
    const std::size_t held_out = targets.size() / 5;
    const std::size_t kept = targets.size() - held_out;
    network_.train({inputs.view().row_range(0, kept), std::span(targets).first(kept)},
                   {inputs.view().last_rows(held_out), std::span(targets).last(held_out)}, training_options, random);
  }

  [[nodiscard]] Matrix forecast(SeriesView history, SeriesView /*known_future*/, std::size_t steps) const override {
    Matrix path(linear_lags + steps, 1);
    const MatrixView known = history.last(linear_lags).values;
    path.place(known, linear_lags - known.rows());
    for (std::size_t t = linear_lags; t < path.rows(); ++t) {
      const auto past = path.col(0).first(t);
      auto features = differences(past);
      for (std::size_t i = 0; i < network_lags; ++i) features[i] /= input_scales_[i];
      const double correction = network_.predict({features.data(), 1, network_lags, 1}).front();
      path(t, 0) = linear_.next(MatrixView(past), 0) + output_scale_ * correction;
    }
    return Matrix(path.view().last_rows(steps));
  }

 private:
  AutoregressiveModel linear_;
  DenseNetwork network_;
  std::array<double, network_lags> input_scales_{};
  double output_scale_ = 1;
};

}  // namespace

std::unique_ptr<Model> WaveletNetwork::fit(SeriesView history) const {
  if (history.size() < 2 * linear_lags) throw TooLittleHistory("the wavelet network needs {} values", 2 * linear_lags);
  return std::make_unique<WaveletModel>(history.values.col(0), Random(seed_));
}

}  // namespace terracast
