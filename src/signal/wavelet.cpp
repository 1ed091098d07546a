#include "terracast/signal/wavelet.hpp"

#include <algorithm>
#include <array>

namespace terracast {
namespace {

// Daubechies (1992), Ten Lectures on Wavelets, table 6.1, N = 6.
constexpr std::array<double, 12> low_pass{0.11154074335010947,   0.49462389039845306,  0.7511339080210954,
                                          0.31525035170919763,   -0.22626469396543983, -0.12976686756726194,
                                          0.09750160558732304,   0.027522865530305727, -0.03158203931748603,
                                          0.0005538422011614961, 0.004777257510945511, -0.0010773010853084796};

std::vector<double> extended(std::span<const double> signal, std::size_t before, std::size_t after) {
  const std::size_t last = signal.size() - 1;
  std::vector<double> result;
  result.reserve(before + signal.size() + after);
  for (std::size_t k = before; k > 0; --k) result.push_back(2 * signal.front() - signal[std::min(k, last)]);
  result.insert(result.end(), signal.begin(), signal.end());
  for (std::size_t k = 1; k <= after; ++k) result.push_back(2 * signal.back() - signal[last - std::min(k, last)]);
  return result;
}

/// The first and last few samples of each level come out wrong; the caller's padding takes them.
void keep_approximation(std::vector<double>& signal, unsigned levels) {
  if (levels == 0) return;
  std::vector<double> coarse((signal.size() - low_pass.size()) / 2 + 1);
  for (std::size_t k = 0; k < low_pass.size(); ++k) {
    for (std::size_t i = 0; i < coarse.size(); ++i) coarse[i] += low_pass[k] * signal[2 * i + k];
  }
  keep_approximation(coarse, levels - 1);
  std::ranges::fill(signal, 0.0);
  for (std::size_t k = 0; k < low_pass.size(); ++k) {
    for (std::size_t i = 0; i < coarse.size(); ++i) signal[2 * i + k] += low_pass[k] * coarse[i];
  }
}

}  // namespace

std::vector<double> wavelet_smooth(std::span<const double> signal, unsigned levels) {
  if (signal.empty()) return {};
  const std::size_t block = std::size_t{1} << levels;
  const std::size_t after = low_pass.size() * block;
  // Whole blocks end at the last sample, so the smoothed end does not depend on where the signal starts.
  const std::size_t before = after + (block - signal.size() % block) % block;
  std::vector<double> padded = extended(signal, before, after);
  keep_approximation(padded, levels);
  const auto kept = std::span(padded).subspan(before, signal.size());
  return {kept.begin(), kept.end()};
}

}  // namespace terracast
