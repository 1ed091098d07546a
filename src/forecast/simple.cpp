#include "terracast/forecast/simple.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "terracast/core/error.hpp"
#include "terracast/forecast/autoregression.hpp"
#include "terracast/signal/gaps.hpp"
#include "terracast/stats/summary.hpp"

namespace terracast {
namespace {

constexpr std::size_t most_lags = 40;

bool is_reading(double value) { return !std::isnan(value); }

class Persistence final : public Model {
 public:
  [[nodiscard]] Matrix forecast(SeriesView history, SeriesView /*known_future*/, std::size_t steps) const override {
    const auto last = std::ranges::find_last_if(history.values.col(0), is_reading);
    return {steps, 1, last.empty() ? missing : last.front()};
  }
};

class CentredModel final : public Model {
 public:
  explicit CentredModel(std::vector<double> values)
      : mean_(mean(values)), model_(MatrixView(centred(std::move(values))), most_lags) {}

  [[nodiscard]] Matrix forecast(SeriesView history, SeriesView known_future, std::size_t steps) const override {
    const std::vector<double> past = centred(carried_forward(history.values.col(0), 10 * most_lags));
    if (past.size() < std::max<std::size_t>(model_.order(), 1))
      throw TooLittleHistory("ar needs {} recent values", model_.order());
    Matrix values =
        model_.forecast({history.start, history.step, history.names.first(1), MatrixView(past)}, known_future, steps);
    for (double& value : values.values()) value += mean_;
    return values;
  }

  [[nodiscard]] FitReport report() const override { return {fmt::format("order {}", model_.order())}; }

 private:
  [[nodiscard]] std::vector<double> centred(std::vector<double> values) const {
    for (double& value : values) value -= mean_;
    return values;
  }

  double mean_;
  AutoregressiveModel model_;
};

class CentredAutoregression final : public Forecaster {
 public:
  [[nodiscard]] std::unique_ptr<Model> fit(SeriesView history) const override {
    std::vector<double> values = carried_forward(history.values.col(0), history.size());
    if (values.size() < 20) throw TooLittleHistory("ar needs 20 steps to train on");
    return std::make_unique<CentredModel>(std::move(values));
  }
};

}  // namespace

std::vector<double> carried_forward(std::span<const double> values, std::size_t count) {
  values = values.last(std::min(count, values.size()));
  std::vector<double> filled(std::ranges::find_if(values, is_reading), values.end());
  carry_forward(filled, missing);
  return filled;
}

std::unique_ptr<Forecaster> persistence() { return std::make_unique<Unfitted<Persistence>>(); }

std::unique_ptr<Forecaster> centred_autoregression() { return std::make_unique<CentredAutoregression>(); }

}  // namespace terracast
