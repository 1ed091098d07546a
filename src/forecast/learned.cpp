#include "terracast/forecast/learned.hpp"

#include <cmath>
#include <optional>

#include "terracast/core/error.hpp"
#include "terracast/core/vectorized.hpp"
#include "terracast/learn/stored.hpp"
#include "terracast/signal/gaps.hpp"
#include "terracast/stats/summary.hpp"

namespace terracast {
namespace {

constexpr std::size_t window = 24;
constexpr std::size_t most_leads = 24;
constexpr std::size_t most_steps = 4000;
constexpr std::size_t fewest_cases = 30;

/// The last `count` rows, with each gap holding the latest value before it.
Matrix filled_forward(MatrixView values, std::size_t count) {
  Matrix rows(values.last_rows(count));
  for (std::size_t col = 0; col < rows.cols(); ++col) {
    const auto earlier = values.col(col).first(values.rows() - count);
    const std::size_t known = earlier.size() - trailing_gap(earlier);
    carry_forward(rows.col(col), known == 0 ? missing : earlier[known - 1]);
  }
  return rows;
}

/// Each step of a window holds the target less its last value, then every variable.
Matrix cases_ending_at(const Matrix& rows, std::span<const std::size_t> ends) {
  const std::size_t width = rows.cols() + 1;
  Matrix cases(ends.size(), window * width);
  for (std::size_t step = 0; step < window; ++step) {
    for (std::size_t i = 0; i < ends.size(); ++i) {
      const std::size_t row = ends[i] + 1 + step - window;
      cases(i, step * width) = rows(row, 0) - rows(ends[i], 0);
      for (std::size_t col = 1; col < width; ++col) cases(i, step * width + col) = rows(row, col - 1);
    }
  }
  return cases;
}

struct LearnedModel final : Model {
  Standardizer standardizer;
  double change_scale = 0;
  std::size_t leads = 1;
  std::vector<BoostedTrees> trees;
  std::optional<SequenceNetwork> network;  ///< With neither, nothing varied, and the last value stays.

  void save(Stored& content) const override { content = stored(*this); }

  void store(Archive& archive) {
    archive("standardizer", standardizer)("change_scale", change_scale)("leads", leads)("trees", trees)("network",
                                                                                                        network);
    const std::size_t inputs = standardizer.kept.size();
    archive.require(
        leads >= 1 && leads <= most_leads && (trees.empty() || trees.size() == leads) &&
        std::ranges::all_of(trees, [&](const BoostedTrees& t) { return t.gains().size() == window * inputs; }) &&
        (!network || std::cmp_equal(network->outputs, leads)));
  }

  [[nodiscard]] Matrix forecast(SeriesView history, SeriesView /*known_future*/, std::size_t steps) const override {
    if (history.size() < window) throw TooLittleHistory("a forecast needs the last {} steps", window);
    Matrix rows(window + steps + leads, history.values.cols());
    rows.place(filled_forward(history.values, window), 0);
    if (std::isnan(rows(window - 1, 0))) throw TooLittleHistory("nothing was observed before the cutoff");
    for (std::size_t end = window - 1; end + 1 < window + steps; end += leads) {
      const Matrix inputs = standardizer.apply(cases_ending_at(rows, {&end, 1}));
      Matrix changes = network ? network->predict(inputs) : Matrix(1, leads);
      for (std::size_t lead = 0; lead < trees.size(); ++lead) changes(0, lead) = trees[lead].predict(inputs.values());
      for (std::size_t lead = 0; lead < leads; ++lead) {
        for (std::size_t col = 0; col < rows.cols(); ++col) rows(end + 1 + lead, col) = rows(end, col);
        rows(end + 1 + lead, 0) += change_scale * changes(0, lead);
      }
    }
    return Matrix(rows.view().col_range(0, 1).row_range(window, steps));
  }
};

class LearnedForecaster final : public Forecaster {
 public:
  /// Trees, unless there are options for a network.
  LearnedForecaster(std::optional<SequenceOptions> network, std::size_t horizon, std::uint64_t seed)
      : network_(network), leads_(std::clamp(horizon, 1UZ, most_leads)), seed_(seed) {}

  [[nodiscard]] std::unique_ptr<Model> fit(SeriesView history) const override {
    history = history.last(most_steps);
    const auto target = history.values.col(0);
    std::vector<std::size_t> ends;
    for (std::size_t end = window - 1; end + leads_ < target.size(); ++end) {
      if (!std::isnan(target[end]) && !std::isnan(target[end + leads_])) ends.push_back(end);
    }
    if (ends.size() < fewest_cases) {
      throw TooLittleHistory("this method needs {} observed steps to learn from", window + leads_ + fewest_cases - 1);
    }
    const Matrix rows = filled_forward(history.values, history.size());
    Matrix changes(ends.size(), leads_);
    for (std::size_t lead = 0; lead < leads_; ++lead) {
      for (std::size_t i = 0; i < ends.size(); ++i) changes(i, lead) = rows(ends[i] + 1 + lead, 0) - rows(ends[i], 0);
    }
    const Matrix cases = cases_ending_at(rows, ends);
    auto model = std::make_unique<LearnedModel>();
    model->leads = leads_;
    model->change_scale = root_mean_square(changes.values());
    // The middle step: at the last, the difference is always 0.
    model->standardizer = fit_standardizer(cases.view().col_range(window / 2 * (rows.cols() + 1), rows.cols() + 1));
    if (model->change_scale == 0 || model->standardizer.kept.empty()) return model;
    scale(changes.values(), 1 / model->change_scale);
    learn(*model, model->standardizer.apply(cases), changes);
    return model;
  }

  [[nodiscard]] std::unique_ptr<Model> load(const Stored& content, SeriesView history) const override {
    auto model = std::make_unique<LearnedModel>(loaded<LearnedModel>(content));
    Archive::loading(content).require(model->standardizer.columns == history.values.cols() + 1);
    return model;
  }

 private:
  void learn(LearnedModel& model, const Matrix& inputs, const Matrix& changes) const {
    if (network_) {
      SequenceOptions options = *network_;
      options.window = window;
      options.seed = seed_;
      model.network = fit_sequence_network(inputs, changes, options);
      return;
    }
    const TreeOptions options{
        .trees = 100, .rate = 0.08, .row_share = 0.8, .column_share = 0.8, .bins = 63, .seed = seed_};
    for (std::size_t lead = 0; lead < leads_; ++lead) model.trees.emplace_back(inputs, changes.col(lead), options);
  }

  std::optional<SequenceOptions> network_;
  std::size_t leads_;
  std::uint64_t seed_;
};

}  // namespace

std::unique_ptr<Forecaster> lightgbm_forecaster(std::size_t horizon, std::uint64_t seed) {
  return std::make_unique<LearnedForecaster>(std::nullopt, horizon, seed);
}

std::unique_ptr<Forecaster> lstm_forecaster(std::size_t horizon, std::uint64_t seed) {
  return std::make_unique<LearnedForecaster>(default_lstm, horizon, seed);
}

std::unique_ptr<Forecaster> informer_forecaster(std::size_t horizon, std::uint64_t seed) {
  return std::make_unique<LearnedForecaster>(default_informer, horizon, seed);
}

}  // namespace terracast
