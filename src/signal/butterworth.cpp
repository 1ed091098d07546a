#include "terracast/signal/butterworth.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace terracast {
namespace {

/// One second-order section by the bilinear transform, starting at rest on the first value.
void run_section(std::vector<double>& signal, double period, double damping) {
  const double k = std::tan(std::numbers::pi / period);
  const double a0 = 1 + damping * k + k * k;
  const double a1 = 2 * (k * k - 1) / a0;
  const double a2 = (1 - damping * k + k * k) / a0;
  const double b = k * k / a0;
  const double rest = signal.front();
  double first = 0;
  double second = 0;
  for (double& value : signal) {
    const double in = value - rest;
    const double out = b * in + first;
    first = 2 * b * in - a1 * out + second;
    second = b * in - a2 * out;
    value = out + rest;
  }
}

}  // namespace

std::vector<double> butterworth_low_pass(std::span<const double> signal, double period) {
  if (signal.empty()) return {};
  const std::size_t margin = std::min(signal.size() - 1, static_cast<std::size_t>(3 * period));
  std::vector<double> padded;
  for (std::size_t i = margin; i > 0; --i) padded.push_back(2 * signal.front() - signal[i]);
  padded.insert(padded.end(), signal.begin(), signal.end());
  for (std::size_t i = 1; i <= margin; ++i) padded.push_back(2 * signal.back() - signal[signal.size() - 1 - i]);
  for (int pass = 0; pass < 2; ++pass) {
    for (const double eighths : {1, 3}) run_section(padded, period, 2 * std::cos(eighths * std::numbers::pi / 8));
    std::ranges::reverse(padded);
  }
  const auto kept = std::span(padded).subspan(margin, signal.size());
  return {kept.begin(), kept.end()};
}

}  // namespace terracast
