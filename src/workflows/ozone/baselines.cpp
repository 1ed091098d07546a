#include "inputs.hpp"
#include "terracast/learn/stored.hpp"

namespace terracast::ozone {
namespace {

void add_latest(Row& row, const Known& known) {
  const Day last = known.cutoff();
  const double ozone = known.ozone(last);
  row.push_back(std::isnan(ozone) ? known.ozone_over(last, last + 1).mean() : ozone);
}

using Line = Fixed<Ridge>;

std::shared_ptr<Regressor> fit_line(MatrixView inputs, std::span<const double> targets, const Settings& /*settings*/) {
  return std::make_shared<Line>(fit_ridge(inputs, targets, {1, 10, 100}));
}

}  // namespace

constexpr Learner persistence{"persistence", add_latest};
constexpr Learner climatology{"climatology", add_season, fit_line, blank<Line>};

}  // namespace terracast::ozone
