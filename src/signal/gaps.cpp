#include "terracast/signal/gaps.hpp"

#include <cmath>
#include <vector>

namespace terracast {
namespace {

/// Lagrange's polynomial through the signal's values at `nodes`.
double interpolate(std::span<const double> signal, const std::vector<std::size_t>& nodes, std::size_t at) {
  double sum = 0;
  for (const std::size_t node : nodes) {
    double term = signal[node];
    for (const std::size_t other : nodes) {
      if (other == node) continue;
      const auto origin = static_cast<double>(other);
      term *= (static_cast<double>(at) - origin) / (static_cast<double>(node) - origin);
    }
    sum += term;
  }
  return sum;
}

}  // namespace

void carry_forward(std::span<double> signal, double before) {
  for (double& value : signal) value = before = std::isnan(value) ? before : value;
}

void fill_gaps(std::span<double> signal) {
  for (std::size_t first = 1; first < signal.size(); ++first) {
    if (!std::isnan(signal[first])) continue;
    std::size_t end = first;
    while (std::isnan(signal[end])) ++end;
    std::vector<std::size_t> nodes{first - 1, end};
    if (first >= 2) nodes.push_back(first - 2);
    if (end + 1 < signal.size() && !std::isnan(signal[end + 1])) nodes.push_back(end + 1);
    for (std::size_t i = first; i < end; ++i) signal[i] = interpolate(signal, nodes, i);
  }
}

}  // namespace terracast
