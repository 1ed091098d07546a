#include <algorithm>
#include <cmath>

#include "search.hpp"
#include "terracast/core/indices.hpp"
#include "terracast/optim/optimizers.hpp"

namespace terracast {
namespace {

class Flock {
 public:
  Flock(Search& search, std::uint64_t seed)
      : search_(&search),
        random_(seed),
        current_(search.scatter(random_)),
        own_best_(current_),
        value_(search.evaluate(current_)),
        own_value_(value_) {}

  void iterate() {
    const std::size_t count = current_.cols();
    const auto fifth = static_cast<std::size_t>(std::lround(0.2 * static_cast<double>(count)));
    std::vector<std::size_t> ranked = first_indices(count);
    std::ranges::stable_sort(ranked, {}, [&](std::size_t i) { return own_value_[i]; });
    worst_ = std::vector(std::from_range, current_.col(ranked.back()));

    const bool alarm = random_.uniform() >= 0.8;
    for (std::size_t r = 0; r < fifth; ++r) produce(ranked[r], static_cast<double>(r + 1), alarm);
    evaluate(std::span(ranked).first(fifth));

    const auto leading = static_cast<std::size_t>(std::ranges::min_element(value_) - value_.begin());
    const std::vector leader(std::from_range, current_.col(leading));
    for (std::size_t r = fifth; r < count; ++r) follow(ranked[r], static_cast<double>(r + 1), leader);
    evaluate(std::span(ranked).subspan(fifth));

    std::vector<std::size_t> scouts = first_indices(count);
    for (std::size_t k = 0; k < fifth; ++k) {
      std::swap(scouts[k], scouts[k + random_.index(count - k)]);
      scout(scouts[k], ranked.front(), own_value_[ranked.back()]);
    }
    evaluate(std::span(scouts).first(fifth));

    for (std::size_t i = 0; i < count; ++i) {
      if (value_[i] >= own_value_[i]) continue;
      own_value_[i] = value_[i];
      std::ranges::copy(current_.col(i), own_best_.col(i).begin());
    }
  }

 private:
  void produce(std::size_t i, double rank, bool alarm) {
    const double factor = alarm ? 1 : std::exp(-rank / ((1 - random_.uniform()) * search_->planned_iterations(1.2)));
    const double shift = alarm ? random_.normal() : 0;
    for (std::size_t j = 0; j < current_.rows(); ++j) current_(j, i) = own_best_(j, i) * factor + shift;
  }

  void follow(std::size_t i, double rank, std::span<const double> leader) {
    if (2 * rank > static_cast<double>(current_.cols())) {
      const double z = random_.normal();
      for (std::size_t j = 0; j < current_.rows(); ++j) {
        current_(j, i) = z * std::exp(std::min((worst_[j] - own_best_(j, i)) / (rank * rank), 500.0));
      }
      return;
    }
    double shift = 0;
    for (std::size_t j = 0; j < leader.size(); ++j) {
      shift += std::copysign(own_best_(j, i) - leader[j], random_.uniform(-1, 1)) / static_cast<double>(leader.size());
    }
    for (std::size_t j = 0; j < leader.size(); ++j) current_(j, i) = leader[j] + shift;
  }

  void scout(std::size_t i, std::size_t best, double worst_value) {
    const double flight = random_.uniform(-1, 1) / (own_value_[i] - worst_value + 1e-50);
    for (std::size_t j = 0; j < current_.rows(); ++j) {
      const double own = own_best_(j, i);
      current_(j, i) = own_value_[i] > own_value_[best]
                           ? own_best_(j, best) + random_.normal() * std::abs(own - own_best_(j, best))
                           : own + flight * std::abs(own - worst_[j]);
    }
  }

  void evaluate(std::span<const std::size_t> moved) {
    Matrix points(current_.rows(), moved.size());
    for (std::size_t k = 0; k < moved.size(); ++k) {
      search_->clip(current_.col(moved[k]));
      points.place(MatrixView(current_.col(moved[k])), 0, k);
    }
    const std::vector<double> values = search_->evaluate(points);
    for (std::size_t k = 0; k < moved.size(); ++k) value_[moved[k]] = values[k];
  }

  Search* search_;
  Random random_;
  Matrix current_;
  Matrix own_best_;
  std::vector<double> value_;
  std::vector<double> own_value_;
  std::vector<double> worst_;
};

}  // namespace

Optimum Sparrow::minimize(const Problem& problem, const SearchOptions& options) const {
  Search search(problem, options);
  Flock flock(search, options.seed);
  while (search.next_iteration()) flock.iterate();
  return search.best();
}

}  // namespace terracast
