#include "snapshot.hpp"

#include <algorithm>
#include <cmath>

namespace terracast::ztd {

double fit_memory(std::span<const Residuals> stations, double variance) {
  constexpr double hour = 3600;
  constexpr std::size_t pairs_per_station = 2000;
  // The mean squared change over dt is about 2 variance dt / memory. Ten hours at the usual rate are the prior.
  double seconds = 10 * hour;
  double squares = 2 * variance * seconds / (36 * hour);
  for (const Residuals& station : stations) {
    const std::size_t stride = station.times.size() / pairs_per_station + 1;
    for (std::size_t i = 0; i < station.times.size(); i += stride) {
      const auto later = std::ranges::lower_bound(station.times, station.times[i] + std::chrono::hours{1});
      if (later == station.times.end() || *later > station.times[i] + std::chrono::hours{6}) continue;
      seconds += static_cast<double>((*later - station.times[i]).count());
      squares +=
          std::pow(station.values[static_cast<std::size_t>(later - station.times.begin())] - station.values[i], 2);
    }
  }
  return std::clamp(2 * variance * seconds / squares, 6 * hour, 96 * hour);
}

std::span<const Reading> Snapshots::at(Time time) {
  for (std::size_t s = 0; s < stations_.size(); ++s) {
    const Residuals& station = stations_[s];
    std::size_t& next = next_[s];
    const std::size_t count = station.times.size();
    if (next < count && station.times[next] < time) ++next;
    if (next < count && station.times[next] < time) {
      next = static_cast<std::size_t>(std::ranges::lower_bound(station.times, time) - station.times.begin());
    }
    if (next < count && station.times[next] == time) {
      readings_[s] = {station.values[next], 1};
      continue;
    }
    const auto correlation = [&](std::size_t i) {
      return std::exp(-std::abs(static_cast<double>((station.times[i] - time).count())) / memory_);
    };
    const double before = next > 0 ? correlation(next - 1) : 0;
    const double after = next < count ? correlation(next) : 0;
    const double scale = 1 / (1 - before * before * after * after);
    const double from_before = before * (1 - after * after) * scale;
    const double from_after = after * (1 - before * before) * scale;
    readings_[s] = {from_before * station.values[std::max<std::size_t>(next, 1) - 1] +
                        from_after * station.values[std::min(next, count - 1)],
                    from_before * before + from_after * after};
  }
  return readings_;
}

}  // namespace terracast::ztd
