#include "terracast/stats/hypothesis.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "terracast/core/vectorized.hpp"
#include "terracast/stats/distributions.hpp"
#include "terracast/stats/summary.hpp"

namespace terracast {
namespace {

bool has_spread(std::span<const double> sample) { return variance(sample) > 0; }

/// P(rank sum <= statistic) under random signs. Ranks are doubled, so that tied ones are whole too.
double exact_rank_sum_cdf(const std::vector<std::size_t>& doubled_ranks, std::size_t doubled_statistic) {
  std::vector<double> probability(doubled_statistic + 1);
  probability[0] = 1;
  for (const std::size_t rank : doubled_ranks) {
    for (std::size_t sum = doubled_statistic + 1; sum-- > 0;) {
      probability[sum] = (probability[sum] + (sum >= rank ? probability[sum - rank] : 0)) / 2;
    }
  }
  return std::reduce(probability.begin(), probability.end());
}

double lilliefors_p(double distance, double n) {
  const double d = n > 100 ? distance * std::pow(n / 100, 0.49) : distance;
  const double m = std::min(n, 100.0);
  const double tail = std::exp(-7.01256 * d * d * (m + 2.78019) + 2.99587 * d * std::sqrt(m + 2.78019) - 0.122119 +
                               0.974598 / std::sqrt(m) + 1.67997 / m);
  const double k = (std::sqrt(n) - 0.01 + 0.85 / std::sqrt(n)) * distance;
  if (k <= 0.302) return 1;
  if (tail <= 0.1 || k > 0.9) return tail;
  // Quartics in Stephens's statistic, as fitted for the R package nortest (Gross and Ligges).
  const std::array c = k <= 0.5 ? std::array{2.76773, -19.828315, 80.709644, -138.55152, 81.218052}
                                : std::array{-4.901232, 40.662806, -97.490286, 94.029866, -32.355711};
  return c[0] + k * (c[1] + k * (c[2] + k * (c[3] + k * c[4])));
}

std::vector<double> distances_from_median(std::span<const double> sample) {
  std::vector<double> distances(sample.begin(), sample.end());
  const double centre = median(distances);
  for (double& value : distances) value = std::abs(value - centre);
  return distances;
}

std::vector<std::size_t> tested_in_rising_order(std::span<const double> p) {
  std::vector<std::size_t> order;
  for (std::size_t i = 0; i < p.size(); ++i) {
    if (!std::isnan(p[i])) order.push_back(i);
  }
  std::ranges::sort(order, {}, [p](std::size_t i) { return p[i]; });
  return order;
}

}  // namespace

MeanTest t_test(std::span<const double> sample, double level) {
  const double centre = mean(sample);
  if (!has_spread(sample)) return {.mean = centre};
  const auto n = static_cast<double>(sample.size());
  const double deviation = std::sqrt(variance(sample));
  const double error = deviation / std::sqrt(n);
  const double half_width = student_critical(level, n - 1) * error;
  return {.mean = centre,
          .lo = centre - half_width,
          .hi = centre + half_width,
          .t = centre / error,
          .p = student_two_sided_p(centre / error, n - 1),
          .cohen_d = centre / deviation};
}

TestResult diebold_mariano(std::span<const double> differences, std::size_t lags) {
  if (!has_spread(differences) || lags >= differences.size()) return {};
  const double centre = mean(differences);
  std::vector<double> centred(differences.begin(), differences.end());
  for (double& value : centred) value -= centre;
  const std::span<const double> u = centred;
  double sum = dot(u, u);
  for (std::size_t lag = 1; lag <= lags; ++lag) {
    const double weight = 1 - static_cast<double>(lag) / static_cast<double>(lags + 1);
    sum += 2 * weight * dot(u.subspan(lag), u.first(u.size() - lag));
  }
  const auto n = static_cast<double>(u.size());
  const double statistic = centre * n / std::sqrt(sum);
  return {statistic, student_two_sided_p(statistic, n - 1)};
}

TestResult wilcoxon(std::span<const double> differences) {
  std::vector<double> values(differences.begin(), differences.end());
  std::erase(values, 0.0);
  if (values.empty()) return {};
  std::ranges::sort(values, {}, [](double value) { return std::abs(value); });
  std::vector<std::size_t> doubled_ranks;
  std::size_t doubled_positive_sum = 0;
  double rank_variance = 0;
  for (std::size_t first = 0, last = 0; first < values.size(); first = last) {
    while (last < values.size() && std::abs(values[last]) == std::abs(values[first])) ++last;
    const std::size_t rank = first + last + 1;
    for (std::size_t i = first; i < last; ++i) {
      doubled_ranks.push_back(rank);
      if (values[i] > 0) doubled_positive_sum += rank;
      rank_variance += std::pow(static_cast<double>(rank) / 4, 2);
    }
  }
  const std::size_t doubled_total = values.size() * (values.size() + 1);
  const std::size_t doubled = std::min(doubled_positive_sum, doubled_total - doubled_positive_sum);
  const double statistic = static_cast<double>(doubled) / 2;
  const double lower_tail =
      values.size() <= 50 ? exact_rank_sum_cdf(doubled_ranks, doubled)
                          : normal_cdf((statistic - static_cast<double>(doubled_total) / 4) / std::sqrt(rank_variance));
  return {statistic, std::min(1.0, 2 * lower_tail)};
}

TestResult lilliefors(std::span<const double> sample) {
  if (sample.size() < 5 || !has_spread(sample)) return {};
  std::vector<double> sorted(sample.begin(), sample.end());
  std::ranges::sort(sorted);
  const double centre = mean(sample);
  const double deviation = std::sqrt(variance(sample));
  const auto n = static_cast<double>(sample.size());
  double distance = 0;
  for (std::size_t i = 0; i < sorted.size(); ++i) {
    const double above_step = normal_cdf((sorted[i] - centre) / deviation) - static_cast<double>(i) / n;
    distance = std::max({distance, above_step, 1 / n - above_step});
  }
  return {distance, lilliefors_p(distance, n)};
}

TestResult levene(std::span<const double> a, std::span<const double> b) {
  const std::vector<double> u = distances_from_median(a);
  const std::vector<double> v = distances_from_median(b);
  if (!has_spread(u) && !has_spread(v)) return {};
  const auto m = static_cast<double>(a.size());
  const auto n = static_cast<double>(b.size());
  const double pooled = ((m - 1) * variance(u) + (n - 1) * variance(v)) / (m + n - 2);
  const double t = (mean(u) - mean(v)) / std::sqrt(pooled * (1 / m + 1 / n));
  return {t * t, student_two_sided_p(t, m + n - 2)};  // For two groups, F is the square of t.
}

std::vector<double> adjust_fdr(std::span<const double> p) {
  const std::vector<std::size_t> order = tested_in_rising_order(p);
  std::vector<double> adjusted(p.size(), missing);
  double least = 1;
  for (std::size_t rank = order.size(); rank > 0; --rank) {
    least = std::min(least, p[order[rank - 1]] * static_cast<double>(order.size()) / static_cast<double>(rank));
    adjusted[order[rank - 1]] = least;
  }
  return adjusted;
}

std::vector<double> adjust_bonferroni(std::span<const double> p) {
  const std::vector<std::size_t> tested = tested_in_rising_order(p);
  std::vector<double> adjusted(p.size(), missing);
  for (const std::size_t i : tested) adjusted[i] = std::min(1.0, p[i] * static_cast<double>(tested.size()));
  return adjusted;
}

}  // namespace terracast
