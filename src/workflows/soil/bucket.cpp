#include "bucket.hpp"

#include <numbers>
#include <set>
#include <vector>

#include "terracast/core/matrix.hpp"
#include "terracast/core/vectorized.hpp"
#include "terracast/optim/residuals.hpp"

namespace terracast::soil {
namespace {

constexpr std::size_t most_origins = 1000;
/// The weight of a unit of distance from the prior, for each parameter.
constexpr Bucket::Parameters stiffness{1, 1, 1, 1, 1, 1, 3, 3, 3, 2, 1, 1, 2};

TERRACAST_VECTORIZED void advance(const Bucket bucket, std::span<double> u, std::span<const double> evaporation,
                                  std::span<const double> wetting, std::size_t stride) {
  for (std::size_t i = 0; i < u.size(); ++i) u[i] = bucket.next(u[i], evaporation[i], wetting[i * stride]);
}

class Misfit {
 public:
  Misfit(const BucketHistory& history, const Bucket::Parameters& prior, std::size_t day)
      : history_(history), prior_(prior), step_days_(1 / static_cast<double>(day)), leads_{1, day, 3 * day, 7 * day} {
    const std::size_t usable = history.moisture.size() - std::min(history.moisture.size(), 7 * day);
    stride_ = 1 + 2 * (usable / (2 * most_origins));  // Odd, so that the origins visit every hour of the day.
    for (std::size_t row = 0; row < usable; row += stride_) {
      start_.push_back(history.moisture[row]);
      warmth_.push_back(history.conditions[row].warmth);
    }
    for (const std::size_t lead : leads_) {
      double squares = 0;
      double count = 1e-9;
      for (std::size_t i = 0; i < start_.size(); ++i) {
        const double change = history.moisture[i * stride_ + lead] - start_[i];
        squares += std::isnan(change) ? 0 : change * change;
        count += std::isnan(change) ? 0 : 1;
      }
      weights_.push_back(1 / (std::sqrt(squares / count) + 1e-3));
    }
  }

  std::vector<double> operator()(std::span<const double> parameters) const {
    const Bucket bucket(parameters, step_days_);
    std::vector<double> wetting(history_.rain.size());
    Bucket::Stores stores;
    for (std::size_t row = 0; row < wetting.size(); ++row)
      wetting[row] = bucket.wetting(stores, history_.rain[row], history_.conditions[row]);
    std::vector<double> evaporation = warmth_;
    for (double& value : evaporation) value = bucket.evaporation(value);

    std::vector<double> residuals;
    residuals.reserve(leads_.size() * start_.size() + prior_.size());
    std::vector<double> u = start_;
    auto weight = weights_.begin();
    for (std::size_t lead = 1; !u.empty() && lead <= *leads_.rbegin(); ++lead) {
      advance(bucket, u, evaporation, std::span(wetting).subspan(lead), stride_);
      if (!leads_.contains(lead)) continue;
      for (std::size_t i = 0; i < u.size(); ++i) {
        const double observed = history_.moisture[i * stride_ + lead];

        if (!std::isnan(observed - start_[i])) residuals.push_back((u[i] - observed) * *weight);
      }
      ++weight;
    }
    for (std::size_t j = 0; j < prior_.size(); ++j) residuals.push_back((parameters[j] - prior_[j]) * stiffness[j]);
    return residuals;
  }

 private:
  BucketHistory history_;
  Bucket::Parameters prior_;
  double step_days_;
  std::set<std::size_t> leads_;
  std::size_t stride_ = 1;
  std::vector<double> start_;
  std::vector<double> warmth_;
  std::vector<double> weights_;
};

}  // namespace

// In the order of the members: mm above the probe, their drying, the gain per mm, evaporation, drainage, routing, the
// three levels of u, seasonality, the logit of the share that bypasses the routing, mm of melt per degree-day,
// and the share of the deficit above that rain must make up.
Bucket::Parameters Bucket::prior(double depth_cm) {
  const double depth = std::max(depth_cm, 1.0);
  return {std::log(1 + depth / 4),
          std::log(0.1),
          std::log(0.03),
          std::log(0.03),
          std::log(0.4),
          std::log(40 / depth),
          0,
          0.7,
          1.1,
          0.3,
          -3,
          std::numbers::ln2,
          std::log(0.2)};
}

// Rates are per day, and positive parameters are held as logarithms.
Bucket::Bucket(std::span<const double> parameters, double step_days)
    : room_above_(std::exp(parameters[0])),
      kept_above_(std::exp(-std::exp(parameters[1]) * step_days)),
      gain_(std::exp(parameters[2])),
      evaporation_(std::exp(parameters[3]) * step_days),
      drainage_(-std::expm1(-std::exp(parameters[4]) * step_days)),
      routing_(-std::expm1(-std::exp(parameters[5]) * step_days)),
      dry_(parameters[6]),
      capacity_(parameters[7]),
      saturated_(parameters[8]),
      seasonality_(parameters[9]),
      bypass_(1 / (1 + std::exp(-parameters[10]))),
      melt_(std::exp(parameters[11]) * step_days),
      deficit_share_(std::exp(parameters[12])) {}

Bucket Bucket::varied(double room, double gain, double routing) const {
  Bucket other = *this;
  other.room_above_ *= room;
  other.deficit_share_ *= room;
  other.gain_ *= gain;
  other.routing_ = 1 - std::pow(1 - routing_, routing);
  return other;
}

double Bucket::wetting(Stores& stores, double rain, const Conditions& conditions) const {
  const double snowfall = rain * std::clamp((2 - conditions.temperature) / 3, 0.0, 1.0);
  const double melt = std::min(stores.snow, melt_ * std::max(conditions.temperature, 0.0));
  stores.snow += snowfall - melt;
  stores.above = stores.above * kept_above_ + rain - snowfall + melt;
  const double spill = std::max(stores.above - room_above_ - deficit_share_ * conditions.deficit, 0.0);
  stores.above -= spill;
  stores.routed += spill * (1 - bypass_);
  const double flow = routing_ * stores.routed;
  stores.routed -= flow;
  const double water = gain_ * (flow + spill * bypass_);
  return water < 1e-6 ? water : -std::expm1(-water);
}

Bucket::Parameters fit_bucket(const BucketHistory& history, double depth_cm, std::size_t steps_per_day) {
  Bucket::Parameters parameters = Bucket::prior(depth_cm);
  std::ranges::copy(
      minimize_residuals(Misfit(history, parameters, steps_per_day), {parameters.begin(), parameters.end()}),
      parameters.begin());
  return parameters;
}

}  // namespace terracast::soil
