#include "occasions.hpp"

#include "plan.hpp"
#include "terracast/core/error.hpp"
#include "terracast/core/text.hpp"
#include "terracast/workflows/eop/pole.hpp"

namespace terracast::eop {
namespace {

constexpr int usual_count = 182;  // Five years at the usual spacing.

std::vector<Occasion> regular_occasions(SeriesView pole, const EvaluateOptions& options, Duration horizon,
                                        const Context& context) {
  const Duration every = whole_days(options.every.value_or(10 * one_day), "--every", 36'500) * one_day;
  const Time first = options.first.value_or(pole.end() - horizon - (options.count.value_or(usual_count) - 1) * every);
  if (first < pole.start || first > pole.end()) {
    throw InputError("the first cutoff, {}, is outside the observations, {} to {}; set --first or --count",
                     format_time(first), format_time(pole.start), format_time(pole.end()));
  }
  const auto room = (pole.end() - first) / every + 1;
  const auto count = options.count.value_or(options.first ? static_cast<int>(room) : usual_count);
  if (count > room) {
    throw InputError("--count: only {} cutoffs fit before the last observation, {}", room, format_time(pole.end()));
  }
  std::vector<Occasion> occasions;
  for (int i = 0; i < count; ++i) {
    const Time cutoff = pole.until(first + i * every).end();
    if (pole.complete_at(cutoff)) occasions.push_back({cutoff});
  }
  if (const std::size_t skipped = static_cast<std::size_t>(count) - occasions.size(); skipped > 0) {
    context.notice("skipped {} without an observation", count_of(skipped, "cutoff"));
  }
  return occasions;
}

std::vector<Occasion> issue_occasions(std::span<const Vintage> vintages, const EvaluateOptions& options) {
  if (options.every) throw InputError("--every does not apply with --vintages, whose issues set the cutoffs");
  std::vector<Occasion> chosen;
  for (const Vintage& vintage : vintages) {
    if (options.count && std::cmp_equal(chosen.size(), *options.count)) break;
    if (!options.first || vintage.cutoff() >= *options.first)
      chosen.emplace_back(vintage.cutoff(), &vintage.observed, &vintage.predicted);
  }
  return chosen;
}

void keep_covered(std::vector<Occasion>& occasions, const Series& fluids, const Context& context) {
  const std::size_t skipped =
      std::erase_if(occasions, [&](const Occasion& o) { return !fluids_cover(fluids, o.cutoff); });
  if (skipped > 0)
    context.notice("skipped {} without angular momentum: {}", count_of(skipped, "cutoff"), fluid_needs(fluids));
}

}  // namespace

std::vector<Occasion> occasions_to_evaluate(const Inputs& inputs, std::span<const Vintage> vintages,
                                            const EvaluateOptions& options, Duration horizon, const Context& context) {
  std::vector<Occasion> occasions =
      vintages.empty() ? regular_occasions(position(inputs.observed[Group::pole]), options, horizon, context)
                       : issue_occasions(vintages, options);
  if (!inputs.angular_momentum.names.empty()) keep_covered(occasions, inputs.angular_momentum, context);
  if (occasions.empty()) throw InputError("no cutoff is left to evaluate");
  context.notice("{} from {} to {}, predicting {}", count_of(occasions.size(), "cutoff"),
                 format_time(occasions.front().cutoff), format_time(occasions.back().cutoff), format_duration(horizon));
  return occasions;
}

}  // namespace terracast::eop
