#pragma once

#include <array>
#include <span>
#include <vector>

#include "terracast/core/archive.hpp"
#include "terracast/workflows/velocity/network.hpp"

namespace terracast::velocity {

/// What to compute beside the velocity.
struct Detail {
  bool errors = false;
  bool gradient = false;
};

/// A field at one point, in that point's east and north. A vertical field uses the first component only.
struct Estimate {
  Pair velocity{};  ///< mm/yr
  /// On the sphere, in mm/yr per km: east by east, east by north, north by east, north by north.
  std::array<double, 4> gradient{};
  std::array<Pair, 2> covariance{};
  std::array<std::array<double, 4>, 4> gradient_covariance{};
  /// A new observation with the stated error s scatters about the field with variance nugget + error_scale s^2.
  Pair nugget{};
  double error_scale = 0;
};

/// A station that its neighbours contradict.
struct Suspect {
  std::size_t row = 0;  ///< In the input.
  double score = 0;     ///< Its misfit in standard deviations of the local noise; infinite if it was left out.
};

/// A fitted velocity field. It is immutable, so threads may share it.
class Field {
 public:
  virtual ~Field() = default;

  [[nodiscard]] virtual std::vector<Estimate> at(std::span<const Frame> points, Detail detail, int threads) const = 0;
  /// Worst first. Only robust methods have any.
  [[nodiscard]] virtual std::vector<Suspect> suspects() const { return {}; }
  /// What a saved model keeps beside the stations. A method that is quick to fit keeps nothing.
  [[nodiscard]] virtual Stored learnt() const { return {}; }
};

}  // namespace terracast::velocity
