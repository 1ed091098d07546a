#pragma once

#include <array>
#include <vector>

#include "profile.hpp"

namespace terracast::soil {

/// The fitted bucket, one that water crosses sooner and one that needs more of it. A regression picks the mix.
inline constexpr std::size_t bucket_count = 3;
using PerBucket = std::array<double, bucket_count>;

/// Follows one depth step by step: its recent scaled moisture, its neighbours', and the buckets' stores.
class Tracker {
 public:
  static constexpr std::size_t trend_count = 12;

  /// The buckets, run on from the latest cutoff.
  struct Run {
    PerBucket moisture;
    std::array<Bucket::Stores, bucket_count> stores;
  };

  /// @param horizon  the greatest age that hindcast() will be asked for.
  Tracker(const Profile& profile, std::size_t horizon);

  /// Takes the history's last row. Returns false until the depth has had a reading.
  bool update(SeriesView history);

  [[nodiscard]] bool is_wintry() const { return surroundings_.conditions().wintry; }
  /// The latest reading.
  [[nodiscard]] double moisture() const { return past_.front()[0]; }
  /// Recent rises and falls of this depth and its neighbours, and its distance from its 2- and 10-day means.
  [[nodiscard]] std::array<double, trend_count> trends() const;
  /// The typical fall in a day, lately; 0 while the soil is wetting.
  [[nodiscard]] double drying() const;
  /// The median, over the last week, of the change from this time of day to that `lead` steps on.
  [[nodiscard]] double daily_cycle(std::size_t lead) const;

  [[nodiscard]] Run start() const { return {hindcasts_[0].moisture, stores_}; }
  /// One step on, with this rain in mm and the latest conditions.
  void advance(Run& run, double rain) const;
  /// Where the buckets, started from the reading `age` steps ago, have got to with the rain that really fell.
  [[nodiscard]] const PerBucket& hindcast(std::size_t age) const { return hindcasts_[age].moisture; }

 private:
  struct Hindcast {
    PerBucket moisture{};
    double evaporation = 0;
  };

  const Profile* profile_;
  std::size_t day_;
  std::size_t horizon_;
  Surroundings surroundings_;
  std::vector<Bucket> buckets_;
  std::array<Bucket::Stores, bucket_count> stores_{};
  Recent<Hindcast> hindcasts_;
  std::vector<Recent<double>> past_;
  RunningMean two_day_mean_;
  RunningMean ten_day_mean_;
};

}  // namespace terracast::soil
