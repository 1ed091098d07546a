#include "local_model.hpp"

#include <algorithm>

#include "charted.hpp"
#include "terracast/core/error.hpp"
#include "terracast/core/vectorized.hpp"
#include "terracast/gp/outliers.hpp"

namespace terracast::velocity {
namespace {

enum Parameter : std::uint8_t { log_length, log_stretch, shear, log_nugget, log_error_scale, log_amplitude };

constexpr Shape shape = Shape::matern32;
constexpr double degrees_of_freedom = 5;
constexpr double offset_ratio = 10;  // The variance of a component's unknown mean, over its spread squared.

TERRACAST_VECTORIZED std::vector<Estimate> estimates_at(std::span<const Frame> points, const Chart& chart,
                                                        const Kriging& kriging, const Estimate& noise, Detail detail) {
  Matrix positions(points.size(), 2);
  std::vector<Axes> axes(points.size());
  for (std::size_t p = 0; p < points.size(); ++p) {
    const Chart::Place place = chart.place(points[p]);
    positions(p, 0) = place.position[0];
    positions(p, 1) = place.position[1];
    axes[p].east = place.axes.east;
    if (detail.gradient) axes[p] = place.axes;  // Only gradients need the rest, which is slow to fill.
  }
  std::vector<Estimate> result(points.size(), noise);
  set_estimates(kriging.at(positions, detail.errors, detail.gradient), axes, detail, result);
  return result;
}

class LocalModel final : public Field {
 public:
  LocalModel(const Chart& chart, Kriging kriging, double nugget, double error_scale)
      : chart_(chart), kriging_(std::move(kriging)), nugget_(nugget), error_scale_(error_scale) {}

  [[nodiscard]] std::vector<Estimate> at(std::span<const Frame> points, Detail detail, int /*threads*/) const override {
    return estimates_at(points, chart_, kriging_, {.nugget = {nugget_, nugget_}, .error_scale = error_scale_}, detail);
  }

 private:
  Chart chart_;
  Kriging kriging_;
  double nugget_;
  double error_scale_;
};

Metric metric() { return ellipse(log_length, log_stretch, shear); }

class Fitter {
 public:
  Fitter(const Network& patch, double radius)
      : chart_(principal_chart(patch, radius)), charted_(patch, chart_), spread_(charted_.velocities) {
    const double variance =
        (spread_.covariance[0][0] + spread_.covariance[1][1]) / static_cast<double>(patch.components);
    const double size = 0.05 + std::sqrt(std::max(0.0, variance));  // mm/yr
    offset_variance_ = offset_ratio * size * size;
    // The length is in patch radii and the nugget in mm/yr. Chosen on Tibet, New Zealand, the western US and Italy.
    priors_ = {{std::log(0.75), 1}, {0, 0.5}, {0, 1}, {std::log(0.4), 1}, {0, 0.5}};
    priors_.resize(log_amplitude + patch.components, {std::log(size), 0.8});
  }

  [[nodiscard]] LocalParameters search(NoiseModel noise) const {
    LocalParameters found{.inflation = std::vector(charted_.sites.rows(), 1.0)};
    for (const Prior& prior : priors_) found.theta.push_back(prior.mean);
    const auto weigh = [&] {
      Reweighted result = reweight(observed(found.inflation), found.theta, found.inflation, degrees_of_freedom, 4);
      found.inflation = std::move(result.inflation);
      found.misfits = std::move(result.misfits);
    };
    if (noise == NoiseModel::student) weigh();
    // Longer searches gain under 0.2% at held-out stations.
    found.theta =
        fit_parameters(observed(found.inflation), priors_, found.theta, {noise == NoiseModel::student ? 14 : 25, 0.3});
    if (noise == NoiseModel::student) weigh();
    return found;
  }

  [[nodiscard]] std::unique_ptr<Field> field(const LocalParameters& found) const {
    if (found.theta.size() != priors_.size() || found.inflation.size() != charted_.sites.rows() ||
        found.misfits.size() > found.inflation.size() || has_missing(found.theta) || has_missing(found.inflation) ||
        has_missing(found.misfits)) {
      throw InputError("the saved model is damaged: its parameters do not fit its stations");
    }
    // Scaling signal and noise alike leaves the estimate as it is, and widens every error.
    const double widening = optimism(found.theta.size(), charted_.velocities.values().size());
    const auto variance = [&](std::size_t log_scale) { return widening * std::exp(2 * found.theta[log_scale]); };
    std::vector<Kriging::Layer> layers;
    for (const Observed& component : observed(found.inflation)) {
      const std::size_t k = layers.size();
      layers.push_back({.values = {std::from_range, charted_.velocities.col(k)},
                        .noise = component.noise_variances(found.theta),
                        .centre = spread_.centre[k],
                        .variance = variance(log_amplitude + k),
                        .offset_variance = widening * offset_variance_});
      scale(layers.back().noise, widening);
    }
    return std::make_unique<LocalModel>(chart_,
                                        Kriging({shape, metric()(found.theta).map, charted_.sites}, std::move(layers)),
                                        variance(log_nugget), variance(log_error_scale));
  }

 private:
  /// Each component, with these factors on the stations' noise.
  [[nodiscard]] std::vector<Observed> observed(const std::vector<double>& inflation) const {
    std::vector<Observed> data;
    for (std::size_t k = 0; k < charted_.velocities.cols(); ++k) {
      Observed& component =
          data.emplace_back(scaled(log_amplitude + k, stationary(shape, metric())) + constant(offset_variance_),
                            charted_.sites, Matrix(charted_.velocities.view().col_range(k, 1)));
      for (double& value : component.targets.values()) value -= spread_.centre[k];
      component.noise = {{log_nugget, inflation}, {log_error_scale, inflation}};
      multiply(component.noise.back().factors, charted_.error_variances.col(k));
    }
    return data;
  }

  Chart chart_;
  Charted charted_;
  Spread spread_;
  double offset_variance_ = 0;
  std::vector<Prior> priors_;
};

}  // namespace

LocalParameters fit_local_model(const Network& patch, double radius, NoiseModel noise) {
  return Fitter(patch, radius).search(noise);
}

std::unique_ptr<Field> local_model(const Network& patch, double radius, const LocalParameters& parameters) {
  return Fitter(patch, radius).field(parameters);
}

}  // namespace terracast::velocity
