#pragma once

namespace terracast {

[[nodiscard]] double normal_cdf(double z);
/// The z with P(|Z| < z) = level.
[[nodiscard]] double normal_critical(double level);
/// The t with P(|T| < t) = level.
[[nodiscard]] double student_critical(double level, double degrees_of_freedom);
/// P(|T| > |t|); NaN for a NaN statistic.
[[nodiscard]] double student_two_sided_p(double t, double degrees_of_freedom);

}  // namespace terracast
