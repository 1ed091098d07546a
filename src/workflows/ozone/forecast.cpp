// From the learners' values to forecasts with intervals and probabilities.

#include "forecast.hpp"

#include "member.hpp"
#include "terracast/core/parallel.hpp"
#include "terracast/forecast/interval_calibrator.hpp"
#include "terracast/stats/summary.hpp"

namespace terracast::ozone {
namespace {

constexpr double least_scale = 0.01;

/// Gives each forecast the centre and scale that the errors verified so far suggest, all as square roots of ozone.
class Issuer {
 public:
  Issuer(const LeadModel& model, const ErrorState& state, const Cases& cases, double level)
      : adapts_(model.members.front().learner->adapts),
        bias_(state.bias),
        scale_(state.scale),
        calibrator_(static_cast<std::int64_t>(cases.wait()), level, state.errors) {}

  /// Cutoffs must rise. `observed` is held back until it is due.
  Issued issue(std::size_t cutoff, double raw, double observed) {
    learn_until(static_cast<std::int64_t>(cutoff));
    corrections_.push_back(adapts_ ? bias_ / 2 : 0);
    const Issued issued{static_cast<std::int64_t>(cutoff), root(raw) + corrections_.back(), scale_, root(observed)};
    calibrator_.hold(issued);
    return issued;
  }

  [[nodiscard]] DayForecast forecast(const Issued& issued, double raw, double limit) const {
    const auto ozone = [&](double error) { return std::pow(std::max(issued.centre + issued.scale * error, 0.0), 2); };
    const ErrorDistribution& errors = calibrator_.errors();
    double value = std::max(raw, 0.0);
    if (adapts_) {
      // The mean of the distribution, less the errors' own mean: that is old bias, and the centre has the new.
      const double old_bias = mean(errors.sorted());
      Tally outcomes;
      for (const double error : errors.sorted()) outcomes.add(ozone(error - old_bias));
      value = outcomes.mean();
    }
    const Margins margins = calibrator_.margins();
    return {static_cast<std::size_t>(issued.origin), value, std::min(ozone(-margins.down), value),
            std::max(ozone(margins.up), value), 1 - errors.share_below((root(limit) - issued.centre) / issued.scale)};
  }

  void learn_until(std::int64_t cutoff) {
    for (const Issued& verified : calibrator_.advance(cutoff)) {
      const double correction = corrections_[verified_++];
      const double error = verified.observed - verified.centre;
      if (std::isnan(error)) continue;
      bias_ += 0.05 * (error + correction - bias_);
      scale_ = std::max(scale_ + 0.03 * (std::abs(error) - scale_), least_scale);
    }
  }

  [[nodiscard]] ErrorState state() const { return {bias_, scale_, calibrator_.errors()}; }

 private:
  bool adapts_;
  double bias_;
  double scale_;
  IntervalCalibrator calibrator_;
  std::vector<double> corrections_;  ///< Of each forecast so far.
  std::size_t verified_ = 0;
};

}  // namespace

ErrorState errors_after(const LeadModel& model, const Cases& cases, std::span<const double> raw) {
  const std::vector<double> observed = cases.observed();
  Tally first_errors;
  for (std::size_t i = 0; i < std::min(raw.size(), 30UZ); ++i)
    first_errors.add(std::abs(root(observed[i]) - root(raw[i])));
  Issuer issuer(model, {.scale = std::max(first_errors.mean(), least_scale)}, cases, missing);
  for (std::size_t i = 0; i < raw.size(); ++i) issuer.issue(cases.cutoffs[i], raw[i], observed[i]);
  issuer.learn_until(static_cast<std::int64_t>(cases.cutoffs.back() + cases.wait()));
  return issuer.state();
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
  const std::vector<double> raw = model.stack.predict(members);
  const std::vector<double> observed = cases.observed();
  Issuer issuer(model, model.errors, cases, plan.level);
  std::vector<DayForecast> forecasts;
  for (std::size_t row = 0; row < raw.size(); ++row) {
    const Issued issued = issuer.issue(cases.cutoffs[row], raw[row], observed[row]);
    DayForecast& day = forecasts.emplace_back(issuer.forecast(issued, raw[row], plan.limit));
    for (std::size_t i = 0; i < members.cols(); ++i) day.members.push_back(members(row, i));
    day.weather_was_observed = outlook.fields.any() && !cases.known(day.cutoff).has_forecast();
  }
  return forecasts;
}

}  // namespace terracast::ozone
