#include <cmath>
#include <ranges>

#include "learners.hpp"
#include "means.hpp"
#include "terracast/core/error.hpp"
#include "terracast/core/parallel.hpp"
#include "terracast/optim/optimizers.hpp"
#include "terracast/stats/summary.hpp"

namespace terracast::ozone {
namespace {

constexpr std::size_t fewest_cases = 60;

/// Issues forecasts in order of their cutoffs, and learns each one's error once its day is final.
class Walk {
 public:
  /// @param wait  the days from a cutoff to the first cutoff that knows the outcome.
  Walk(ErrorState state, const LeadModel& model, std::size_t wait)
      : state_(std::move(state)), wait_(wait), adapts_(model.members.front().learner == Learner::ensemble) {}

  /// `observed` is held back until it is due.
  void advance(std::size_t cutoff, double raw, double observed) {
    learn_until(cutoff);
    pending_.push_back({cutoff + wait_, raw, root(raw) + (adapts_ ? state_.bias / 2 : 0), state_.scale, observed});
  }

  /// The forecast last passed to advance().
  [[nodiscard]] DayForecast forecast(double level, double limit) const {
    const Issued& issued = pending_.back();
    const auto ozone = [&](double error) { return std::pow(std::max(issued.centre + issued.scale * error, 0.0), 2); };
    double value = std::max(issued.raw, 0.0);
    if (adapts_) {
      // The mean of the distribution, less the errors' own mean: that is old bias, and the centre has the new.
      const double old_bias = mean(state_.errors.sorted());
      Tally outcomes;
      for (const double error : state_.errors.sorted()) outcomes.add(ozone(error - old_bias));
      value = outcomes.mean();
    }
    return {issued.due - wait_, value, std::min(ozone(state_.errors.quantile((1 - level) / 2)), value),
            std::max(ozone(state_.errors.quantile((1 + level) / 2)), value),
            1 - state_.errors.share_below((root(limit) - issued.centre) / issued.scale)};
  }

  [[nodiscard]] ErrorState finish() && {
    learn_until(std::numeric_limits<std::size_t>::max());
    return std::move(state_);
  }

 private:
  struct Issued {
    std::size_t due;
    double raw, centre, scale, observed;
  };

  void learn_until(std::size_t cutoff) {
    for (; !pending_.empty() && pending_.front().due <= cutoff; pending_.pop_front()) {
      const Issued& issued = pending_.front();
      if (std::isnan(issued.observed)) continue;
      const double error = root(issued.observed) - issued.centre;
      state_.errors.add(error / issued.scale);
      state_.bias += 0.05 * (root(issued.observed) - root(issued.raw) - state_.bias);
      state_.scale = std::max(state_.scale + 0.03 * (std::abs(error) - state_.scale), 0.01);
    }
  }

  ErrorState state_;
  std::size_t wait_;
  bool adapts_;
  std::deque<Issued> pending_;
};

/// One learner at one lead.
struct Job {
  const Cases* cases;
  const Settings* settings;
  Matrix inputs;
  std::array<std::vector<double>, forward_folds> folds{};
  Member member{};
};

void run(std::vector<Job>& jobs, const Context& context) {
  const auto seed = static_cast<std::uint64_t>(context.seed);
  parallel_for(jobs.size() * (forward_folds + 1), context.threads, [&](std::size_t task) {
    Job& job = jobs[task % jobs.size()];
    const std::size_t fold = forward_folds - task / jobs.size();  // The longest first.
    if (fold == forward_folds) {
      job.member = fit_member(*job.settings, job.inputs, job.cases->observed(), seed);
    } else {
      job.folds[fold] = predict_fold(*job.settings, job.inputs, job.cases->observed(), fold, seed);
    }
  });
}

LeadModel assemble(const Method& method, const Cases& cases, std::span<const Job> jobs, std::string_view stack) {
  const std::size_t count = cases.cutoffs.size();
  const std::size_t first = fold_start(0, count);
  LeadModel model{cases.lead};
  Matrix predicted(count - first, method.learners.size());
  for (const Learner learner : method.learners) {
    const Job& job =
        *std::ranges::find_if(jobs, [&](const Job& j) { return j.cases == &cases && j.settings->learner == learner; });
    for (std::size_t fold = 0; fold < forward_folds; ++fold) {
      predicted.place(MatrixView(job.folds[fold]), fold_start(fold, count) - first, model.members.size());
    }
    model.members.push_back(job.member);
  }
  const std::vector<double> observed(std::from_range, cases.observed() | std::views::drop(first));
  model.stack = fit_stack(predicted, observed, stack);
  const std::vector<double> raw = model.stack.predict(predicted);

  std::vector<double> first_errors;
  for (std::size_t i = 0; i < fewest_cases / 2; ++i) first_errors.push_back(std::abs(root(observed[i]) - root(raw[i])));
  Walk walk({.scale = std::max(mean(first_errors), 0.01)}, model, cases.lead + cases.record->delay);
  for (std::size_t i = 0; i < raw.size(); ++i) walk.advance(cases.cutoffs[first + i], raw[i], observed[i]);
  model.errors = std::move(walk).finish();
  return model;
}

}  // namespace

void FitOptions::describe(OptionSet& options) {
  options.add("tune", tune, "Settings to try for each of lightgbm, lstm and informer; 0 keeps the fixed ones")
      .between(0, 10'000);
  options.add("optimizer", optimizer, "The search that tunes them").one_of(optimizer_names());
  options.add("stack", stack, "How fsop weighs its learners").one_of({"least-squares", "nonnegative", "mean"});
  options.add("smooth", smooth, "Give the paper's learners the mean ozone of this many past days").between(1, 30);
}

std::vector<Fitted> fit(std::span<const Method* const> methods, const Record& record, const Outlook& outlook,
                        Days training, std::span<const std::size_t> leads, const FitOptions& options,
                        const Context& context) {
  std::vector<Cases> by_lead;
  for (const std::size_t lead : leads) {
    const Cases& cases = by_lead.emplace_back(training_cases(record, outlook, training, lead, options.smooth));
    if (cases.cutoffs.size() < fewest_cases) {
      throw TooLittleHistory("training needs {} valid days of ozone that follow a valid day, but there are only {}",
                             fewest_cases, cases.cutoffs.size());
    }
    if (outlook.fields.any() && !cases.can_learn_weather()) {
      throw InputError(
          "the weather ahead is of no use without the same quantities on half of the training days; add "
          "past weather to the input");
    }
  }
  std::vector<Learner> learners;
  for (const Method* method : methods) {
    for (const Learner learner : method->learners) {
      if (!std::ranges::contains(learners, learner)) learners.push_back(learner);
    }
  }
  // Always at a lead of one day, so that no lead's model depends on which others were asked for.
  const std::vector<Settings> settings =
      tune(learners, training_cases(record, outlook, training, 1, options.smooth), options, context);
  std::vector<Job> jobs;
  for (const Settings& learner : settings) {
    for (const Cases& cases : by_lead) jobs.push_back({&cases, &learner, cases.inputs(learner.learner)});
  }
  run(jobs, context);

  std::vector<Fitted> fitted;
  for (const Method* method : methods) {
    fitted.push_back({std::string(method->name), options.smooth});
    for (const Cases& cases : by_lead) fitted.back().leads.push_back(assemble(*method, cases, jobs, options.stack));
  }
  return fitted;
}

std::vector<DayForecast> forecast(const Fitted& fitted, const LeadModel& model, const Record& record,
                                  const Outlook& outlook, Days cutoffs, double level, double limit) {
  Cases cases{&record, &outlook, model.lead, fitted.smooth};
  for (std::size_t day = cutoffs.first; day < cutoffs.end; ++day) {
    if (!std::isnan(record.air(day, 0)) || day + 1 == cutoffs.end) cases.cutoffs.push_back(day);
  }
  if (cases.cutoffs.empty()) return {};
  Matrix members(cases.cutoffs.size(), model.members.size());
  for (std::size_t i = 0; i < members.cols(); ++i) {
    const Member& member = model.members[i];
    members.place(MatrixView(member.predict(cases.inputs(member.learner))), 0, i);
  }
  const std::vector<double> raw = model.stack.predict(members);
  const std::vector<double> observed = cases.observed();
  Walk walk(model.errors, model, model.lead + record.delay);
  std::vector<DayForecast> forecasts;
  for (std::size_t row = 0; row < raw.size(); ++row) {
    walk.advance(cases.cutoffs[row], raw[row], observed[row]);
    DayForecast& day = forecasts.emplace_back(walk.forecast(level, limit));
    for (std::size_t i = 0; i < members.cols(); ++i) day.members.push_back(members(row, i));
    day.weather_was_observed = outlook.fields.any() && !cases.has_weather_forecast(day.cutoff);
  }
  return forecasts;
}

}  // namespace terracast::ozone
