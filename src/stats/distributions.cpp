#include "terracast/stats/distributions.hpp"

#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>

namespace terracast {
namespace {

namespace policies = boost::math::policies;
using Policy = policies::policy<policies::promote_double<false>, policies::domain_error<policies::ignore_error>>;
using Normal = boost::math::normal_distribution<double, Policy>;
using Student = boost::math::students_t_distribution<double, Policy>;

}  // namespace

double normal_cdf(double z) { return cdf(Normal(), z); }

double normal_critical(double level) { return quantile(Normal(), (1 + level) / 2); }

double student_critical(double level, double degrees_of_freedom) {
  return quantile(Student(degrees_of_freedom), (1 + level) / 2);
}

double student_two_sided_p(double t, double degrees_of_freedom) {
  return 2 * cdf(Student(degrees_of_freedom), -std::abs(t));
}

}  // namespace terracast
