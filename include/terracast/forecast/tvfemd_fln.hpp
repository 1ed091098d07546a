#pragma once

#include <memory>

#include "terracast/core/forecaster.hpp"
#include "terracast/forecast/decomposer.hpp"
#include "terracast/optim/optimizer.hpp"

/// The pipeline of Tian and Cui (2025, doi:10.14088/j.cnki.issn0439-8114.2025.05.023) for a series' first variable:
/// TVF-EMD with tuned settings, Cao's embedding dimension for each component, and a fast learning network for each,
/// whose hidden layer a population optimiser finds. The forecast is the sum of the components' forecasts.
///
/// The networks' hidden units are lightly penalised, and each lead has output weights of its own, so nothing is fed
/// back and nothing can diverge.
namespace terracast {

/// What a method of forecasting one variable is built from.
struct MethodSetup {
  std::shared_ptr<Decomposer> decomposer;
  const Optimizer* optimizer = nullptr;
  SearchOptions search{.iterations = 300};
  std::size_t horizon = 1;  ///< The most steps that will be forecast.
};

/// The causal form. Each cutoff decomposes its own last 256 values, in training as in forecasting, so both see the same
/// end effects. The predicted change is scaled by the share of it that proved true on the last quarter of the training
/// cutoffs, which the search does not see. A walk scales it again, by how true its latest forecasts have proved.
[[nodiscard]] std::unique_ptr<Forecaster> tvfemd_fln(const MethodSetup& setup);

/// The published form, which looks ahead: `whole` is decomposed once, test period included.
[[nodiscard]] std::unique_ptr<Forecaster> tvfemd_fln_on_whole(const MethodSetup& setup, SeriesView whole);

}  // namespace terracast
