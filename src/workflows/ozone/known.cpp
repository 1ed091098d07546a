#include "known.hpp"

namespace terracast::ozone {
namespace {

std::size_t index(Day day) { return static_cast<std::size_t>(day); }

template <class Value>
double recent(Day day, Value value_on) {
  double value = missing;
  for (Day d = day; d >= std::max(day - 2, 0L) && std::isnan(value); --d) value = value_on(d);
  return value;
}

}  // namespace

Known::Known(const Record& record, const Outlook& outlook, std::size_t cutoff, std::size_t lead, int smooth)
    : record_(&record),
      fields_(outlook.fields),
      cutoff_(static_cast<Day>(cutoff)),
      day_(static_cast<Day>(cutoff + lead)),
      smooth_(smooth) {
  const Time issued = record.time(cutoff) + std::chrono::hours{record.issue_hour};
  // A forecast dated the next day may have come at any hour of it.
  ahead_ = outlook.forecasts.after(record.time(cutoff), lead, issued - Duration{is_midnight(issued) ? 1 : 0}).values;
  std::size_t given = 0;
  for (std::size_t field = 0; field < ahead_.cols(); ++field) given += std::isnan(ahead_(lead - 1, field)) ? 0U : 1U;
  if (2 * given < fields_.count()) ahead_ = {};
}

const Sun& Known::sun(Day day) const { return record_->sun[index(std::max(day, 0L))]; }

double Known::exact_ozone(Day day) const {
  return day == cutoff_ ? record_->air(index(day), 0) : record_->ozone[index(day)];
}

double Known::ozone(Day day) const {
  return recent(day, [&](Day d) { return exact_ozone(d); });
}

Tally Known::ozone_over(Day last, Day count) const {
  Tally tally;
  for (Day day = std::max(last + 1 - count, 0L); day <= last; ++day) tally.add(exact_ozone(day));
  return tally;
}

double Known::smoothed_ozone(Day day) const { return smooth_ > 1 ? ozone_over(day, smooth_).mean() : ozone(day); }

double Known::air(std::size_t column) const {
  return recent(cutoff_, [&](Day d) { return record_->air(index(d), column); });
}

double Known::weather(Day day, Field field) const {
  const auto column = static_cast<std::size_t>(field);
  if (day > cutoff_ && !fields_[column]) return missing;
  return recent(day, [&](Day d) {
    if (d == cutoff_) return record_->weather_so_far(index(d), column);
    if (d > cutoff_ && has_forecast()) return ahead_(index(d - cutoff_ - 1), column);
    return index(d) < record_->days() ? record_->weather(index(d), column) : missing;
  });
}

double Known::light(Day day) const {
  const double range = std::max(weather(day, Field::temp_max) - weather(day, Field::temp_min), 0.0);
  const double estimate = 0.16 * sun(day).radiation * std::sqrt(range);
  return first_present(0.0864 * weather(day, Field::radiation), estimate);
}

}  // namespace terracast::ozone
