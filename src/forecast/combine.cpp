#include "terracast/forecast/combine.hpp"

#include <array>
#include <utility>

namespace terracast {
namespace {

class FunctionModel final : public Model {
 public:
  explicit FunctionModel(Forecasting forecast) : forecast_(std::move(forecast)) {}

  [[nodiscard]] Matrix forecast(SeriesView history, SeriesView known_future, std::size_t steps) const override {
    return forecast_(history, known_future, steps);
  }

 private:
  Forecasting forecast_;
};

class FunctionForecaster final : public Forecaster {
 public:
  explicit FunctionForecaster(Fitting fit) : fit_(std::move(fit)) {}

  [[nodiscard]] std::unique_ptr<Model> fit(SeriesView history) const override {
    return std::make_unique<FunctionModel>(fit_(history));
  }

 private:
  Fitting fit_;
};

}  // namespace

std::unique_ptr<Forecaster> forecaster_from(Fitting fit) {
  return std::make_unique<FunctionForecaster>(std::move(fit));
}

std::unique_ptr<Forecaster> per_variable(std::unique_ptr<Forecaster> forecaster) {
  return forecaster_from([forecaster = std::move(forecaster)](SeriesView training) {
    std::vector<std::unique_ptr<Model>> models;
    for (std::size_t v = 0; v < training.values.cols(); ++v)
      models.push_back(forecaster->fit(training.variables(v, 1)));
    return [models = std::move(models)](SeriesView history, SeriesView known_future, std::size_t steps) {
      Matrix result(steps, models.size());
      for (std::size_t v = 0; v < models.size(); ++v) {
        result.place(models[v]->forecast(history.variables(v, 1), known_future, steps), 0, v);
      }
      return result;
    };
  });
}

std::unique_ptr<Forecaster> wrapped(Preparation prepare, Use use, std::unique_ptr<Forecaster> forecaster) {
  return forecaster_from(
      [prepare = std::move(prepare), use = std::move(use), forecaster = std::move(forecaster)](SeriesView training) {
        Series storage;
        return [use, model = forecaster->fit(prepare(training, storage))](SeriesView history, SeriesView known_future,
                                                                          std::size_t steps) {
          return use(*model, history, known_future, steps);
        };
      });
}

std::unique_ptr<Forecaster> on_prepared(Preparation prepare, std::unique_ptr<Forecaster> forecaster) {
  Use use = [prepare](const Model& model, SeriesView history, SeriesView known_future, std::size_t steps) {
    Series storage;
    return model.forecast(prepare(history, storage), known_future, steps);
  };
  return wrapped(std::move(prepare), std::move(use), std::move(forecaster));
}

std::unique_ptr<Forecaster> on_first_variables(std::size_t count, std::unique_ptr<Forecaster> forecaster) {
  return wrapped([count](SeriesView history, Series& /*storage*/) { return history.variables(0, count); },
                 [count](const Model& model, SeriesView history, SeriesView /*known_future*/, std::size_t steps) {
                   return model.forecast(history.variables(0, count), {}, steps);
                 },
                 std::move(forecaster));
}

std::unique_ptr<Forecaster> blend(std::unique_ptr<Forecaster> first, std::unique_ptr<Forecaster> second,
                                  double second_weight, std::size_t ramp) {
  return forecaster_from([=, first = std::move(first), second = std::move(second)](SeriesView training) {
    return [=, models = std::array{first->fit(training), second->fit(training)}](
               SeriesView history, SeriesView known_future, std::size_t steps) {
      Matrix result = models[0]->forecast(history, known_future, steps);
      const Matrix other = models[1]->forecast(history, known_future, steps);
      for (std::size_t row = 0; row < steps; ++row) {
        const double reached = row + 1 < ramp ? static_cast<double>(row + 1) / static_cast<double>(ramp) : 1;
        for (std::size_t v = 0; v < result.cols(); ++v) {
          result(row, v) += second_weight * reached * reached * (other(row, v) - result(row, v));
        }
      }
      return result;
    };
  });
}

}  // namespace terracast
