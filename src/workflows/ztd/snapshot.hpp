#pragma once

#include "terracast/workflows/ztd/residual_model.hpp"

/// A station's residual at any time, as a process whose correlation decays as exp(-|dt| / memory).
namespace terracast::ztd {

struct Reading {
  double value = 0;      ///< The expected residual.
  double explained = 0;  ///< The fraction of its variance that the station's readings explain: 1 at one of them.
};

/// In seconds: from the changes within six hours, or a day and a half if there are too few.
[[nodiscard]] double fit_memory(std::span<const Residuals> stations, double variance);

/// Reads every station at times that do not fall.
class Snapshots {
 public:
  Snapshots(std::span<const Residuals> stations, double memory)
      : stations_(stations), memory_(memory), next_(stations.size()), readings_(stations.size()) {}

  /// Valid until the next call.
  [[nodiscard]] std::span<const Reading> at(Time time);

 private:
  std::span<const Residuals> stations_;
  double memory_;
  std::vector<std::size_t> next_;  ///< Each station's first reading at or after the last time.
  std::vector<Reading> readings_;
};

}  // namespace terracast::ztd
