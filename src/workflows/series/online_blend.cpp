#include "online_blend.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <optional>

#include "terracast/forecast/simple.hpp"
#include "terracast/learn/online.hpp"

namespace terracast::series {
namespace {

constexpr std::size_t lags = 8;
constexpr std::array memories{4.0, 16.0, 64.0, 512.0};  // Steps.
constexpr std::size_t input_count = lags + memories.size() + 10;
constexpr std::size_t expert_count = 7;
constexpr std::size_t cycles = 4;  // The seasonal rule averages this many.

/// The steps in the shortest natural cycle that the step resolves: a day, a week or a year. 0 if there is none.
std::size_t period_of(Duration step) {
  for (const Duration cycle : {one_day, 7 * one_day, Duration{std::chrono::years{1}}}) {
    const bool fits = cycle % step == Duration::zero() || cycle > 7 * one_day;
    if (fits && cycle >= 2 * step && cycle / step <= 1440) return static_cast<std::size_t>((cycle + step / 2) / step);
  }
  return 0;
}

double year_angle(Time time) {
  return 2 * std::numbers::pi * (std::chrono::duration<double>(time.time_since_epoch()) / std::chrono::years{1});
}

struct Pending {
  double start = missing;
  double change = 0;
  std::array<double, input_count> inputs{};
  std::array<double, expert_count> experts{};
};

struct Lead {
  explicit Lead(std::size_t count)
      : steps(count), issued(count, {}), blend(expert_count, 100 + 10 * static_cast<double>(count)) {}

  void verify(double observed) {
    const Pending& then = issued[steps];
    const double change = observed - then.start;
    if (std::isnan(change)) return;
    cautious.learn(then.inputs, change);
    bold.learn(then.inputs, change);
    blend.learn(then.experts, change);
    typical_error.add(std::abs(change - then.change));
    recent_error.add(std::abs(change - then.change));
  }

  std::size_t steps;
  Recent<Pending> issued;
  OnlineRidge cautious{input_count, {.penalty = 0.1, .huber = 0.5}};
  OnlineRidge bold{input_count, {.penalty = 0.001, .memory = 5000, .huber = 2}};
  ExpertBlend blend;
  RunningMean typical_error{1000};
  RunningMean recent_error{30};
};

class BlendWalk final : public Walk {
 public:
  explicit BlendWalk(const std::vector<int>& leads) {
    for (const int lead : leads) leads_.emplace_back(static_cast<std::size_t>(lead));
    for (const double memory : memories) levels_.emplace_back(memory);
  }

  void advance(SeriesView history, SeriesView /*known_future*/, std::span<Estimate> estimates) override {
    const double observed = history.values.col(0).back();
    if (!past_ && std::isnan(observed)) {
      std::ranges::fill(estimates, Estimate{});
      return;
    }
    const std::size_t period = period_of(history.step);
    if (past_) {
      drift_.add(std::isnan(observed) ? drift_() : observed - (*past_)[0]);
    } else {
      past_.emplace(std::max(lags, (cycles + 1) * period), observed);
      by_phase_.assign(std::max<std::size_t>(period, 1), RunningMean(period == 0 ? 1000 : 30));
    }
    if (!std::isnan(observed)) by_phase_[history.size() % by_phase_.size()].add(observed);
    Recent<double>& x = *past_;
    const double now = std::isnan(observed) ? x[0] : observed;
    x.push() = now;

    movement_.add(std::abs(now - x[1]));

    Pending common{.start = observed};
    std::size_t next = 0;
    for (std::size_t lag = 0; lag < lags; ++lag) common.inputs[next++] = x[lag] - x[lag + 1];
    for (RunningMean& level : levels_) {
      level.add(now);
      common.inputs[next++] = now - level();
    }
    common.inputs[next++] = std::max(now - x[1], 0.0);
    common.inputs[next] = 1;
    for (std::size_t k = 0; k < leads_.size(); ++k) estimates[k] = issue(leads_[k], common, x, history, period);
  }

 private:
  Estimate issue(Lead& lead, const Pending& common, const Recent<double>& x, SeriesView history,
                 std::size_t period) const {
    Pending& issued = lead.issued.push() = common;
    lead.verify(common.start);

    const std::size_t phase = period == 0 ? 0 : lead.steps % period;
    double cycle_change = 0;
    double cycle_level = period == 0 ? levels_.back()() : 0;
    for (std::size_t k = 1; period > 0 && k <= cycles; ++k) {
      const std::size_t same = phase == 0 ? (k - 1) * period : k * period - phase;
      cycle_change += phase == 0 ? 0 : (x[same] - x[k * period]) / cycles;
      cycle_level += x[same] / cycles;
    }
    const auto own = std::span(issued.inputs).last(8);
    const RunningMean& usual = by_phase_[(history.size() + lead.steps) % by_phase_.size()];
    own[7] = usual.is_empty() ? 0 : usual() - x[0];
    own[0] = cycle_change;
    own[1] = cycle_level - x[0];
    own[2] = phase == 0 ? 0 : x[period - phase] - x[period];
    const double angle = year_angle(history.end() + static_cast<int>(lead.steps) * history.step / 2);
    for (std::size_t harmonic = 1; harmonic <= 2; ++harmonic) {
      own[2 * harmonic + 1] = std::cos(static_cast<double>(harmonic) * angle);
      own[2 * harmonic + 2] = std::sin(static_cast<double>(harmonic) * angle);
    }
    issued.experts = {0,
                      drift_() * static_cast<double>(lead.steps),
                      cycle_change,
                      own[1],
                      own[7],
                      lead.cautious.predict(issued.inputs),
                      lead.bold.predict(issued.inputs)};
    issued.change = lead.blend.combine(issued.experts);
    const double scale = lead.typical_error() / 2 + lead.recent_error() + movement_();
    return {x[0] + issued.change, scale > 0 ? scale : 1};
  }

  std::vector<Lead> leads_;
  std::optional<Recent<double>> past_;
  std::vector<RunningMean> levels_;
  std::vector<RunningMean> by_phase_;  ///< The long-run mean at each step of the cycle.
  RunningMean drift_{100};
  RunningMean movement_{5};
};

class OnlineBlend final : public OnlineModel {
 public:
  [[nodiscard]] std::unique_ptr<Walk> walk(std::vector<int> leads) const override {
    return std::make_unique<BlendWalk>(leads);
  }
};

}  // namespace

std::unique_ptr<Forecaster> online_blend() { return std::make_unique<Unfitted<OnlineBlend>>(); }

}  // namespace terracast::series
