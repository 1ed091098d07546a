#pragma once

#include "terracast/workflows/eop/eop.hpp"

namespace terracast::eop {

/// One group's observations, continued by its forecast.
class Outlook {
 public:
  struct Estimate {
    double value = missing;
    double half_width = missing;
  };

  /// The observations' half-widths come from their stated errors. Without a forecast, they stand alone.
  Outlook(Group group, const Inputs& inputs, const Forecast* forecast, double level);

  /// Of the group's first or second parameter; missing outside the days and beside a gap.
  /// Between days the value is the cubic through four of them, as the IERS recommends, and for UT1 in UT1-TAI.
  [[nodiscard]] Estimate at(Time time, std::size_t parameter) const;

 private:
  Group group_;
  const LeapSeconds* leap_seconds_;
  Series days_;  ///< Two values, then their half-widths.
};

}  // namespace terracast::eop
