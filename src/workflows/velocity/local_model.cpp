#include "local_model.hpp"

#include <algorithm>

#include "chart.hpp"
#include "terracast/core/error.hpp"
#include "terracast/core/vectorized.hpp"
#include "terracast/stats/summary.hpp"

namespace terracast::velocity {
namespace {

enum Parameter : std::uint8_t { log_length, log_stretch, shear, log_nugget, log_error_scale, log_amplitude };

constexpr Shape shape = Shape::matern32;
constexpr double degrees_of_freedom = 5;
constexpr double offset_ratio = 10;  // The variance of a component's unknown mean, over its spread squared.

/// A patch's stations in a chart.
struct Charted {
  Matrix sites;
  Matrix velocities;
  Matrix error_variances;

  Charted(const Network& patch, const Chart& chart)
      : sites(patch.stations.size(), 2), velocities(sites.rows(), patch.components), error_variances(velocities) {
    for (std::size_t i = 0; i < sites.rows(); ++i) {
      const Station& station = patch.stations[i];
      const Chart::Place place = chart.place(station.frame);
      sites(i, 0) = place.position[0];
      sites(i, 1) = place.position[1];
      const auto [c, s] = patch.is_horizontal() ? place.axes.east : Pair{1, 0};
      for (std::size_t k = 0; k < patch.components; ++k) {
        const Pair axis = k == 0 ? Pair{c, -s} : Pair{s, c};
        const double east = axis[0] * station.sigma[0];
        const double north = axis[1] * station.sigma[1];
        velocities(i, k) = axis[0] * station.velocity[0] + axis[1] * station.velocity[1];
        error_variances(i, k) = east * east + north * north + 2 * station.corr * east * north;
      }
    }
  }
};

/// The distance of each row from a centre.
std::vector<double> distances(const Matrix& rows, const Pair& centre) {
  std::vector<double> result(rows.rows());
  for (std::size_t i = 0; i < result.size(); ++i) {
    for (std::size_t k = 0; k < rows.cols(); ++k) result[i] += (rows(i, k) - centre[k]) * (rows(i, k) - centre[k]);
    result[i] = std::sqrt(result[i]);
  }
  return result;
}

/// The centre and scatter of rows, both proof against outliers and against a turn of the axes.
struct Spread {
  Pair centre{};
  std::array<Pair, 2> covariance{};

  explicit Spread(const Matrix& rows) {
    std::vector<double> weights(rows.rows(), 1);
    for (int pass = 0; pass < 8; ++pass) {  // Weiszfeld's iteration towards the spatial median.
      for (std::size_t k = 0; k < rows.cols(); ++k) centre[k] = dot(weights, rows.col(k)) / sum(weights);
      std::ranges::transform(distances(rows, centre), weights.begin(), [](double d) { return 1 / (d + 0.01); });
    }
    const std::vector<double> sizes = distances(rows, centre);
    const double cap = 3 * quantile(sizes, 0.8) + 1e-9;
    Matrix capped(rows.rows(), 2);
    for (std::size_t k = 0; k < rows.cols(); ++k) {
      for (std::size_t i = 0; i < rows.rows(); ++i) {
        capped(i, k) = (rows(i, k) - centre[k]) / std::max(1.0, sizes[i] / cap);
      }
    }
    for (std::size_t i = 0; i < 4; ++i) {
      const auto a = capped.col(i / 2);
      const auto b = capped.col(i % 2);
      covariance[i / 2][i % 2] = dot(a, b) / static_cast<double>(a.size()) - mean(a) * mean(b);
    }
  }

  [[nodiscard]] double principal_angle() const {
    return std::atan2(2 * covariance[0][1], covariance[0][0] - covariance[1][1]) / 2;
  }
};

/// Along the principal axes of the velocities or, for a vertical field, of the sites. Neither depends on north.
Chart principal_chart(const Network& patch, double radius) {
  const Frame& centre = patch.stations.front().frame;
  const Charted plain(patch, Chart(centre, radius));
  return {centre, radius, Spread(patch.is_horizontal() ? plain.velocities : plain.sites).principal_angle()};
}

class LocalModel final : public Field {
 public:
  LocalModel(const Chart& chart, const Matrix& sites, Parameters theta, std::vector<Component> components)
      : chart_(chart),
        correlation_(shape, ellipse(log_length, log_stretch, shear)(theta).map, sites),
        components_(std::move(components)),
        nugget_(std::exp(2 * theta[log_nugget])),
        error_scale_(std::exp(2 * theta[log_error_scale])) {}

  [[nodiscard]] std::vector<Estimate> at(std::span<const Frame> points, Detail detail, int /*threads*/) const override {
    Matrix positions(points.size(), 2);
    std::vector<Axes> axes;
    axes.reserve(points.size());
    for (const Frame& point : points) {
      const Chart::Place place = chart_.place(point);
      positions(axes.size(), 0) = place.position[0];
      positions(axes.size(), 1) = place.position[1];
      axes.push_back(place.axes);
    }
    std::vector<Estimate> result(points.size(), {.nugget = {nugget_, nugget_}, .error_scale = error_scale_});
    const Cross cross(correlation_, positions, detail);
    for (std::size_t c = 0; c < components_.size(); ++c) components_[c].estimate(c, cross, axes, detail, result);
    if (components_.size() == 1) return result;
    for (std::size_t p = 0; p < points.size(); ++p) to_east_north(result[p], axes[p], detail);
    return result;
  }

 private:
  Chart chart_;
  Correlation correlation_;
  std::vector<Component> components_;
  double nugget_;
  double error_scale_;
};

class Fitter {
 public:
  Fitter(const Network& patch, double radius)
      : chart_(principal_chart(patch, radius)), charted_(patch, chart_), inflation_(patch.stations.size(), 1) {
    const Spread spread(charted_.velocities);
    const double variance = (spread.covariance[0][0] + spread.covariance[1][1]) / static_cast<double>(patch.components);
    const double size = 0.05 + std::sqrt(std::max(0.0, variance));  // mm/yr
    // The length is in patch radii and the nugget in mm/yr. Chosen on Tibet, New Zealand, the western US and Italy.
    priors_ = {{std::log(0.75), 1}, {0, 0.5}, {0, 1}, {std::log(0.4), 1}, {0, 0.5}};
    for (std::size_t k = 0; k < patch.components; ++k) {
      priors_.push_back({std::log(size), 0.8});
      components_.push_back({.centre = spread.centre[k], .offset_variance = offset_ratio * size * size});
      Matrix targets(charted_.velocities.view().col_range(k, 1));
      for (double& value : targets.values()) value -= spread.centre[k];
      const Kernel signal = scaled(log_amplitude + k, stationary(shape, ellipse(log_length, log_stretch, shear)));
      data_.push_back({signal + constant(components_[k].offset_variance), charted_.sites, std::move(targets), {}});
    }
    for (const Prior& prior : priors_) theta_.push_back(prior.mean);
    set_noise();
  }

  void maximize_likelihood(int evaluations) { theta_ = fit_parameters(data_, priors_, theta_, {evaluations, 0.1}); }

  /// One step of expectation-maximisation for Student-t noise: each station's noise grows with its expected squared
  /// error. Returns those errors, in standard deviations.
  std::vector<double> reweight() {
    std::vector<double> squares(inflation_.size());
    for (const Observed& component : data_) {
      const Posterior posterior(component.covariance(theta_).values, component.targets);
      const std::vector<double> precision = posterior.precisions();
      const std::vector<double> noise = component.noise_variances(theta_);
      for (std::size_t i = 0; i < squares.size(); ++i) {
        const double alpha = posterior.weights()(i, 0);
        squares[i] += inflation_[i] * std::max(0.0, 1 + noise[i] * (alpha * alpha - precision[i]));
      }
    }
    for (std::size_t i = 0; i < squares.size(); ++i) {
      inflation_[i] = (degrees_of_freedom + squares[i]) / (degrees_of_freedom + static_cast<double>(data_.size()));
      squares[i] = std::sqrt(squares[i]);
    }
    set_noise();
    return squares;
  }

  [[nodiscard]] LocalParameters parameters(std::vector<double> misfits) const {
    return {theta_, inflation_, std::move(misfits)};
  }

  std::unique_ptr<Field> finish(const LocalParameters& found) && {
    if (found.theta.size() != theta_.size() || found.inflation.size() != inflation_.size() ||
        found.misfits.size() > inflation_.size() || has_missing(found.theta) || has_missing(found.inflation) ||
        has_missing(found.misfits)) {
      throw InputError("the saved model is damaged: its parameters do not fit its stations");
    }
    theta_ = found.theta;
    inflation_ = found.inflation;
    set_noise();
    // Scaling signal and noise alike leaves the estimate as it is, and widens every error.
    const double widening = optimism(theta_.size(), charted_.velocities.values().size());
    for (std::size_t k = 0; k < data_.size(); ++k) {
      Matrix covariance = data_[k].covariance(theta_).values;
      scale(covariance.values(), widening);
      components_[k].posterior = Posterior(std::move(covariance), data_[k].targets);
      components_[k].variance = widening * std::exp(2 * theta_[log_amplitude + k]);
      components_[k].offset_variance *= widening;
    }
    for (const std::size_t noise : {log_nugget, log_error_scale}) theta_[noise] += std::log(widening) / 2;
    return std::make_unique<LocalModel>(chart_, charted_.sites, theta_, std::move(components_));
  }

 private:
  void set_noise() {
    for (std::size_t k = 0; k < data_.size(); ++k) {
      data_[k].noise = {{log_nugget, inflation_}, {log_error_scale, inflation_}};
      multiply(data_[k].noise.back().factors, charted_.error_variances.col(k));
    }
  }

  Chart chart_;
  Charted charted_;
  std::vector<double> inflation_;  ///< Of each station's noise.
  std::vector<Prior> priors_;
  std::vector<double> theta_;
  std::vector<Observed> data_;
  std::vector<Component> components_;
};

}  // namespace

LocalParameters fit_local_model(const Network& patch, double radius, NoiseModel noise) {
  Fitter fitter(patch, radius);
  std::vector<double> misfits;
  if (noise == NoiseModel::gaussian) {
    fitter.maximize_likelihood(25);
  } else {
    for (int round = 0; round < 2; ++round) {
      for (int step = 0; step < 3; ++step) fitter.reweight();
      fitter.maximize_likelihood(10);
    }
    fitter.reweight();
    misfits = fitter.reweight();
  }
  return fitter.parameters(std::move(misfits));
}

std::unique_ptr<Field> local_model(const Network& patch, double radius, const LocalParameters& parameters) {
  return Fitter(patch, radius).finish(parameters);
}

}  // namespace terracast::velocity
