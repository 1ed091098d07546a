#include <ranges>

#include "forecast.hpp"
#include "terracast/core/error.hpp"
#include "terracast/core/parallel.hpp"
#include "terracast/optim/optimizers.hpp"
#include "tuning.hpp"

namespace terracast::ozone {
namespace {

constexpr std::size_t fewest_cases = 60;

/// One learner at one lead.
struct Job {
  const Learner* learner;
  const Settings* settings;
  const Cases* cases;
  Matrix inputs{};
  std::vector<std::vector<double>> folds = std::vector<std::vector<double>>(fold_count(*learner));
  Member member{};
};

void run(std::vector<Job>& jobs, int threads) {
  parallel_for(jobs.size(), threads, [&](std::size_t i) { jobs[i].inputs = jobs[i].cases->inputs(*jobs[i].learner); });
  // The longest first: a stack lists its slow learners last, and later folds have more to learn from.
  std::vector<std::function<void()>> tasks;
  for (Job& job : jobs | std::views::reverse) {
    tasks.emplace_back([&job] { job.member = fit_member(*job.learner, *job.settings, *job.cases, job.inputs); });
    for (std::size_t fold = job.folds.size(); fold-- > 0;) {
      tasks.emplace_back(
          [&job, fold] { job.folds[fold] = predict_fold(*job.learner, *job.settings, *job.cases, job.inputs, fold); });
    }
  }
  parallel_for(tasks.size(), threads, [&](std::size_t task) { tasks[task](); });
}

LeadModel assemble(const Method& method, const Cases& cases, std::span<const Job> jobs, std::string_view stack) {
  const Cases tested = cases.part(first_predicted(cases), cases.cutoffs.size());
  LeadModel model{cases.lead};
  Matrix predicted(tested.cutoffs.size(), method.learners.size());
  for (const Learner* learner : method.learners) {
    const Job& job =
        *std::ranges::find_if(jobs, [&](const Job& j) { return j.cases == &cases && j.learner == learner; });
    std::ranges::copy(job.folds | std::views::join, predicted.col(model.members.size()).begin());
    model.members.push_back(job.member);
  }
  model.stack = fit_stack(predicted, tested.observed(), stack);
  model.errors = errors_after(model, tested, model.stack.predict(predicted));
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
  std::vector<const Learner*> learners;
  for (const Method* method : methods) {
    for (const Learner* learner : method->learners) {
      if (!std::ranges::contains(learners, learner)) learners.push_back(learner);
    }
  }
  // Always at a lead of one day, so that no lead's model depends on which others were asked for.
  const std::vector<Settings> settings =
      tune(learners, training_cases(record, outlook, training, 1, options.smooth), options, context);
  std::vector<Job> jobs;
  for (const auto& [learner, its_settings] : std::views::zip(learners, settings)) {
    for (const Cases& cases : by_lead) jobs.push_back({learner, &its_settings, &cases});
  }
  run(jobs, context.threads);

  std::vector<Fitted> fitted;
  for (const Method* method : methods) {
    fitted.push_back({std::string(method->name), options.smooth});
    for (const Cases& cases : by_lead) fitted.back().leads.push_back(assemble(*method, cases, jobs, options.stack));
  }
  return fitted;
}

}  // namespace terracast::ozone
