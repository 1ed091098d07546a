#include "terracast/forecast/combine.hpp"

#include <cmath>
#include <utility>

namespace terracast {
namespace {

struct PerVariableModel final : Model {
  std::vector<std::unique_ptr<Model>> models;

  [[nodiscard]] Matrix forecast(SeriesView history, SeriesView known_future, std::size_t steps) const override {
    Matrix result(steps, models.size());
    for (std::size_t v = 0; v < models.size(); ++v) {
      result.place(models[v]->forecast(history.variables(v, 1), known_future, steps), 0, v);
    }
    return result;
  }
};

struct PerVariable final : Forecaster {
  std::unique_ptr<Forecaster> forecaster;

  [[nodiscard]] std::unique_ptr<Model> fit(SeriesView history) const override {
    auto model = std::make_unique<PerVariableModel>();
    for (std::size_t v = 0; v < history.values.cols(); ++v) {
      model->models.push_back(forecaster->fit(history.variables(v, 1)));
    }
    return model;
  }
};

struct WrappedModel final : Model {
  Use use;
  std::unique_ptr<Model> model;

  [[nodiscard]] Matrix forecast(SeriesView history, SeriesView known_future, std::size_t steps) const override {
    return use(*model, history, known_future, steps);
  }
};

struct Wrapped final : Forecaster {
  Preparation prepare;
  Use use;
  std::unique_ptr<Forecaster> forecaster;

  [[nodiscard]] std::unique_ptr<Model> fit(SeriesView history) const override {
    Series storage;
    auto result = std::make_unique<WrappedModel>();
    result->use = use;
    result->model = forecaster->fit(prepare(history, storage));
    return result;
  }
};

struct BlendModel final : Model {
  std::unique_ptr<Model> first;
  std::unique_ptr<Model> second;
  double second_weight = 0;
  std::size_t ramp = 1;

  [[nodiscard]] Matrix forecast(SeriesView history, SeriesView known_future, std::size_t steps) const override {
    Matrix result = first->forecast(history, known_future, steps);
    const Matrix other = second->forecast(history, known_future, steps);
    for (std::size_t row = 0; row < steps; ++row) {
      const double reached = std::min(1.0, static_cast<double>(row + 1) / static_cast<double>(ramp));
      for (std::size_t v = 0; v < result.cols(); ++v) {
        result(row, v) = std::lerp(result(row, v), other(row, v), second_weight * reached * reached);
      }
    }
    return result;
  }
};

struct Blend final : Forecaster {
  std::unique_ptr<Forecaster> first;
  std::unique_ptr<Forecaster> second;
  double second_weight = 0;
  std::size_t ramp = 1;

  [[nodiscard]] std::unique_ptr<Model> fit(SeriesView history) const override {
    auto model = std::make_unique<BlendModel>();
    model->first = first->fit(history);
    model->second = second->fit(history);
    model->second_weight = second_weight;
    model->ramp = ramp;
    return model;
  }
};

}  // namespace

std::unique_ptr<Forecaster> per_variable(std::unique_ptr<Forecaster> forecaster) {
  auto result = std::make_unique<PerVariable>();
  result->forecaster = std::move(forecaster);
  return result;
}

std::unique_ptr<Forecaster> on_prepared(Preparation prepare, std::unique_ptr<Forecaster> forecaster) {
  Use use = [prepare](const Model& model, SeriesView history, SeriesView known_future, std::size_t steps) {
    Series storage;
    return model.forecast(prepare(history, storage), known_future, steps);
  };
  return wrapped(std::move(prepare), std::move(use), std::move(forecaster));
}

std::unique_ptr<Forecaster> wrapped(Preparation prepare, Use use, std::unique_ptr<Forecaster> forecaster) {
  auto result = std::make_unique<Wrapped>();
  result->prepare = std::move(prepare);
  result->use = std::move(use);
  result->forecaster = std::move(forecaster);
  return result;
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
  auto result = std::make_unique<Blend>();
  result->first = std::move(first);
  result->second = std::move(second);
  result->second_weight = second_weight;
  result->ramp = ramp;
  return result;
}

}  // namespace terracast
