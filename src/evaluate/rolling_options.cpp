#include "terracast/core/registry.hpp"
#include "terracast/evaluate/rolling.hpp"
#include "terracast/optim/optimizers.hpp"

namespace terracast {

void RollingOptions::describe(OptionSet& options) {
  options.add("train", train, "Fit on this fraction of each station's record, or before this time");
  options.add("until", until, "Ignore later observations");
  describe_level(options, level);
  decomposition.describe(options);
  options.add("agents", agents, "Population of the search for a network's hidden layer").between(3, 1000);
  options.add("iterations", iterations, "Iterations of that search").between(0, 100'000);
}

void RollingPredictOptions::describe(OptionSet& options, std::span<const SeriesMethod> methods) {
  options.add("method", method, "Method").one_of(names_of(methods));
  options.add("horizon", horizon, "How far ahead");
  options.add("optimizer", optimizer, "Optimiser of a method that searches").one_of(optimizer_names());
  common.describe(options);
}

void RollingEvaluateOptions::describe(OptionSet& options, std::span<const SeriesMethod> listed) {
  options.add("method", methods, "Methods to score beside persistence; by default auto").one_of(names_of(listed));
  options.add("leads", leads, "Leads to score");
  options.add("optimizer", optimizers, "Optimisers to compare in tvfemd-fln; by default ivya")
      .one_of(optimizer_names());
  options.add("test", test, "Score only the predictions for this period");
  options.add("as_published", as_published,
              "Also run tvfemd-fln on a decomposition of the whole series, which looks ahead");
  common.describe(options);
}

}  // namespace terracast
