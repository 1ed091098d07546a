#include "terracast/forecast/decomposer.hpp"

#include <cmath>
#include <string_view>

#include "terracast/optim/optimizers.hpp"
#include "terracast/signal/envelope.hpp"

namespace terracast {
namespace {

constexpr std::size_t most_tuning_values = 1000;
constexpr std::size_t most_remembered = 100'000;

std::size_t fingerprint(std::span<const double> signal) {
  return std::hash<std::string_view>{}(
      {reinterpret_cast<const char*>(signal.data()), signal.size_bytes()});  // NOLINT(*-reinterpret-cast)
}

template <class Map, class Compute>
Map::mapped_type remembered(Map& map, std::mutex& mutex, const typename Map::key_type& key, const Compute& compute) {
  {
    const std::scoped_lock lock(mutex);
    if (const auto found = map.find(key); found != map.end()) return found->second;
  }
  auto value = compute();
  const std::scoped_lock lock(mutex);
  if (map.size() < most_remembered) map.emplace(key, value);
  return value;
}

}  // namespace

Matrix padded_components(std::span<const double> signal, const TvfemdOptions& settings) {
  const Matrix found = tvfemd(signal, settings);
  Matrix all(found.rows(), static_cast<std::size_t>(settings.most_components));
  all.place(found, 0, all.cols() - found.cols());
  return all;
}

TvfemdOptions Decomposer::tuned(std::span<const double> signal, std::uint64_t seed, int threads) {
  const auto settings_at = [this](std::span<const double> point) {
    return TvfemdOptions{options_.bandwidth.value_or(point[0]),
                         options_.order.value_or(static_cast<int>(std::lround(point[1]))), options_.components};
  };
  signal = signal.last(std::min(signal.size(), most_tuning_values));
  const Problem problem{{0.01, 5}, {0.8, 30}, [&](std::span<const double> point) {
                          return envelope_entropy(tvfemd(signal, settings_at(point)));
                        }};
  if (options_.bandwidth && options_.order) return settings_at(problem.lower);
  return remembered(settings_, mutex_, {fingerprint(signal), seed}, [&] {
    return settings_at(
        Ivya().minimize(problem, {.agents = 10, .iterations = 50, .seed = seed, .threads = threads}).point);
  });
}

Matrix Decomposer::tails(std::span<const double> signal, const TvfemdOptions& settings, std::size_t rows) {
  return remembered(tails_, mutex_, {fingerprint(signal), settings.bandwidth, settings.order, rows},
                    [&] { return Matrix(padded_components(signal, settings).view().last_rows(rows)); });
}

}  // namespace terracast
