#include "terracast/forecast/tvfemd_fln.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "component_network.hpp"
#include "terracast/core/error.hpp"
#include "terracast/core/parallel.hpp"
#include "terracast/core/random.hpp"
#include "terracast/core/text.hpp"
#include "terracast/core/vectorized.hpp"
#include "terracast/forecast/simple.hpp"
#include "terracast/learn/stored.hpp"
#include "terracast/signal/embedding.hpp"
#include "terracast/stats/summary.hpp"
#include "wary.hpp"

namespace terracast {
namespace {

constexpr std::size_t most_lags = ComponentNetwork::most_lags;
constexpr std::size_t window = 256;
constexpr std::size_t most_cutoffs = 800;  // The most recent ones train the networks.
constexpr std::size_t fewest_cutoffs = 60;

/// The components as they look from a cutoff.
struct Source {
  std::shared_ptr<Decomposer> decomposer;
  TvfemdOptions settings;
  std::shared_ptr<const Series> whole;  ///< With look-ahead, the components of the whole series.

  [[nodiscard]] bool is_causal() const { return whole == nullptr; }
  /// The ends of a causal decomposition are noisy, and need more.
  [[nodiscard]] double hidden_penalty() const { return is_causal() ? 1e-4 : 1e-6; }

  /// Their last rows; none where the history is short, or the decomposition has run away at its end.
  [[nodiscard]] Matrix tails(SeriesView history, std::size_t rows) const {
    if (!is_causal()) {
      const SeriesView known = whole->view().until(history.end());
      return known.size() < most_lags ? Matrix{} : Matrix(known.last(rows).values);
    }
    const std::vector<double> signal = carried_forward(history.values.col(0), window);
    if (signal.size() < 2 * most_lags) return {};
    Matrix found = decomposer->tails(signal, settings, std::min(rows, signal.size()));
    const auto [least, most] = std::ranges::minmax(signal);
    for (std::size_t c = 0; c + 1 < found.cols(); ++c) {
      if (!std::ranges::all_of(found.col(c), [&](double value) { return std::abs(value) <= 2 * (most - least); }))
        return {};
    }
    return found;
  }
};

/// The training cutoffs for one lead.
struct Cases {
  std::vector<const Matrix*> tails;
  Matrix changes;  ///< Of each component, within the decomposition made at the later time: they sum to the true change.
};

class TvfemdFlnModel final : public Model {
 public:
  TvfemdFlnModel(const MethodSetup& setup, Source source, SeriesView history)
      : source_(std::move(source)), trust_(setup.horizon, 1) {
    const std::vector<double> signal = carried_forward(history.values.col(0), most_cutoffs);
    const auto [least, most] = std::ranges::minmax(signal);
    largest_change_.assign(setup.horizon, 2 * (most - least));

    std::vector<Matrix> tails(signal.size());
    parallel_for(tails.size(), setup.search.threads, [&](std::size_t i) {
      const SeriesView past = history.until(history.time(history.size() - tails.size() + i));
      if (!std::isnan(past.values.col(0).back())) tails[i] = source_.tails(past, tail_rows());
    });
    std::vector<Cases> cases;
    for (std::size_t lead = 1; lead <= setup.horizon; ++lead) cases.push_back(cases_at(tails, lead));

    const Matrix components = source_.is_causal()
                                  ? padded_components(signal, source_.settings)
                                  : Matrix(source_.whole->view().until(history.end()).last(most_cutoffs).values);
    parts_.resize(components.cols());
    convergence_.resize(components.cols());
    parallel_for(parts_.size(), setup.search.threads,
                 [&](std::size_t c) { search(setup, components.col(c), cases.front(), c); });
    for (std::size_t lead = 0; lead < cases.size(); ++lead) {
      if (source_.is_causal()) restrain(cases[lead], lead);
      solve(cases[lead], lead, cases[lead].tails.size());
    }
  }

  TvfemdFlnModel(const Stored& content, std::shared_ptr<Decomposer> decomposer)
      : source_{std::move(decomposer), {}, nullptr} {
    Archive::loading(content).move(*this);
  }

  void save(Stored& content) const override { content = stored(*this); }

  void store(Archive& archive) {
    archive("bandwidth", source_.settings.bandwidth)("order", source_.settings.order)("components", parts_);
    archive("trust", trust_)("largest_change", largest_change_)("convergence", convergence_);
    source_.settings.most_components = static_cast<int>(parts_.size());
    archive.require(!trust_.empty() && trust_.size() < window && largest_change_.size() == trust_.size() &&
                    parts_.size() <= 50 &&
                    std::ranges::all_of(largest_change_, [](double change) { return change >= 0; }));
    for (const ComponentNetwork& part : parts_)
      archive.require(part.lags == 0 || part.network.output.cols() == trust_.size());
  }

  [[nodiscard]] Matrix forecast(SeriesView history, SeriesView /*known_future*/, std::size_t steps) const override {
    if (steps > trust_.size())
      throw InputError("tvfemd-fln was fitted for {} steps ahead, not {}", trust_.size(), steps);
    const std::vector<double> recent = carried_forward(history.values.col(0), window);
    Matrix values(steps, 1, recent.empty() ? missing : recent.back());
    const Matrix tails = source_.tails(history, tail_rows());
    if (tails.rows() == 0) return values;
    const Matrix change = changes(std::array{&tails});
    for (std::size_t lead = 0; lead < steps; ++lead) values(lead, 0) += trust_[lead] * change(0, lead);
    return values;
  }

  [[nodiscard]] std::unique_ptr<Walk> walk(std::vector<int> leads) const override {
    return source_.is_causal() ? wary(Model::walk(leads), leads) : Model::walk(leads);
  }

  [[nodiscard]] FitReport report() const override {
    std::string summary =
        fmt::format("bandwidth {:.3f}, order {}, lags {}", source_.settings.bandwidth, source_.settings.order,
                    fmt::join(parts_ | std::views::transform(&ComponentNetwork::lags), "/"));
    if (source_.is_causal()) summary += fmt::format(", {:.0f}% of the next step's change used", 100 * trust_.front());
    return {summary, convergence_};
  }

 private:
  [[nodiscard]] std::size_t tail_rows() const { return std::max(most_lags, trust_.size() + 1); }

  static Cases cases_at(std::span<const Matrix> tails, std::size_t lead) {
    Cases cases;
    std::vector<const Matrix*> outcomes;
    for (std::size_t i = 0; i + lead < tails.size(); ++i) {
      if (tails[i].rows() == 0 || tails[i + lead].rows() <= lead) continue;
      cases.tails.push_back(&tails[i]);
      outcomes.push_back(&tails[i + lead]);
    }
    if (outcomes.size() < fewest_cutoffs) {
      throw TooLittleHistory("tvfemd-fln needs {} training cases {} ahead, and has {}", fewest_cutoffs,
                             count_of(lead, "step"), outcomes.size());
    }
    cases.changes = Matrix(outcomes.size(), outcomes.front()->cols());
    for (std::size_t c = 0; c < cases.changes.cols(); ++c) {
      for (std::size_t i = 0; i < outcomes.size(); ++i) {
        const auto values = outcomes[i]->col(c).last(lead + 1);
        cases.changes(i, c) = values.back() - values.front();
      }
    }
    return cases;
  }

  [[nodiscard]] std::size_t searched(const Cases& cases) const {
    return source_.is_causal() ? cases.tails.size() * 3 / 4 : cases.tails.size();
  }

  [[nodiscard]] Matrix targets(const Cases& cases, std::size_t component, std::size_t rows) const {
    Matrix scaled(cases.changes.view().col_range(component, 1).row_range(0, rows));
    scale(scaled.values(), 1 / parts_[component].range);
    return scaled;
  }

  void search(const MethodSetup& setup, std::span<const double> component, const Cases& cases, std::size_t c) {
    const auto [least, most] =
        std::ranges::minmax(cases.tails | std::views::transform([c](const Matrix* t) { return t->col(c).back(); }));
    if (least == most) return;
    ComponentNetwork& part = parts_[c] = {embedding_dimension(component, most_lags),
                                          least,
                                          most - least,
                                          {},
                                          source_.is_causal() && c + 1 == parts_.size()};
    SearchOptions options = setup.search;
    options.seed = derive_seed(options.seed, c);
    const std::size_t rows = searched(cases);
    HiddenLayerSearch found =
        search_hidden_layer(part.inputs(std::span(cases.tails).first(rows), c), targets(cases, c, rows).values(),
                            source_.hidden_penalty(), *setup.optimizer, options);
    part.network = {std::move(found.hidden), Matrix(2 * part.lags, setup.horizon)};
    convergence_[c] = std::move(found.history);
  }

  /// Sets one lead's output weights from its first `rows` cases.
  void solve(const Cases& cases, std::size_t lead, std::size_t rows) {
    for (std::size_t c = 0; c < parts_.size(); ++c) {
      ComponentNetwork& part = parts_[c];
      if (part.lags == 0) continue;
      const Matrix inputs = part.inputs(std::span(cases.tails).first(rows), c);
      part.network.output.place(
          solve_fast_network(inputs, targets(cases, c, rows), part.network.hidden, source_.hidden_penalty()).output, 0,
          lead);
    }
  }

  /// Limits a lead's change to the size of 95% of those in training, and finds the factor from 0 to 1 with the least
  /// absolute error on the cases that were held back.
  void restrain(const Cases& cases, std::size_t lead) {
    std::vector<double> observed(cases.changes.rows());
    for (std::size_t c = 0; c < parts_.size(); ++c) add_scaled(observed, cases.changes.col(c));
    largest_change_[lead] =
        quantile({std::from_range, observed | std::views::transform([](double v) { return std::abs(v); })}, 0.95);

    const std::size_t first = searched(cases);
    solve(cases, lead, first);
    const Matrix predicted = changes(std::span(cases.tails).subspan(first));
    const auto actual = std::span(observed).subspan(first);
    const auto error = [&](int twentieths) {
      double total = 0;
      for (std::size_t i = 0; i < actual.size(); ++i)
        total += std::abs(actual[i] - twentieths / 20.0 * predicted(i, lead));
      return total;
    };
    trust_[lead] = std::ranges::min(std::views::iota(0, 21), {}, error) / 20.0;
  }

  /// One row per cutoff, one column per lead.
  [[nodiscard]] Matrix changes(std::span<const Matrix* const> tails) const {
    Matrix total(tails.size(), trust_.size());
    for (std::size_t c = 0; c < parts_.size(); ++c) {
      const ComponentNetwork& part = parts_[c];
      if (part.lags == 0) continue;
      Matrix inputs = part.inputs(tails, c);
      std::vector<double> excess(tails.size());
      for (std::size_t i = 0; i < tails.size(); ++i)
        excess[i] = part.bring_into_range(inputs, i, c + 1 == parts_.size());
      for (std::size_t lead = 0; lead < total.cols(); ++lead) {  // Lead by lead, so that none depends on the horizon.
        const FastNetwork one{part.network.hidden, Matrix(part.network.output.view().col_range(lead, 1))};
        Matrix change = one.predict(inputs);
        multiply(change.values(), excess);
        add_scaled(total.col(lead), change.values(), part.range);
      }
    }
    for (std::size_t lead = 0; lead < total.cols(); ++lead) {
      for (double& change : total.col(lead)) change = std::clamp(change, -largest_change_[lead], largest_change_[lead]);
    }
    return total;
  }

  Source source_;
  std::vector<double> trust_;
  std::vector<double> largest_change_;
  std::vector<ComponentNetwork> parts_;
  std::vector<std::vector<double>> convergence_;
};

class TvfemdFln final : public Forecaster {
 public:
  TvfemdFln(MethodSetup setup, std::optional<SeriesView> whole) : setup_(std::move(setup)), whole_(whole) {}

  [[nodiscard]] std::unique_ptr<Model> fit(SeriesView history) const override {
    if (carried_forward(history.values.col(0), most_cutoffs).size() < fewest_cutoffs + 2 * most_lags) {
      throw TooLittleHistory("tvfemd-fln needs {} recent steps to train on", fewest_cutoffs + 2 * most_lags);
    }
    if (setup_.horizon >= window) throw InputError("tvfemd-fln forecasts at most {} steps", window - 1);
    const SeriesView seen = whole_.value_or(history);
    const std::vector<double> signal = carried_forward(seen.values.col(0), seen.size());
    Source source{setup_.decomposer, setup_.decomposer->tuned(signal, setup_.search.seed, setup_.search.threads),
                  nullptr};
    if (whole_) {
      source.whole = std::make_shared<Series>(seen.last(signal.size()).start, seen.step, std::vector<std::string>{},
                                              padded_components(signal, source.settings));
    }
    return std::make_unique<TvfemdFlnModel>(setup_, std::move(source), history);
  }

  [[nodiscard]] std::unique_ptr<Model> load(const Stored& content, SeriesView /*history*/) const override {
    return std::make_unique<TvfemdFlnModel>(content, setup_.decomposer);
  }

 private:
  MethodSetup setup_;
  std::optional<SeriesView> whole_;
};

}  // namespace

std::unique_ptr<Forecaster> tvfemd_fln(const MethodSetup& setup) {
  return std::make_unique<TvfemdFln>(setup, std::nullopt);
}

std::unique_ptr<Forecaster> tvfemd_fln_on_whole(const MethodSetup& setup, SeriesView whole) {
  return std::make_unique<TvfemdFln>(setup, whole);
}

}  // namespace terracast
