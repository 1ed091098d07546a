#include "first_days.hpp"

#include <cmath>
#include <functional>
#include <utility>

#include "terracast/forecast/combine.hpp"

namespace terracast::eop {
namespace {

std::size_t parts_of(Group group) { return group == Group::pole ? 2 : 1; }

/// The share of the IERS's value in day `row`. Chosen on the issues of May 2023 to December 2024.
double weight_of(Group group, std::size_t row) {
  const double day = static_cast<double>(row) + 1;
  return group == Group::pole ? 0.4 : std::min(1.0, 0.7 + 0.1 * day);
}

Matrix from_first_days(Group group, const Model& model, SeriesView history, SeriesView known_future,
                       std::size_t steps) {
  if (known_future.size() < first_days || std::isnan(known_future.values(0, 0)))
    return model.forecast(history, known_future, steps);
  Series others = copy_of(known_future);
  for (std::size_t col = 0; col < parts_of(group); ++col) std::ranges::fill(others.values.col(col), missing);
  Matrix result(std::max(steps, first_days), parts_of(group));
  result.place(model.forecast(history, others, first_days), 0);
  for (std::size_t col = 0; col < result.cols(); ++col) {
    for (std::size_t row = 0; row < first_days; ++row) {
      others.values(row, col) = result(row, col) =
          std::lerp(result(row, col), known_future.values(row, col), weight_of(group, row));
    }
  }
  if (steps > first_days) {
    const Series continued = spliced(history, others.view().until(others.view().time(first_days - 1)));
    result.place(model.forecast(continued, others.view().last(known_future.size() - first_days), steps - first_days),
                 first_days);
  }
  return Matrix(result.view().row_range(0, steps));
}

}  // namespace

std::unique_ptr<Forecaster> with_first_days(Group group, std::unique_ptr<Forecaster> forecaster) {
  return wrapped([](SeriesView history, Series& /*storage*/) { return history; },
                 std::bind_front(from_first_days, group), std::move(forecaster));
}

bool are_usable_first_days(Group group, SeriesView history, SeriesView predicted) {
  const double most_per_day = group == Group::pole ? 0.01 : 0.005;  // Arcsec and s.
  if (predicted.size() < first_days || predicted.start != history.end() + one_day) return false;
  for (std::size_t col = 0; col < parts_of(group); ++col) {
    double before = history.values.col(col).back();
    for (const double value : predicted.values.col(col).first(first_days)) {
      if (!(std::abs(value - std::exchange(before, value)) < most_per_day)) return false;
    }
  }
  return true;
}

void narrow_for_first_days(Matrix& half_width) {
  // Chosen on the issues of May 2023 to December 2024.
  constexpr double least_share = 0.55;
  constexpr double days_gained = 5;
  const Matrix own = half_width;
  for (std::size_t row = 0; row < own.rows(); ++row) {
    const double lead = static_cast<double>(row) + 1;
    const double like = std::max({1.0, least_share * lead, lead - days_gained}) - 1;
    const auto below = static_cast<std::size_t>(like);
    for (std::size_t col = 0; col < own.cols(); ++col) {
      half_width(row, col) = std::lerp(own(below, col), own(std::min(below + 1, row), col), like - std::floor(like));
    }
  }
}

}  // namespace terracast::eop
