#include "terracast/gp/kriging.hpp"

#include <algorithm>

#include "singular.hpp"
#include "terracast/core/vectorized.hpp"

namespace terracast {
namespace {

Matrix covariance_of(const Kriging::Layer& layer, const Matrix& k) {
  Matrix covariance(k.rows(), k.cols(), layer.offset_variance);
  add_scaled(covariance.values(), k.values(), layer.variance);
  return covariance;
}

}  // namespace

Kriging::Kriging(Correlation correlation, std::vector<Layer> layers)
    : correlation_(std::move(correlation)),
      layers_(std::move(layers)),
      weights_(correlation_.sites().rows(), layers_.size()) {
  const Matrix k = correlation_.at(correlation_.sites()).k;
  for (Layer& layer : layers_) {
    Matrix covariance = covariance_of(layer, k);
    add_noise(covariance, layer.noise);
    for (double& value : layer.values) value -= layer.centre;
    const auto weights = posteriors_.emplace_back(std::move(covariance), MatrixView(layer.values)).weights().values();
    add_scaled(weights_.col(offsets_.size()), weights, layer.variance);
    offsets_.push_back(layer.centre + layer.offset_variance * sum(weights));
  }
}

std::vector<Kriging::Estimates> Kriging::at(MatrixView points, bool errors, bool slopes) const {
  const Matrix sums = correlation_.sums(points, weights_);
  const Correlation::Values cross = errors || slopes ? correlation_.at(points, slopes) : Correlation::Values{};
  std::vector<Matrix> cross_slopes;
  for (std::size_t c = 0; slopes && c < points.cols(); ++c)
    cross_slopes.push_back(correlation_.slope(cross, points, c));

  std::vector<Estimates> result(layers_.size());
  for (std::size_t l = 0; l < layers_.size(); ++l) {
    result[l].mean.assign(points.rows(), offsets_[l]);
    add_scaled(result[l].mean, sums.col(l));
    if (errors) {
      result[l].variance = posteriors_[l].explained(covariance_of(layers_[l], cross.k));
      for (double& v : result[l].variance) v = std::max(0.0, layers_[l].variance + layers_[l].offset_variance - v);
    }
    if (slopes) add_slopes(l, cross_slopes, errors, result[l]);
  }
  return result;
}

void Kriging::add_slopes(std::size_t layer, std::span<const Matrix> slopes, bool errors, Estimates& out) const {
  const std::size_t points = out.mean.size();
  const double variance = layers_[layer].variance;
  out.slope = Matrix(points, slopes.size());
  for (std::size_t c = 0; c < slopes.size(); ++c) {
    add_scaled(out.slope.col(c), posteriors_[layer].mean(slopes[c]).values(), variance);
  }
  if (!errors) return;
  std::vector<Matrix> whitened;
  for (const Matrix& slope : slopes) whitened.push_back(posteriors_[layer].whitened(slope));
  const Matrix prior = correlation_.slope_covariance();
  out.slope_covariance = Matrix(points, prior.values().size());
  for (std::size_t ij = 0; ij < prior.values().size(); ++ij) {
    for (std::size_t p = 0; p < points; ++p) {
      const double explained = dot(whitened[ij % slopes.size()].col(p), whitened[ij / slopes.size()].col(p));
      out.slope_covariance(p, ij) = variance * (prior.values()[ij] - variance * explained);
    }
  }
}

}  // namespace terracast
