#include "outlook.hpp"

#include <cmath>

#include "terracast/core/vectorized.hpp"
#include "terracast/stats/distributions.hpp"

namespace terracast::eop {

Outlook::Outlook(Group group, const Inputs& inputs, const Forecast* forecast, double level)
    : group_(group), leap_seconds_(&inputs.leap_seconds), days_(inputs.observed[group]) {
  for (const std::size_t col : {2U, 3U}) scale(days_.values.col(col), normal_critical(level));
  if (forecast == nullptr) return;
  const std::size_t last = days_.values.rows() - 1;
  Series ahead{forecast->cutoff + one_day, one_day, days_.names, Matrix(forecast->value.rows(), 4)};
  ahead.values.place(forecast->value, 0);
  ahead.values.place(forecast->half_width, 0, 2);
  days_ = spliced(days_, ahead);
  if (group == Group::ut1 && std::isnan(days_.values(last, 1))) {  // A rapid series has no LOD on its last day.
    days_.values(last, 1) = std::remainder(days_.values(last - 1, 0) - days_.values(last + 1, 0), 1) / 2;
    days_.values(last, 3) = days_.values(last + 1, 3);
  }
}

Outlook::Estimate Outlook::at(Time time, std::size_t parameter) const {
  const SeriesView days = days_;
  if (time < days.start || time > days.end()) return {};
  const std::size_t before = days.until(time).size() - 1;
  const auto half_width = [&](std::size_t row) { return days.values(row, parameter + 2); };
  if (days.time(before) == time) return {days.values(before, parameter), half_width(before)};

  const auto leap = [&](Time when) {
    return group_ == Group::ut1 && parameter == 0 ? leap_seconds_->tai_utc(when) : 0;
  };
  const auto days_after = [&](std::size_t row) {
    return std::chrono::duration<double>(time - days.time(row)) / one_day;
  };
  const std::size_t nodes = std::min<std::size_t>(4, days.size());
  const std::size_t first = std::min(before - std::min<std::size_t>(before, 1), days.size() - nodes);
  double value = 0;
  for (std::size_t node = first; node < first + nodes; ++node) {
    double term = days.values(node, parameter) + (leap(time) - leap(days.time(node)));
    for (std::size_t other = first; other < first + nodes; ++other) {
      if (other != node) term *= days_after(other) / (days_after(other) - days_after(node));
    }
    value += term;
  }
  const double earlier = std::isnan(half_width(before)) ? 0 : half_width(before);
  return {value, std::lerp(earlier, half_width(before + 1), days_after(before))};
}

}  // namespace terracast::eop
