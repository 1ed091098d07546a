#include "inputs.hpp"

#include <numbers>

#include "means.hpp"
#include "terracast/core/linalg.hpp"

namespace terracast::ozone {
namespace {

using Day = std::ptrdiff_t;
using Row = std::vector<double>;

/// The only way from a record to a learner. It gives no observation of a day after the cutoff, except for weather that
/// stands in for a forecast. A gap takes the value of one of the two days before it.
class Known {
 public:
  Known(const Cases& cases, std::size_t cutoff)
      : record_(cases.record), fields_(cases.outlook->fields), cutoff_(static_cast<Day>(cutoff)) {
    const Time issued = record_->time(cutoff) + std::chrono::hours{record_->issue_hour};
    // A forecast dated the next day may have come at any hour of it.
    ahead_ = cases.outlook->forecasts
                 .after(record_->time(cutoff), cases.lead, issued - Duration{is_midnight(issued) ? 1 : 0})
                 .values;
    std::size_t given = 0;
    for (std::size_t field = 0; field < ahead_.cols(); ++field)
      given += std::isnan(ahead_(cases.lead - 1, field)) ? 0U : 1U;
    if (2 * given < fields_.count()) ahead_ = {};
  }

  [[nodiscard]] Day cutoff() const { return cutoff_; }
  [[nodiscard]] bool has_forecast() const { return ahead_.rows() > 0; }
  [[nodiscard]] bool looks_ahead() const { return fields_.any(); }
  [[nodiscard]] Time time(Day day) const { return record_->start + day * one_day; }
  [[nodiscard]] const Sun& sun(Day day) const { return record_->sun[index(std::max(day, 0L))]; }

  [[nodiscard]] double ozone(Day day) const {
    return recent(day, [&](Day d) { return exact_ozone(d); });
  }
  [[nodiscard]] Tally ozone_over(Day last, Day count) const {
    Tally tally;
    for (Day day = std::max(last + 1 - count, 0L); day <= last; ++day) tally.add(exact_ozone(day));
    return tally;
  }
  [[nodiscard]] std::size_t air_columns() const { return record_->air.cols(); }
  [[nodiscard]] double air(std::size_t column) const {
    return recent(cutoff_, [&](Day d) { return record_->air(index(d), column); });
  }
  [[nodiscard]] double weather(Day day, Field field) const {
    const auto column = static_cast<std::size_t>(field);
    if (day > cutoff_ && !fields_[column]) return missing;
    return recent(day, [&](Day d) {
      if (d == cutoff_) return record_->weather_so_far(index(d), column);
      if (d > cutoff_ && has_forecast()) return ahead_(index(d - cutoff_ - 1), column);
      return index(d) < record_->days() ? record_->weather(index(d), column) : missing;
    });
  }

  /// In MJ/m2: as measured, or else from the range of temperature (Hargreaves and Samani 1982).
  [[nodiscard]] double light(Day day) const {
    const double range = std::max(weather(day, Field::temp_max) - weather(day, Field::temp_min), 0.0);
    const double estimate = 0.16 * sun(day).radiation * std::sqrt(range);
    return first_present(0.0864 * weather(day, Field::radiation), estimate);
  }

 private:
  static std::size_t index(Day day) { return static_cast<std::size_t>(day); }
  [[nodiscard]] double exact_ozone(Day day) const {
    return day == cutoff_ ? record_->air(index(day), 0) : record_->ozone[index(day)];
  }
  template <class Value>
  static double recent(Day day, Value value_on) {
    double value = missing;
    for (Day d = day; d >= std::max(day - 2, 0L) && std::isnan(value); --d) value = value_on(d);
    return value;
  }

  const Record* record_;
  Fields fields_;
  Day cutoff_;
  Matrix ahead_;
};

void add_harmonics(Row& row, Time time) {
  const double angle = 2 * std::numbers::pi * to_mjd(time) / 365.25;
  row.append_range(std::array{std::sin(angle), std::cos(angle), std::sin(2 * angle), std::cos(2 * angle)});
}

/// For the forecast that `last` would have issued, with the weather as the cutoff knows it.
void add_nine(Row& row, const Known& known, Day last, Day lead, int smooth) {
  const Day day = last + lead;
  const Day before = known.looks_ahead() ? day - 1 : last;
  const auto of_the_day = [&](Field field) { return known.looks_ahead() ? known.weather(day, field) : missing; };
  const std::chrono::year_month_day date{std::chrono::floor<std::chrono::days>(known.time(day))};
  row.append_range(std::array{smooth > 1 ? known.ozone_over(last, smooth).mean() : known.ozone(last),
                              known.weather(before, Field::temp_max), known.light(before),
                              known.sun(day - 1).day_length, known.weather(before, Field::sky),
                              of_the_day(Field::temp_max), known.sun(day).day_length, of_the_day(Field::sky),
                              static_cast<double>(static_cast<unsigned>(date.month()))});
}

void add_weather(Row& row, const Known& known, Day day) {
  for (std::size_t column = 0; column < field_count; ++column) {
    const auto field = static_cast<Field>(column);
    const double value = known.weather(day, field);
    row.push_back(field == Field::precip || field == Field::daytime_precip ? std::log1p(value) : value);
  }
  row.push_back(known.weather(day, Field::temp_max) - known.weather(day, Field::temp_min));
  row.push_back(known.light(day));
}

/// Ozone forms in sunlit, hot, dry and still air, so these products spare the learners from finding them.
void add_drivers(Row& row, const Known& known, Day day) {
  const auto weather = [&](Field field) { return known.weather(day, field); };
  const auto by_day = [&](Field afternoon, Field whole) { return first_present(weather(afternoon), weather(whole)); };
  const double top = known.sun(day).radiation;
  const double heat = weather(Field::temp_max);
  const double sky = weather(Field::sky);
  const double dryness = std::max(1 - by_day(Field::afternoon_humidity, Field::humidity) / 100, 0.0);
  row.append_range(std::array{
      std::max(heat, 0.0) * known.light(day), known.light(day) / (top + 0.1), top * (1 - std::min(sky, 3.0) / 4),
      std::clamp(sky - 2, 0.0, 1.0), std::sqrt(std::exp(17.625 * heat / (243.04 + heat)) * dryness),
      top / (1 + by_day(Field::afternoon_wind, Field::wind)), top * by_day(Field::afternoon_east, Field::east),
      top * by_day(Field::afternoon_north, Field::north), known.light(day) - known.light(day - 1)});
  for (const Field field : {Field::temp_max, Field::temp_min, Field::dewpoint, Field::pressure, Field::humidity,
                            Field::wind, Field::east, Field::north}) {
    row.push_back(weather(field) - known.weather(day - 1, field));
  }
  // A chemistry model's forecast, less its latest error.
  row.push_back(weather(Field::o3_model) + known.ozone(known.cutoff()) -
                known.weather(known.cutoff(), Field::o3_model));
}

void add_everything(Row& row, const Known& known, Day lead) {
  const Day last = known.cutoff();
  const Day day = last + lead;
  for (const double ozone : {known.ozone(last), known.ozone(last - 1), known.ozone_over(last - 1, 7).mean(),
                             known.ozone_over(last - 1, 30).mean()}) {
    row.push_back(root(ozone));
  }
  for (std::size_t column = 1; column < known.air_columns(); ++column) row.push_back(known.air(column));
  const std::chrono::weekday weekday{std::chrono::floor<std::chrono::days>(known.time(day))};
  row.append_range(std::array{known.sun(day).radiation, weekday.iso_encoding() >= 6 ? 1.0 : 0.0});
  add_harmonics(row, known.time(day));
  add_weather(row, known, known.looks_ahead() ? day - 1 : last);
  if (!known.looks_ahead()) return;
  add_weather(row, known, day);
  add_drivers(row, known, day);
}

void add_inputs(Row& row, Learner learner, const Known& known, Day lead, int smooth) {
  switch (learner) {
    case Learner::persistence:
      row.push_back(
          first_present(known.ozone(known.cutoff()), known.ozone_over(known.cutoff(), known.cutoff() + 1).mean()));
      return;
    case Learner::climatology:
      add_harmonics(row, known.time(known.cutoff() + lead));
      return;
    case Learner::lightgbm:
      add_nine(row, known, known.cutoff(), lead, smooth);
      return;
    case Learner::lstm:
    case Learner::informer:
      for (Day back = longest_window - 1; back >= 0; --back) {
        add_nine(row, known, std::max(known.cutoff() - back, 0L), lead, smooth);
      }
      return;
    case Learner::ensemble:
      add_everything(row, known, lead);
  }
}

}  // namespace

Matrix Cases::inputs(Learner learner) const {
  if (cutoffs.empty()) return {};
  Row all;
  for (const std::size_t cutoff : cutoffs)
    add_inputs(all, learner, Known(*this, cutoff), static_cast<Day>(lead), smooth);
  const std::size_t width = all.size() / cutoffs.size();
  return transposed(MatrixView(all.data(), width, cutoffs.size(), width));
}

std::vector<double> Cases::observed() const {
  std::vector<double> values;
  for (const std::size_t cutoff : cutoffs) {
    values.push_back(cutoff + lead < record->days() ? record->ozone[cutoff + lead] : missing);
  }
  return values;
}

bool Cases::has_weather_forecast(std::size_t cutoff) const { return Known(*this, cutoff).has_forecast(); }

bool Cases::can_learn_weather() const {
  std::array<std::size_t, field_count> counts{};
  for (const std::size_t cutoff : cutoffs) {
    const Known known(*this, cutoff);
    for (std::size_t field = 0; field < field_count; ++field) {
      if (!std::isnan(known.weather(static_cast<Day>(cutoff + lead), static_cast<Field>(field)))) ++counts[field];
    }
  }
  return 2 * std::ranges::max(counts) >= cutoffs.size();
}

Cases training_cases(const Record& record, const Outlook& outlook, Days training, std::size_t lead, int smooth) {
  Cases cases{&record, &outlook, lead, smooth};
  for (std::size_t cutoff = training.first; cutoff + lead < std::min(training.end, record.days()); ++cutoff) {
    if (!std::isnan(record.air(cutoff, 0) + record.ozone[cutoff + lead])) cases.cutoffs.push_back(cutoff);
  }
  return cases;
}

}  // namespace terracast::ozone
