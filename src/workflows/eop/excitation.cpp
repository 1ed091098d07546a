#include "excitation.hpp"

#include <array>

#include "block_autoregression.hpp"
#include "liouville.hpp"
#include "seasonal_fit.hpp"
#include "terracast/core/linalg.hpp"
#include "terracast/forecast/combine.hpp"

namespace terracast::eop {
namespace {

// Days. The year and its harmonics, then the tides Mf, Mf', Mm and Mtm.
constexpr std::array periods{365.25, 182.625, 121.75, 13.6608, 13.6334, 27.5546, 9.1329};
constexpr std::array<std::size_t, 16> fine_blocks{0, 1, 2, 3, 4, 5, 6, 8, 11, 15, 22, 32, 64, 128, 256, 512};
constexpr std::array<std::size_t, 12> coarse_blocks{0, 1, 2, 3, 5, 8, 14, 28, 64, 128, 256, 512};
constexpr std::array<std::size_t, 16> year_blocks{0, 1, 2, 3, 4, 5, 6, 8, 11, 15, 22, 32, 64, 128, 182, 365};

struct Recipe {
  SeasonalFit::Settings seasons;
  BlockAutoregression::Settings rest;
};

// Chosen on cutoffs of 2008-2018. The mean pole wanders faster than the seasons change.
constexpr SeasonalFit::Settings pole_seasons{.periods = periods, .memory = 4000, .line_memory = 800};
constexpr Recipe pole_alone{pole_seasons, {.parts = 2, .edges = fine_blocks, .ridge = 5e-4, .weight_memory = 2500}};
constexpr Recipe pole_with_fluids{pole_seasons,
                                  {.parts = 2, .edges = coarse_blocks, .ridge = 2e-3, .weight_memory = 5000}};
constexpr Recipe ut1{{.periods = std::span(periods).first(3), .memory = 20'000},
                     {.parts = 1, .edges = year_blocks, .ridge = 1e-5, .weight_memory = 10'000}};

/// The excitation and its contributions, for each day but the first.
Matrix drivers(MatrixView values, std::size_t parts) {
  Matrix result(values.last_rows(values.rows() - 1));
  result.place(excitation_of(values.col_range(0, parts)), 0);
  return result;
}

class ExcitationModel final : public Model {
 public:
  ExcitationModel(SeriesView history, const Recipe& recipe, const SeasonalFit& seasons)
      : start_(history.start), recipe_(recipe) {
    Matrix rest = drivers(history.values, recipe.rest.parts);
    coefficients_ = seasons.remove_from(rest);
    of_rest_ = BlockAutoregression(std::move(rest), recipe.rest);
  }

  [[nodiscard]] Matrix forecast(SeriesView history, SeriesView known_future, std::size_t steps) const override {
    constexpr std::size_t past = BlockAutoregression::memory;
    const std::size_t parts = recipe_.rest.parts;
    const SeriesView recent = history.last(past + 1);
    const std::size_t known = std::min(known_future.size(), steps);
    Matrix values(past + 1 + known, history.values.cols());
    values.place(recent.values, 0);
    if (known > 0) values.place(known_future.values.row_range(0, known), past + 1);

    Matrix rest = drivers(values, parts);
    const Matrix design = SeasonalFit::design(recipe_.seasons, to_mjd(recent.start) - to_mjd(start_), past + steps);
    add_product(rest, design.view().row_range(0, rest.rows()), coefficients_, -1);
    const Matrix ahead = of_rest_.extend(Matrix(rest.view().row_range(0, past)), rest.view().last_rows(known), steps);
    Matrix excitation(ahead.view().col_range(0, parts));
    add_product(excitation, design.view().last_rows(steps), coefficients_.view().col_range(0, parts));
    return driven_path(recent.values.col_range(0, parts), std::move(excitation));
  }

 private:
  Time start_;
  Recipe recipe_;
  Matrix coefficients_;
  BlockAutoregression of_rest_;
};

class ExcitationForecaster final : public Forecaster {
 public:
  ExcitationForecaster(const Recipe& recipe, std::size_t window)
      : recipe_(recipe), seasons_(recipe.seasons, window - 1) {}

  [[nodiscard]] std::unique_ptr<Model> fit(SeriesView history) const override {
    return std::make_unique<ExcitationModel>(history, recipe_, seasons_);
  }

 private:
  Recipe recipe_;
  SeasonalFit seasons_;
};

SeriesView daily_changes(SeriesView history, Series& storage) {
  storage = {history.start + history.step, history.step, {history.names.front()}, excitation_of(history.values)};
  return storage;
}

}  // namespace

std::unique_ptr<Forecaster> pole_excitation(std::size_t window, bool has_contributions) {
  return std::make_unique<ExcitationForecaster>(has_contributions ? pole_with_fluids : pole_alone, window);
}

std::unique_ptr<Forecaster> ut1_excitation(std::size_t window) {
  return std::make_unique<ExcitationForecaster>(ut1, window);
}

std::unique_ptr<Forecaster> on_daily_changes(std::unique_ptr<Forecaster> forecaster) {
  const auto summed = [](const Model& model, SeriesView history, SeriesView /*known_future*/, std::size_t steps) {
    Series storage;
    return driven_path(history.values, model.forecast(daily_changes(history, storage), {}, steps));
  };
  return wrapped(daily_changes, summed, std::move(forecaster));
}

}  // namespace terracast::eop
