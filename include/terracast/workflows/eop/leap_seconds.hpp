#pragma once

#include <vector>

#include "terracast/core/context.hpp"
#include "terracast/core/table.hpp"

namespace terracast::eop {

/// TAI-UTC over time.
class LeapSeconds {
 public:
  LeapSeconds() = default;
  /// From the table of read_leap_seconds().
  explicit LeapSeconds(const Table& table);

  /// In s; missing before the table starts. After its end the last value holds.
  [[nodiscard]] double tai_utc(Time time) const;

  /// Adds the leap seconds that the rows' UT1-UTC shows after the table's last, with a notice. The IERS's predictions
  /// hold the announced ones, so a fresh input makes up for an old table.
  void learn_from(const Table& rows, const Context& context);

  /// Gives a notice if the table cannot vouch for the time up to `end`.
  void report_expiry(Time end, const Context& context) const;

 private:
  struct Step {
    Time time;
    double tai_utc = 0;
    double drift = 0;  ///< s a day.
  };

  std::vector<Step> steps_;
  Time expiry_ = no_time;
};

}  // namespace terracast::eop
