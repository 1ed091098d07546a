#include "terracast/learn/stored.hpp"

#include <fmt/ranges.h>

#include <charconv>
#include <ranges>

namespace terracast {

void store(Archive& archive, Ridge& ridge) {
  archive("intercept", ridge.intercept)("coefficients", ridge.coefficients)("penalty", ridge.penalty);
}

void store(Archive& archive, BoostedTrees& trees) {
  std::vector<std::string> lines;
  for (const auto line : std::views::split(trees.text(), '\n')) lines.emplace_back(std::from_range, line);
  archive("lightgbm_model", lines);
  if (archive.is_loading()) trees = BoostedTrees(fmt::format("{}", fmt::join(lines, "\n")));
}

void store(Archive& archive, FastNetwork& network) {
  archive("hidden", network.hidden)("output", network.output);
  archive.require(network.output.rows() + 1 == network.hidden.rows() + network.hidden.cols());
}

void store(Archive& archive, SequenceNetwork& network) {
  SequenceOptions& options = network.options;
  std::string architecture = options.architecture == Architecture::lstm ? "lstm" : "informer";
  std::string seed = std::to_string(options.seed);  // It may have more digits than a double.
  archive("architecture", architecture)("window", options.window)("width", options.width)("heads", options.heads);
  archive("label", options.label)("sparsity", options.sparsity)("seed", seed);
  archive("inputs", network.inputs)("outputs", network.outputs)("weights", network.weights);
  options.architecture = architecture == "lstm" ? Architecture::lstm : Architecture::informer;
  const auto [least, most] = std::ranges::minmax(
      {options.window, options.width, options.heads, options.sparsity, network.inputs, network.outputs});
  archive.require(std::from_chars(seed.data(), seed.data() + seed.size(), options.seed).ec == std::errc{} &&
                  least > 0 && most <= 1024 &&
                  std::cmp_greater_equal(network.weights.size(), options.width * (options.width + network.inputs)));
}

void store(Archive& archive, Standardizer::Input& input) {
  archive("column", input.column)("median", input.median)("mean", input.mean)("deviation", input.deviation);
}

void store(Archive& archive, Standardizer& standardizer) {
  archive("columns", standardizer.columns)("kept", standardizer.kept);
  archive.require(
      std::ranges::all_of(standardizer.kept, [&](const auto& input) { return input.column < standardizer.columns; }));
}

}  // namespace terracast
