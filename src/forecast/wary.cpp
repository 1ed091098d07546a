#include "wary.hpp"

#include <cmath>

#include "terracast/learn/online.hpp"

namespace terracast {
namespace {

class Wary final : public Walk {
 public:
  Wary(std::unique_ptr<Walk> inner, const std::vector<int>& leads) : inner_(std::move(inner)) {
    for (const int lead : leads) leads_.emplace_back(static_cast<std::size_t>(lead));
  }

  void advance(SeriesView history, SeriesView known_future, std::span<Estimate> estimates) override {
    inner_->advance(history, known_future, estimates);
    const double reading = history.values.col(0).back();
    for (std::size_t k = 0; k < leads_.size(); ++k) {
      auto& [steps, issued, gain] = leads_[k];
      issued.push() = {reading, estimates[k].value - reading};
      if (const auto [start, change] = issued[steps]; !std::isnan(change + reading))
        gain.learn(change, reading - start);
      if (!std::isnan(reading)) estimates[k].value = std::lerp(reading, estimates[k].value, gain(1));
    }
  }

 private:
  struct Lead {
    std::size_t steps;
    Recent<std::pair<double, double>> issued{steps, {missing, missing}};  ///< The reading, and the change forecast.
    Gain gain{20 + 4 * static_cast<double>(steps)};
  };

  std::unique_ptr<Walk> inner_;
  std::vector<Lead> leads_;
};

}  // namespace

std::unique_ptr<Walk> wary(std::unique_ptr<Walk> inner, const std::vector<int>& leads) {
  return std::make_unique<Wary>(std::move(inner), leads);
}

}  // namespace terracast
