#pragma once

#include "means.hpp"
#include "terracast/workflows/ozone/record.hpp"

namespace terracast::ozone {

/// Counts from the record's start, and may lie before it.
using Day = std::ptrdiff_t;

/// The only way from a record to a learner's inputs. It gives no observation of a day after the cutoff, except for
/// weather that stands in for a forecast. A gap takes the value of one of the two days before it.
class Known {
 public:
  Known(const Record& record, const Outlook& outlook, std::size_t cutoff, std::size_t lead, int smooth);

  [[nodiscard]] Day cutoff() const { return cutoff_; }
  /// The day to forecast.
  [[nodiscard]] Day day() const { return day_; }
  [[nodiscard]] bool has_forecast() const { return ahead_.rows() > 0; }
  /// Whether it has weather after the cutoff.
  [[nodiscard]] bool looks_ahead() const { return fields_.any(); }
  [[nodiscard]] Time time(Day day) const { return record_->start + day * one_day; }
  [[nodiscard]] const Sun& sun(Day day) const;

  [[nodiscard]] double ozone(Day day) const;
  [[nodiscard]] Tally ozone_over(Day last, Day count) const;
  /// As `--smooth` asks.
  [[nodiscard]] double smoothed_ozone(Day day) const;
  /// The cutoff's row of Record::air.
  [[nodiscard]] std::size_t air_columns() const { return record_->air.cols(); }
  [[nodiscard]] double air(std::size_t column) const;
  [[nodiscard]] double weather(Day day, Field field) const;
  /// In MJ/m2: as measured, or else from the range of temperature (Hargreaves and Samani 1982).
  [[nodiscard]] double light(Day day) const;

 private:
  [[nodiscard]] double exact_ozone(Day day) const;

  const Record* record_;
  Fields fields_;
  Day cutoff_;
  Day day_;
  int smooth_;
  Matrix ahead_;
};

}  // namespace terracast::ozone
