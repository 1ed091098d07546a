#include "first_days.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "terracast/forecast/combine.hpp"

namespace terracast::eop {
namespace {

constexpr auto count = static_cast<std::size_t>(first_days);

Matrix from_first_days(const Model& model, SeriesView history, SeriesView known_future, std::size_t steps) {
  if (known_future.size() < count || std::isnan(known_future.values(0, 0)))
    return model.forecast(history, known_future, steps);
  const SeriesView given = known_future.until(history.end() + first_days * one_day);
  Matrix result(steps, 1);
  std::ranges::copy(given.values.col(0).first(std::min(steps, count)), result.data());
  if (steps > count)
    result.place(model.forecast(spliced(history, given), known_future.last(known_future.size() - count), steps - count),
                 count);
  return result;
}

}  // namespace

std::unique_ptr<Forecaster> with_first_days(std::unique_ptr<Forecaster> of_ut1) {
  return wrapped([](SeriesView history, Series& /*storage*/) { return history; }, from_first_days, std::move(of_ut1));
}

bool are_usable_first_days(SeriesView history, SeriesView predicted) {
  constexpr double most_per_day = 0.005;  // s.
  if (predicted.size() < count || predicted.start != history.end() + one_day) return false;
  double before = history.values.col(0).back();
  return std::ranges::all_of(predicted.values.col(0).first(count),
                             [&](double ut1) { return std::abs(ut1 - std::exchange(before, ut1)) < most_per_day; });
}

void narrow_for_first_days(Matrix& half_width) {
  // From the mean errors of the issues of 2023-2026, with and without their first days.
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
