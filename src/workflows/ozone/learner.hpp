#pragma once

#include "known.hpp"
#include "terracast/gp/online_process.hpp"
#include "terracast/workflows/ozone/model.hpp"

/// What a learner supplies. Scaling, gaps, tuning, folds, stacking, intervals and saving are added for it.
namespace terracast::ozone {

using Row = std::vector<double>;

/// How one fit is to run.
struct Settings {
  std::uint64_t seed = 1;
  int threads = 1;
  std::vector<double> point{};  ///< In the learner's search space, for Coordinates; empty for its fixed settings.
  bool is_trial = false;

  /// Of trees or epochs: a trial runs a third of them.
  [[nodiscard]] int rounds(int all) const { return is_trial ? (all + 2) / 3 : all; }
};

/// Reads settings, in turn, off a point in [-1, 1]. Sparrows are drawn to the origin, which so lies amid every range.
class Coordinates {
 public:
  explicit Coordinates(std::span<const double> point) : point_(point) {}
  double linear(double low, double high) { return std::lerp(low, high, (point_[used_++] + 1) / 2); }
  double logarithmic(double low, double high) { return std::exp(linear(std::log(low), std::log(high))); }
  int whole(double low, double high) { return static_cast<int>(std::lround(linear(low, high))); }
  int count(double low, double high) { return static_cast<int>(std::lround(logarithmic(low, high))); }

 private:
  std::span<const double> point_;
  std::size_t used_ = 0;
};

/// What a learner has learnt. Inputs, targets and outcomes are all standard scores.
class Regressor {
 public:
  virtual ~Regressor() = default;
  /// One value per row of the inputs. Only a learner that adapts has a use for the outcomes.
  [[nodiscard]] virtual std::vector<double> predict(MatrixView inputs, const Outcomes& outcomes, int threads) const = 0;
  /// Saves or loads it. What it loads must take this many inputs a step.
  virtual void store(Archive& archive, std::size_t inputs) = 0;
};

/// A Ridge or BoostedTrees as a regressor.
template <class Fit>
class Fixed final : public Regressor {
 public:
  explicit Fixed(Fit fit = {}) : fit_(std::move(fit)) {}

  [[nodiscard]] std::vector<double> predict(MatrixView inputs, const Outcomes& /*outcomes*/,
                                            int /*threads*/) const override {
    return fit_.predict(inputs);
  }
  void store(Archive& archive, std::size_t inputs) override {
    archive(std::same_as<Fit, Ridge> ? "ridge" : "trees", fit_).require(fit_.inputs() == inputs);
  }

 private:
  Fit fit_;
};

struct Learner {
  std::string_view name;
  /// Appends one case's inputs. A saved model reads those that it was fitted on, so new ones go last.
  void (*add_inputs)(Row& row, const Known& known) = nullptr;
  /// Without it, the first input is the forecast.
  std::shared_ptr<Regressor> (*fit)(MatrixView inputs, std::span<const double> targets, const Settings&) = nullptr;
  std::shared_ptr<Regressor> (*blank)() = nullptr;  ///< To load into.
  std::size_t steps = 1;                            ///< A case has the same inputs for this many days, oldest first.
  bool adapts = false;         ///< It learns from each outcome, and its forecasts are corrected by their recent bias.
  std::size_t dimensions = 0;  ///< Of its search space; 0 if it is not tuned.
  std::string (*show)(const Settings&) = nullptr;
};

template <class Fitted>
[[nodiscard]] std::shared_ptr<Regressor> blank() {
  return std::make_shared<Fitted>();
}

extern const Learner persistence, climatology, lightgbm, lstm, informer, ensemble;

}  // namespace terracast::ozone
