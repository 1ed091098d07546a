#include "terracast/core/forecaster.hpp"

#include <algorithm>
#include <numeric>

#include "terracast/core/error.hpp"

namespace terracast {
namespace {

class ForecastEach final : public Walk {
 public:
  ForecastEach(const Model& model, std::vector<int> leads) : model_(&model), leads_(std::move(leads)) {}

  void advance(SeriesView history, SeriesView known_future, std::span<Estimate> estimates) override {
    try {
      pick_leads(model_->forecast(history, known_future, static_cast<std::size_t>(leads_.back())), leads_, estimates);
    } catch (const TooLittleHistory&) {
      std::ranges::fill(estimates, Estimate{});
    }
  }

 private:
  const Model* model_;
  std::vector<int> leads_;
};

}  // namespace

void pick_leads(const Matrix& forecast, std::span<const int> leads, std::span<Estimate> estimates) {
  const std::size_t variables = estimates.size() / leads.size();
  if (forecast.cols() < variables)
    throw InputError("the method forecasts only {} of {} variables", forecast.cols(), variables);
  auto estimate = estimates.begin();
  for (std::size_t variable = 0; variable < variables; ++variable) {
    for (const int lead : leads) *estimate++ = {forecast(static_cast<std::size_t>(lead) - 1, variable)};
  }
}

std::unique_ptr<Walk> Model::walk(std::vector<int> leads) const {
  return std::make_unique<ForecastEach>(*this, std::move(leads));
}

Matrix OnlineModel::forecast(SeriesView history, SeriesView known_future, std::size_t steps) const {
  std::vector<int> leads(steps);
  std::ranges::iota(leads, 1);
  const std::unique_ptr<Walk> walker = walk(leads);
  std::vector<Estimate> estimates(steps);
  for (std::size_t row = 0; row < history.size(); ++row) {
    walker->advance(history.until(history.time(row)), row + 1 == history.size() ? known_future : SeriesView{},
                    estimates);
  }
  Matrix values(steps, 1);
  std::ranges::transform(estimates, values.data(), &Estimate::value);
  return values;
}

}  // namespace terracast
