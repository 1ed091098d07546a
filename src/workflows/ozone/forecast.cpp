// From the learners' values to forecasts with intervals and probabilities.

#include "forecast.hpp"

#include <numeric>

#include "member.hpp"
#include "terracast/core/parallel.hpp"
#include "terracast/evaluate/backtest.hpp"
#include "terracast/stats/summary.hpp"

namespace terracast::ozone {
namespace {

constexpr double least_scale = 0.01;

/// Gives each forecast the centre and scale that the errors verified so far suggest, all as square roots of ozone.
class RootRule final : public IntervalRule {
 public:
  RootRule(const LeadModel& model, const ErrorState& state, const ForecastPlan& plan)
      : IntervalRule({static_cast<std::int64_t>(model.lead), plan.level, state.errors}),
        adapts_(model.members.front().learner->adapts),
        root_limit_(root(plan.limit)),
        bias_(state.bias),
        scale_(state.scale) {}

  Band issue(Issued& forecast, double /*latest*/) override {
    forecast.centre = root(forecast.estimate) + (adapts_ ? bias_ / 2 : 0);
    forecast.scale = scale_;
    const auto ozone = [&](double error) { return std::pow(std::max(forecast.centre + scale_ * error, 0.0), 2); };
    const ErrorDistribution& errors = calibrator().errors();
    double value = std::max(forecast.estimate, 0.0);
    if (adapts_) {
      // The mean of the distribution, less the errors' own mean: that is old bias, and the centre has the new.
      const double old_bias = mean(errors.sorted());
      value = std::transform_reduce(errors.sorted().begin(), errors.sorted().end(), 0.0, std::plus{},
                                    [&](double error) { return ozone(error - old_bias); }) /
              static_cast<double>(errors.size());
    }
    const Margins margins = calibrator().margins();
    return {value, std::min(ozone(-margins.down), value), std::max(ozone(margins.up), value),
            1 - errors.share_below((root_limit_ - forecast.centre) / scale_)};
  }

  [[nodiscard]] ErrorState state() const { return {bias_, scale_, calibrator().errors()}; }

 private:
  void learn(const Issued& verified) override {
    const double error = verified.observed - verified.centre;
    if (std::isnan(error)) return;
    bias_ += 0.05 * (verified.observed - root(verified.estimate) - bias_);
    scale_ = std::max(scale_ + 0.03 * (std::abs(error) - scale_), least_scale);
  }

  bool adapts_;
  double root_limit_;
  double bias_;
  double scale_;
};

std::vector<Band> bands_of(const Cases& cases, std::span<const double> raw, RootRule& rule) {
  std::vector<double> roots = cases.record->ozone;
  std::ranges::transform(roots, roots.begin(), root);
  return replay({cases.settled_cutoffs(), {static_cast<int>(cases.lead)}, Matrix(MatrixView(raw))}, 0, roots, rule);
}

}  // namespace

ErrorState errors_after(const LeadModel& model, const Cases& cases, std::span<const double> raw) {
  const std::vector<double> observed = cases.observed();
  Tally first_errors;
  for (std::size_t i = 0; i < std::min(raw.size(), 30UZ); ++i)
    first_errors.add(std::abs(root(observed[i]) - root(raw[i])));
  RootRule rule(model, {.scale = std::max(first_errors.mean(), least_scale)}, {});
  bands_of(cases, raw, rule);
  rule.learn_until(static_cast<std::int64_t>(cases.cutoffs.back() + cases.lead));
  return rule.state();
}

std::vector<DayForecast> forecast(const Fitted& fitted, const LeadModel& model, const Record& record,
                                  const Outlook& outlook, const ForecastPlan& plan) {
  Cases cases{&record, &outlook, model.lead, fitted.smooth};
  for (std::size_t day = plan.cutoffs.first; day < plan.cutoffs.end; ++day) {
    if (!std::isnan(record.air(day, 0)) || day + 1 == plan.cutoffs.end) cases.cutoffs.push_back(day);
  }
  if (cases.cutoffs.empty()) return {};
  Matrix members(cases.cutoffs.size(), model.members.size());
  parallel_for(members.cols(), plan.threads, [&](std::size_t i) {
    const Member& member = model.members[i];
    members.place(MatrixView(predict_with(member, cases, cases.inputs(*member.learner), plan.threads)), 0, i);
  });
  RootRule rule(model, model.errors, plan);
  std::vector<DayForecast> forecasts;
  for (const auto [value, lo, hi, p_exceed] : bands_of(cases, model.stack.predict(members), rule)) {
    const std::size_t row = forecasts.size();
    DayForecast& day = forecasts.emplace_back(cases.cutoffs[row], value, lo, hi, p_exceed);
    for (std::size_t i = 0; i < members.cols(); ++i) day.members.push_back(members(row, i));
    day.weather_was_observed = outlook.fields.any() && !cases.known(day.cutoff).has_forecast();
  }
  return forecasts;
}

}  // namespace terracast::ozone
