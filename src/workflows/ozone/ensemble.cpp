// The learner of `auto`: a Gaussian process that learns from every new day, and boosted trees grown on what half a
// ridge regression leaves. Its constants were chosen on the training years of four cities.

#include <numbers>

#include "inputs.hpp"
#include "terracast/core/linalg.hpp"
#include "terracast/core/vectorized.hpp"
#include "terracast/learn/stored.hpp"

namespace terracast::ozone {
namespace {

constexpr double ridge_share = 0.5;  ///< Trees cannot reach past the values they have seen; the ridge can.
constexpr double process_length = 2.5;
constexpr double noise_share = 0.4;       ///< Of the variance that the ridge leaves unexplained.
constexpr std::size_t most_sites = 3000;  ///< The latest days; the process's cost grows with their cube.

Matrix stretched(MatrixView inputs, std::span<const double> stretch) {
  Matrix points(inputs);
  for (std::size_t input = 0; input < points.cols(); ++input) scale(points.col(input), stretch[input]);
  return points;
}

/// The inverse length of each input. It counts by its share of the ridge's slopes, and a little even without one.
std::vector<double> stretch_of(const Ridge& ridge) {
  constexpr double even_share = 0.23;
  std::vector<double> shares;
  for (const double slope : ridge.coefficients) shares.push_back(std::abs(slope) + 1e-12);
  scale(shares, (1 - even_share) / sum(shares));
  const double floor = even_share / static_cast<double>(shares.size());
  for (double& share : shares) share = std::sqrt(share + floor) * std::numbers::sqrt3 / process_length;
  return shares;
}

class Ensemble final : public Regressor {
 public:
  Ensemble() = default;
  Ensemble(MatrixView inputs, std::span<const double> targets, const Settings& settings)
      : ridge_(fit_ridge(inputs, targets, {1, 3.16, 10, 31.6, 100, 316, 1000})),
        stretch_(stretch_of(ridge_)),
        noise_(std::max(noise_share * ridge_.held_out_variance, 1e-4)) {
    std::vector<double> rest(std::from_range, targets);
    add_scaled(rest, ridge_.predict(inputs), -ridge_share);
    trees_ = BoostedTrees(inputs, rest,
                          {.trees = 100,
                           .rate = 0.08,
                           .leaves = 12,
                           .rows_per_leaf = 10,
                           .column_share = 0.3,
                           .bins = 31,
                           .random_thresholds = true,
                           .seed = settings.seed});
    const std::size_t count = std::min(targets.size(), most_sites);
    process_ = {Shape::matern32, stretched(inputs.last_rows(count), stretch_), *noise_, targets.last(count),
                settings.threads};
  }

  [[nodiscard]] std::vector<double> predict(MatrixView inputs, const Outcomes& outcomes, int threads) const override {
    const double tree_share = noise_ ? 0.25 : 0.5;
    std::vector<double> values = process_.predict(stretched(inputs, stretch_), noise_ ? outcomes : Outcomes{}, threads);
    scale(values, 1 - tree_share);
    add_scaled(values, trees_.predict(inputs), tree_share);
    add_scaled(values, ridge_.predict(inputs), tree_share * ridge_share);
    return values;
  }

  void store(Archive& archive, std::size_t inputs) override {
    archive("ensemble", *this);
    archive.require(ridge_.inputs() == inputs && trees_.inputs() == inputs && stretch_.size() == inputs &&
                    process_.sites().cols() == inputs);
  }

  void store(Archive& archive) {
    Matrix sites = transposed(process_.sites());
    std::vector<double> weights = process_.weights();
    archive("ridge", ridge_)("trees", trees_)("stretch", stretch_)("sites", sites)("weights", weights)("noise", noise_);
    if (!archive.is_loading()) return;
    archive.require(sites.cols() == weights.size() && !weights.empty() && weights.size() <= most_sites &&
                    sites.rows() == stretch_.size() && noise_.value_or(1) > 0);
    process_ = OnlineProcess::with_weights(Shape::matern32, transposed(sites), noise_.value_or(1), std::move(weights));
  }

 private:
  Ridge ridge_;
  std::vector<double> stretch_;
  /// The process's. A model saved without it cannot go on learning, and gives its trees an equal say.
  std::optional<double> noise_;
  BoostedTrees trees_;
  OnlineProcess process_;
};

std::shared_ptr<Regressor> fit_ensemble(MatrixView inputs, std::span<const double> targets, const Settings& settings) {
  return std::make_shared<Ensemble>(inputs, targets, settings);
}

}  // namespace

constexpr Learner ensemble{
    .name = "auto", .add_inputs = add_everything, .fit = fit_ensemble, .blank = blank<Ensemble>, .adapts = true};

}  // namespace terracast::ozone
