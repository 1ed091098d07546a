#include "terracast/core/forecaster.hpp"

#include <algorithm>
#include <numeric>

#include "terracast/core/error.hpp"

namespace terracast {
namespace {

class ForecastEach final : public Walk {
 public:
  ForecastEach(const Model& model, std::vector<int> leads) : model_(&model), leads_(std::move(leads)) {}

  void advance(SeriesView history, SeriesView known_future, std::span<Outlook> outlooks) override {
    try {
      const Matrix values = model_->forecast(history, known_future, static_cast<std::size_t>(leads_.back()));
      for (std::size_t k = 0; k < leads_.size(); ++k)
        outlooks[k] = {values(static_cast<std::size_t>(leads_[k]) - 1, 0)};
    } catch (const TooLittleHistory&) {
      std::ranges::fill(outlooks, Outlook{});
    }
  }

 private:
  const Model* model_;
  std::vector<int> leads_;
};

}  // namespace

std::unique_ptr<Walk> Model::walk(std::vector<int> leads) const {
  return std::make_unique<ForecastEach>(*this, std::move(leads));
}

Matrix OnlineModel::forecast(SeriesView history, SeriesView known_future, std::size_t steps) const {
  std::vector<int> leads(steps);
  std::ranges::iota(leads, 1);
  const std::unique_ptr<Walk> walker = walk(leads);
  std::vector<Outlook> outlooks(steps);
  for (std::size_t row = 0; row < history.size(); ++row) {
    walker->advance(history.until(history.time(row)), row + 1 == history.size() ? known_future : SeriesView{},
                    outlooks);
  }
  Matrix values(steps, 1);
  std::ranges::transform(outlooks, values.data(), &Outlook::value);
  return values;
}

}  // namespace terracast
