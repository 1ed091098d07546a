#include "blend.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "terracast/core/archive.hpp"
#include "terracast/learn/online.hpp"
#include "tracker.hpp"

namespace terracast::soil {
namespace {

constexpr std::size_t rain_input_count = bucket_count + 2;
constexpr std::size_t input_count = Tracker::trend_count + 3 + rain_input_count;
constexpr std::size_t expert_count = 5;

/// A forecast, kept until its outcome is known. Changes are in scaled moisture.
struct Pending {
  double start = missing;
  bool is_wintry = false;
  std::array<double, input_count> inputs{};  ///< Those for rain are zero.
  PerBucket rainless{};
  std::array<double, expert_count> experts{};
  double blended = 0;
  double rain_term = 0;
  double change = 0;

  /// The inputs, given where the buckets get to with rain.
  [[nodiscard]] std::array<double, input_count> with_rain(const PerBucket& wet) const {
    std::array<double, input_count> all = inputs;
    const auto rain = std::span(all).last(rain_input_count);
    for (std::size_t b = 0; b < bucket_count; ++b) rain[b] = wet[b] - rainless[b];
    rain[bucket_count] = rain[0] * (start - 0.5);
    rain[bucket_count + 1] = rain[0] * rain[0];
    return all;
  }
};

/// All that is learnt about one lead. Memories are given in days.
class Lead {
 public:
  Lead(std::size_t steps, double day)
      : steps_(steps),
        drying_days_(-3 * std::expm1(-static_cast<double>(steps) / day / 3)),
        issued_(steps, {}),
        ridges_(2, OnlineRidge(input_count, {.penalty = 0.03, .memory = 730 * day, .huber = 2})),
        blend_(expert_count, 20 * day),
        blend_gain_(120 * day),
        rain_gain_(90 * day),
        typical_change_(365 * day),
        recent_error_(5 * day) {
    typical_change_.add(0.1 * std::sqrt(static_cast<double>(steps) / day));  // A guess, until changes are seen.
  }

  [[nodiscard]] std::size_t steps() const { return steps_; }

  /// Learns from the forecast that is due now. The ridge is shown the rain that really fell, whatever was forecast, so
  /// that storms do not blur what it learns about drying.
  void verify(const Tracker& tracker, double reading) {
    const Pending& then = issued_[steps_ - 1];
    const double change = reading - then.start;
    if (std::isnan(change)) return;
    ridge_for(then).learn(then.with_rain(tracker.hindcast(steps_)), change);
    const double without_rain = change - rain_gain() * then.rain_term;
    blend_.learn(then.experts, without_rain);
    blend_gain_.learn(then.blended, without_rain);
    rain_gain_.learn(then.rain_term, change - std::ranges::fold_left(then.experts, 0.0, std::plus{}) / expert_count);
    rain_energy_.add(then.rain_term * then.rain_term);
    typical_change_.add(std::abs(change));
    recent_error_.add(std::abs(change - then.change));
  }

  /// The change, and the scale of its error.
  /// @param common    this cutoff's reading and trends.
  /// @param dry, wet  where the buckets get to without rain, and with the forecast rain.
  Estimate issue(const Pending& common, double cycle, double drying, const PerBucket& dry, const PerBucket& wet) {
    Pending& now = issued_.push() = common;
    if (std::isnan(now.start)) return {};
    now.rainless = dry;
    std::ranges::copy(std::array{cycle, dry[0] - now.start, dry[1] - dry[0]},
                      now.inputs.begin() + Tracker::trend_count);
    const OnlineRidge& ridge = ridge_for(now);
    const double regression = ridge.predict(now.inputs);
    now.experts = {0, cycle, cycle - drying * drying_days_, cycle + dry[0] - now.start, regression};
    now.blended = blend_.combine(now.experts);
    if (wet != dry) now.rain_term = ridge.predict(now.with_rain(wet)) - regression;

    const double rainless_change = now.blended * (1 + blend_gain_(1)) / 2;
    now.change = rainless_change + rain_gain() * now.rain_term;
    return {now.change,
            typical_change_() + recent_error_() + std::abs(now.rain_term) + std::abs(rainless_change) + 1e-4};
  }

 private:
  /// A thaw looks like a storm and frost like a drought, so winter has a regression of its own.
  [[nodiscard]] OnlineRidge& ridge_for(const Pending& issued) { return ridges_[issued.is_wintry ? 1 : 0]; }
  [[nodiscard]] double rain_gain() const { return rain_gain_(1.1, 2 * rain_energy_()); }

  std::size_t steps_;
  double drying_days_;  ///< The days of today's drying that the lead amounts to, as it fades over three.
  Recent<Pending> issued_;
  std::vector<OnlineRidge> ridges_;
  ExpertBlend blend_;
  Gain blend_gain_;
  Gain rain_gain_;
  RunningMean rain_energy_{1e9};
  RunningMean typical_change_;
  RunningMean recent_error_;
};

class BlendWalk final : public Walk {
 public:
  BlendWalk(const Profile& profile, const std::vector<int>& leads)
      : depth_(profile.depths.front()), tracker_(profile, static_cast<std::size_t>(leads.back())) {
    for (const int lead : leads)
      leads_.emplace_back(static_cast<std::size_t>(lead), static_cast<double>(profile.steps_per_day));
  }

  void advance(SeriesView history, SeriesView known_future, std::span<Estimate> estimates) override {
    if (!tracker_.update(history)) {
      std::ranges::fill(estimates, Estimate{});
      return;
    }
    Pending common{.start = depth_(history.values.col(0).back()), .is_wintry = tracker_.is_wintry()};
    std::ranges::copy(tracker_.trends(), common.inputs.begin());
    const double drying = tracker_.drying();
    Tracker::Run dry = tracker_.start();
    Tracker::Run wet = dry;
    bool has_rained = false;
    for (std::size_t k = 0, step = 0; k < leads_.size(); ++k) {
      Lead& lead = leads_[k];
      for (; step < lead.steps(); ++step) {
        const double rain = step < known_future.size() ? std::fmax(known_future.values(step, 0), 0) : 0;
        if (!has_rained && rain > 0) wet = dry;
        has_rained = has_rained || rain > 0;
        tracker_.advance(dry, 0);
        if (has_rained) tracker_.advance(wet, rain);
      }
      lead.verify(tracker_, common.start);
      const Estimate change = lead.issue(common, tracker_.daily_cycle(lead.steps()), drying, dry.moisture,
                                         (has_rained ? wet : dry).moisture);
      estimates[k] = {history.values.col(0).back() + depth_.range * change.value, depth_.range * change.scale};
    }
  }

 private:
  ScaledDepth depth_;
  Tracker tracker_;
  std::vector<Lead> leads_;
};

class BlendModel final : public OnlineModel {
 public:
  explicit BlendModel(Profile profile) : profile_(std::move(profile)) {}
  void save(Stored& content) const override { content = stored(profile_.bucket); }
  [[nodiscard]] std::unique_ptr<Walk> walk(std::vector<int> leads) const override {
    return std::make_unique<BlendWalk>(profile_, leads);
  }

 private:
  Profile profile_;
};

class BucketBlend final : public Forecaster {
 public:
  [[nodiscard]] std::unique_ptr<Model> fit(SeriesView history) const override {
    return std::make_unique<BlendModel>(fit_profile(history));
  }
  [[nodiscard]] std::unique_ptr<Model> load(const Stored& content, SeriesView history) const override {
    return std::make_unique<BlendModel>(fit_profile(history, loaded<Bucket::Parameters>(content)));
  }
};

}  // namespace

std::unique_ptr<Forecaster> bucket_blend() { return std::make_unique<BucketBlend>(); }

}  // namespace terracast::soil
