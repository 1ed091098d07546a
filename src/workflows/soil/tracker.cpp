#include "tracker.hpp"

#include <algorithm>
#include <cmath>

namespace terracast::soil {
namespace {

double median_of(std::span<double> values) {
  std::ranges::sort(values);
  return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

}  // namespace

Tracker::Tracker(const Profile& profile, std::size_t horizon)
    : profile_(&profile),
      day_(profile.steps_per_day),
      horizon_(horizon),
      surroundings_(profile),
      hindcasts_(horizon, {}),
      two_day_mean_(2 * static_cast<double>(day_)),
      ten_day_mean_(10 * static_cast<double>(day_)) {
  const Bucket fitted(profile.bucket, 1 / static_cast<double>(day_));
  buckets_ = {fitted, fitted.varied(0.22, 1, 2.7), fitted.varied(2.7, 1.65, 1)};
}

bool Tracker::update(SeriesView history) {
  const std::size_t row = history.size() - 1;
  surroundings_.update(history, row);
  PerBucket wetting{};
  for (std::size_t b = 0; b < bucket_count; ++b)
    wetting[b] = buckets_[b].wetting(stores_[b], surroundings_.rain(), surroundings_.conditions());
  if (past_.empty() && std::isnan(history.values(row, 0))) return false;

  for (std::size_t d = 0; d < profile_->depths.size(); ++d) {
    const double reading = profile_->depths[d](history.values(row, profile_->depths[d].variable));
    if (past_.size() == d) past_.emplace_back(8 * day_, reading);
    const double before = past_[d][0];
    past_[d].push() = std::isnan(reading) ? before : reading;
  }
  two_day_mean_.add(moisture());
  ten_day_mean_.add(moisture());

  hindcasts_.push() = {{moisture(), moisture(), moisture()},
                       buckets_.front().evaporation(surroundings_.conditions().warmth)};
  for (std::size_t age = 1; age <= horizon_; ++age) {
    Hindcast& hindcast = hindcasts_[age];
    for (std::size_t b = 0; b < bucket_count; ++b)
      hindcast.moisture[b] = buckets_[b].next(hindcast.moisture[b], hindcast.evaporation, wetting[b]);
  }
  return true;
}

std::array<double, Tracker::trend_count> Tracker::trends() const {
  const std::array lags{std::size_t{1}, std::max<std::size_t>(day_, 2), 3 * day_};
  std::array<double, trend_count> trends{moisture() - two_day_mean_(), moisture() - ten_day_mean_()};
  std::size_t next = 2;
  for (const std::size_t lag : lags) {
    trends[next++] = std::max(moisture() - past_.front()[lag], 0.0);
    trends[next++] = std::min(moisture() - past_.front()[lag], 0.0);
  }
  for (const Recent<double>& neighbour : std::span(past_).subspan(1)) {
    for (const std::size_t lag : std::span(lags).first(2)) {
      const double change = neighbour[0] - neighbour[lag];
      trends[next++] = std::isnan(change) ? 0 : change;
    }
  }
  return trends;
}

double Tracker::drying() const {
  std::array<double, 8> storage{};
  const auto changes = std::span(storage).first(std::min(day_, storage.size()));
  for (std::size_t k = 0; k < changes.size(); ++k) {
    const std::size_t age = k * day_ / changes.size();
    changes[k] = past_.front()[age] - past_.front()[age + day_];
  }
  return std::max(-median_of(changes), 0.0);
}

double Tracker::daily_cycle(std::size_t lead) const {
  const std::size_t phase = lead % day_;
  if (phase == 0) return 0;
  std::array<double, 7> changes{};
  for (std::size_t k = 0; k < changes.size(); ++k)
    changes[k] = past_.front()[(k + 1) * day_ - phase] - past_.front()[(k + 1) * day_];
  return median_of(changes);
}

void Tracker::advance(Run& run, double rain) const {
  for (std::size_t b = 0; b < bucket_count; ++b) {
    const double wetting = buckets_[b].wetting(run.stores[b], rain, surroundings_.conditions());
    run.moisture[b] = buckets_[b].next(run.moisture[b], hindcasts_[0].evaporation, wetting);
  }
}

}  // namespace terracast::soil
