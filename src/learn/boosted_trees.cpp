#include "terracast/learn/boosted_trees.hpp"

#include <LightGBM/c_api.h>

#include <cmath>
#include <memory>

#include "terracast/core/error.hpp"
#include "terracast/core/stop.hpp"
#include "terracast/core/text.hpp"
#include "terracast/core/vectorized.hpp"

namespace terracast {
namespace {

using Handle = std::unique_ptr<void, int (*)(void*)>;

void check(int status) {
  if (status != 0) throw std::runtime_error(fmt::format("LightGBM: {}", LGBM_GetLastError()));
}

std::string parameters_of(const TreeOptions& options) {
  return fmt::format(
      "verbosity=-1 num_threads=1 deterministic=true force_col_wise=true metric=none boosting={} objective=l2 "
      "learning_rate={} num_leaves={} min_data_in_leaf={} bagging_fraction={} bagging_freq=1 {}={} lambda_l2={} "
      "max_bin={} extra_trees={} seed={} feature_pre_filter=false",
      options.forest ? "rf" : "gbdt", options.rate, options.leaves, options.rows_per_leaf, options.row_share,
      options.forest ? "feature_fraction_bynode" : "feature_fraction", options.column_share, options.l2, options.bins,
      options.random_thresholds, options.seed % 0x7FFFFFFFU);
}

std::string grow(MatrixView inputs, std::span<const double> targets, const TreeOptions& options) {
  const std::string parameters = parameters_of(options);
  Matrix packed(inputs);
  void* created = nullptr;
  check(LGBM_DatasetCreateFromMat(packed.data(), C_API_DTYPE_FLOAT64, static_cast<int>(inputs.rows()),
                                  static_cast<int>(inputs.cols()), 0, parameters.c_str(), nullptr, &created));
  const Handle data(created, LGBM_DatasetFree);
  const std::vector<float> labels(targets.begin(), targets.end());
  check(LGBM_DatasetSetField(data.get(), "label", labels.data(), static_cast<int>(labels.size()), C_API_DTYPE_FLOAT32));
  check(LGBM_BoosterCreate(data.get(), parameters.c_str(), &created));
  const Handle booster(created, LGBM_BoosterFree);
  for (int tree = 0, no_split = 0; tree < options.trees; ++tree) {
    throw_if_stopped();
    check(LGBM_BoosterUpdateOneIter(booster.get(), &no_split));
  }
  // Room for the usual model, since each call formats all of it.
  std::string text(static_cast<std::size_t>(options.trees) * 4096, '\0');
  for (;;) {
    std::int64_t length = 0;
    check(LGBM_BoosterSaveModelToString(booster.get(), 0, -1, C_API_FEATURE_IMPORTANCE_GAIN, std::ssize(text), &length,
                                        text.data()));
    if (length <= std::ssize(text)) return text.substr(0, static_cast<std::size_t>(length - 1));
    text.resize(static_cast<std::size_t>(length));
  }
}

[[noreturn]] void refuse() { throw InputError("the text is not a LightGBM model of regression trees"); }

/// The numbers on the line `key=...`, of which there must be `count`.
std::vector<double> field(std::string_view block, std::string_view key, std::size_t count) {
  const std::size_t start = block.find(fmt::format("\n{}=", key));
  if (start == std::string_view::npos) refuse();
  block.remove_prefix(start + key.size() + 2);
  std::vector<double> numbers;
  for (const std::string_view word : words(block.substr(0, block.find('\n')))) {
    const auto number = word == "inf" ? std::optional(HUGE_VAL) : parse_number(word);
    if (!number) refuse();
    numbers.push_back(*number);
  }
  if (numbers.size() != count) refuse();
  return numbers;
}

std::size_t count_field(std::string_view block, std::string_view key) {
  const double count = field(block, key, 1).front();
  if (count < 0 || count > 1e6) refuse();
  return static_cast<std::size_t>(count);
}

}  // namespace

BoostedTrees::BoostedTrees(MatrixView inputs, std::span<const double> targets, const TreeOptions& options)
    : BoostedTrees(grow(inputs, targets, options)) {}

BoostedTrees::BoostedTrees(std::string text)
    : text_(std::move(text)), gains_(count_field(text_, "max_feature_idx") + 1) {
  constexpr std::string_view mark = "\nTree=";
  const std::string_view all = text_;
  for (std::size_t start = all.find(mark); start != std::string_view::npos;) {
    const std::size_t next = all.find(mark, start + 1);
    add_tree(all.substr(start, next - start));
    start = next;
  }
  if (roots_.empty()) refuse();
  if (all.contains("\naverage_output\n")) scale(leaves_, 1 / static_cast<double>(roots_.size()));
}

void BoostedTrees::add_tree(std::string_view block) {
  const std::size_t leaves = count_field(block, "num_leaves");
  const std::vector<double> values = field(block, "leaf_value", std::max(leaves, 1UZ));
  const std::size_t splits = values.size() - 1;
  const std::vector<double> inputs = field(block, "split_feature", splits);
  const std::vector<double> gains = field(block, "split_gain", splits);
  const std::vector<double> thresholds = field(block, "threshold", splits);
  const std::vector<double> kinds = field(block, "decision_type", splits);
  const std::vector<double> left = field(block, "left_child", splits);
  const std::vector<double> right = field(block, "right_child", splits);
  const auto first_node = static_cast<std::int32_t>(nodes_.size());
  const auto first_leaf = static_cast<std::int32_t>(leaves_.size());
  roots_.push_back(splits == 0 ? -1 - first_leaf : first_node);
  for (std::size_t i = 0; i < splits; ++i) {
    const auto child = [&](double local) {
      const auto last = static_cast<double>(splits);
      if (local >= last || local < -1 - last || (local > -1 && local < static_cast<double>(i + 1))) refuse();
      return static_cast<std::int32_t>(local) + (local < 0 ? -first_leaf : first_node);
    };
    if (inputs[i] < 0 || inputs[i] >= static_cast<double>(gains_.size())) refuse();
    // Kinds 8 and 10 send NaN right and left. An input that had no gaps in training reads NaN as 0.
    const bool missing_goes_left = kinds[i] >= 8 ? kinds[i] == 10 : thresholds[i] >= 0;
    nodes_.push_back(
        {thresholds[i], static_cast<std::uint32_t>(inputs[i]), missing_goes_left, child(left[i]), child(right[i])});
    gains_[nodes_.back().input] += gains[i];
  }
  leaves_.insert(leaves_.end(), values.begin(), values.end());
}

double BoostedTrees::leaf_value(std::int32_t root, const double* row, std::size_t stride) const {
  std::int32_t at = root;
  while (at >= 0) {
    const Node& node = nodes_[static_cast<std::size_t>(at)];
    const double value = row[node.input * stride];
    const bool goes_left = std::isnan(value) ? node.missing_goes_left : value <= node.threshold;
    at = goes_left ? node.left : node.right;
  }
  return leaves_[static_cast<std::size_t>(-1 - at)];
}

double BoostedTrees::predict(std::span<const double> row) const {
  double total = 0;
  for (const std::int32_t root : roots_) total += leaf_value(root, row.data(), 1);
  return total;
}

std::vector<double> BoostedTrees::predict(MatrixView inputs) const {
  std::vector<double> totals(inputs.rows());
  for (const std::int32_t root : roots_) {
    for (std::size_t r = 0; r < totals.size(); ++r) totals[r] += leaf_value(root, inputs.data() + r, inputs.stride());
  }
  return totals;
}

}  // namespace terracast
