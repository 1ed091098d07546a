#include <algorithm>
#include <cmath>

#include "methods_impl.hpp"
#include "residuals.hpp"
#include "snapshot.hpp"
#include "terracast/core/error.hpp"
#include "terracast/core/linalg.hpp"
#include "terracast/core/vectorized.hpp"
#include "terracast/geo/neighbours.hpp"
#include "terracast/gp/outliers.hpp"

namespace terracast::ztd {
namespace {

constexpr std::size_t most_stations = 5000;
constexpr std::size_t most_fitted = 300;  // Stations, and epochs, from which the parameters are estimated.
constexpr double full_reach = 1500;       // km from the nearest station; the correction ends at twice this.
constexpr double screening_limit = 5;     // Standard deviations of a leave-one-out residual.
constexpr double least_explained = 0.01;  // A reading that explains less is no reading.
constexpr double infinity = std::numeric_limits<double>::infinity();

// Logarithms of mm and km. Each part has an amplitude at sea level, a horizontal and a vertical length, and the height
// over which its amplitude falls by e.
enum Parameter : std::uint8_t { broad = 0, fine = 4, nugget = 8 };

Kernel part(Shape shape, std::size_t first) {
  return scaled(first,
                falling(3, first + 3) * stationary(shape, lengths({first + 1, first + 1, first + 1, first + 2})));
}

const Kernel& kernel() {
  static const Kernel both = part(Shape::matern32, broad) + part(Shape::exponential, fine);
  return both;
}

std::vector<Prior> priors() {
  const auto around = [](double usual, double least, double most) {
    return Prior{std::log(usual), 1, std::log(least), std::log(most)};
  };
  return {around(38, 1, 200),   around(400, 50, 2000), around(2.5, 0.2, 60), around(4, 1, 50),  around(12, 0.3, 100),
          around(100, 3, 3000), around(2, 0.1, 100),   around(4, 1, 50),     around(2, 0.5, 30)};
}

/// Earth-centred position on the sphere, then height; all in km.
Matrix coordinates(std::span<const Location> locations) {
  Matrix result(locations.size(), 4);
  for (std::size_t i = 0; i < locations.size(); ++i) {
    const Vector3 up = frame_at(locations[i].lon, locations[i].lat).up;
    for (std::size_t axis = 0; axis < 3; ++axis) result(i, axis) = earth_radius * up[axis];
    result(i, 3) = locations[i].height / 1000;
  }
  return result;
}

Observed observed_at(std::span<const Residuals> stations) {
  std::vector<Location> locations;
  for (const Residuals& station : stations) locations.push_back(station.location);
  return {kernel(), coordinates(locations), {}, {{nugget, std::vector(stations.size(), 1.0)}}};
}

Matrix precision_of(const Observed& data, Parameters theta) {
  return Posterior(data.covariance(theta).values, Matrix(data.sites.rows(), 0)).precision();
}

/// Evenly spread among all readings, and six hours apart or more: closer epochs show the same weather, and would
/// outweigh the priors without adding evidence.
std::vector<Time> sample_times(std::span<const Residuals> stations) {
  std::vector<Time> times;
  for (const Residuals& station : stations) {
    for (std::size_t i = 0; i < station.times.size(); i += station.times.size() / most_fitted + 1) {
      times.push_back(station.times[i]);
    }
  }
  std::ranges::sort(times);
  std::vector<Time> chosen;
  for (std::size_t i = 0; i < times.size(); i += times.size() / most_fitted + 1) {
    if (chosen.empty() || times[i] >= chosen.back() + std::chrono::hours{6}) chosen.push_back(times[i]);
  }
  return chosen;
}

struct Fitted {
  std::vector<double> theta;
  double optimism = 1;
};

struct Learnt {
  double base_variance = 0;
  double memory = 0;
  Fitted covariance{};

  void store(Archive& archive) {
    archive("base_variance", base_variance)("memory", memory)("theta", covariance.theta)("optimism",
                                                                                         covariance.optimism);
    archive.require(base_variance > 0 && memory > 0 && covariance.optimism > 0 &&
                    covariance.theta.size() == priors().size() && !has_missing(covariance.theta));
  }
};

/// By maximum likelihood under weak priors, with epochs taken as independent and screened with the priors' means.
Fitted fit_covariance(std::span<const Residuals> all, double memory) {
  const std::size_t count = std::min(all.size(), most_fitted);
  std::vector<Residuals> stations;
  for (std::size_t i = 0; i < count; ++i) stations.push_back(all[i * all.size() / count]);
  std::vector<double> start;
  for (const Prior& prior : priors()) start.push_back(prior.mean);
  if (count < 3) return {start};  // Two stations cannot tell one scale from another.

  std::vector data{observed_at(stations)};
  const Matrix precision = precision_of(data[0], start);
  const std::vector<Time> times = sample_times(stations);
  Matrix& targets = data[0].targets = Matrix(count, times.size());
  Snapshots snapshots(stations, memory);
  for (std::size_t t = 0; t < times.size(); ++t) {
    Matrix values(count, 1);
    std::vector<double> extra(count, infinity);
    for (std::size_t i = 0; const Reading& reading : snapshots.at(times[t])) {
      values(i, 0) = reading.value;
      if (reading.explained > 0.98) extra[i] = 0;
      ++i;
    }
    targets.place(values, 0, t);
    const Screened epoch = screen_sites(precision, values, std::move(extra), screening_limit);
    for (const std::size_t i : epoch.inverse.sites()) targets(i, t) = missing;
  }
  const auto values = static_cast<std::size_t>(
      std::ranges::count_if(targets.values(), [](double value) { return !std::isnan(value); }));
  return {fit_parameters(data, priors(), start, {40, 1e-4 * static_cast<double>(values)}),
          optimism(start.size(), values)};
}

class NetworkProcess final : public ResidualModel {
 public:
  NetworkProcess(std::vector<Residuals> stations, const Learnt& learnt)
      : stations_(std::move(stations)),
        base_variance_(learnt.base_variance),
        memory_(learnt.memory),
        fitted_(learnt.covariance),
        data_(observed_at(stations_)),
        precision_(precision_of(data_, fitted_.theta)),
        variances_(prior_variances(data_.sites)),
        index_(positions_of(stations_)) {}

  [[nodiscard]] Stored learnt() const override { return stored(Learnt{base_variance_, memory_, fitted_}); }

  [[nodiscard]] Corrections at(std::span<const Location> sites, std::span<const Query> queries,
                               std::span<const Residuals> /*answers*/) const override {
    const Targets targets = prepare(sites);
    Corrections result{std::vector<Correction>(queries.size()), std::vector<std::size_t>(stations_.size())};
    Losses losses(precision_, targets.cross);
    Snapshots snapshots(stations_, memory_);
    for (std::size_t first = 0, end = 0; first < queries.size(); first = end) {
      std::vector<std::size_t> wanted;
      for (; end < queries.size() && queries[end].time == queries[first].time; ++end) {
        wanted.push_back(queries[end].site);
      }
      predict(snapshots.at(queries[first].time), targets, losses, wanted, std::span(result.values).subspan(first),
              result.screened);
    }
    return result;
  }

 private:
  /// What does not change from epoch to epoch.
  struct Targets {
    Matrix cross;  ///< k, one column per site.
    std::vector<double> prior;
    std::vector<double> unexplained{};  ///< With every station present.
    std::vector<double> nearness{};
  };

  /// Of an observation at each point.
  [[nodiscard]] std::vector<double> prior_variances(MatrixView points) const {
    std::vector<double> result = variances(kernel(), fitted_.theta, points);
    for (double& variance : result) variance += std::exp(2 * fitted_.theta[nugget]);
    return result;
  }

  [[nodiscard]] Targets prepare(std::span<const Location> sites) const {
    const Matrix points = coordinates(sites);
    Targets targets{covariances(kernel(), fitted_.theta, data_.sites, points), prior_variances(points)};
    const std::vector<double> explained = quadratic_forms(precision_, targets.cross);
    for (std::size_t i = 0; i < sites.size(); ++i) {
      targets.unexplained.push_back(targets.prior[i] - explained[i]);
      targets.nearness.push_back(fade(index_.nearest(frame_at(sites[i].lon, sites[i].lat).up).distance, full_reach));
    }
    return targets;
  }

  /// The field is split into the part that the freshest station could know, and the rest, which no station knows and
  /// which therefore does not average out. Staler stations observe the first part with extra noise.
  void predict(std::span<const Reading> readings, const Targets& targets, Losses& losses,
               std::span<const std::size_t> wanted, std::span<Correction> out,
               std::vector<std::size_t>& screened) const {
    const double known = std::ranges::max(readings, {}, &Reading::explained).explained;
    if (known < least_explained * least_explained) {
      std::ranges::fill(out.first(wanted.size()), Correction{0, base_variance_});
      return;
    }
    Matrix values(readings.size(), 1);
    std::vector<double> extra(readings.size(), infinity);
    for (std::size_t i = 0; i < readings.size(); ++i) {
      if (readings[i].explained < least_explained * known) continue;
      const double staleness = known / readings[i].explained;
      values(i, 0) = readings[i].value * staleness;
      extra[i] = staleness > 1 + 1e-9 ? variances_[i] * (staleness - 1) : 0;
    }
    const Screened epoch = screen_sites(precision_, values, std::move(extra), screening_limit);
    for (const std::size_t i : epoch.dropped) ++screened[i];
    const std::vector<double> lost = losses.of(epoch.inverse, wanted);
    for (std::size_t q = 0; q < wanted.size(); ++q) {
      const std::size_t site = wanted[q];
      const double left = targets.unexplained[site] + lost[q];
      // A calm epoch says little about places that the network does not reach.
      const double unreached = std::pow(left / targets.prior[site], 2);
      const double plug_in = left * std::lerp(epoch.roughness, std::max(epoch.roughness, 1.0), unreached);
      const double variance = std::min(fitted_.optimism * plug_in, std::max(plug_in, base_variance_));
      // Pressure varies more broadly than the delay, so a correlation of 0.8 with the truth already carries all of it.
      const double correlation = std::sqrt(known * std::max(0.0, 1 - left / targets.prior[site]));
      out[q] = faded({dot(targets.cross.col(site), epoch.weights.values()), std::lerp(base_variance_, variance, known),
                      std::min(1.0, correlation / 0.8)},
                     targets.nearness[site], base_variance_);
    }
  }

  std::vector<Residuals> stations_;
  double base_variance_;
  double memory_;
  Fitted fitted_;
  Observed data_;
  Matrix precision_;
  std::vector<double> variances_;
  NeighbourIndex index_;
};

}  // namespace

std::unique_ptr<ResidualModel> network_process(std::vector<Residuals> stations, const SpaceSettings& settings,
                                               const Context& /*context*/) {
  if (stations.size() > most_stations) {
    throw InputError("{} stations are more than the limit of {}; keep those of your region", stations.size(),
                     most_stations);
  }
  Learnt learnt = settings.learnt == nullptr ? Learnt{base_variance(stations, settings.base_error)}
                                             : loaded<Learnt>(*settings.learnt);
  if (settings.learnt == nullptr) {
    learnt.memory = fit_memory(stations, learnt.base_variance);
    learnt.covariance = fit_covariance(stations, learnt.memory);
  }
  return std::make_unique<NetworkProcess>(std::move(stations), learnt);
}

}  // namespace terracast::ztd
