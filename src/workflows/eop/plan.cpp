#include "plan.hpp"

#include <algorithm>

#include "fluids.hpp"
#include "terracast/core/error.hpp"

namespace terracast::eop {

std::size_t whole_days(Duration duration, std::string_view flag, int most) {
  if (duration % one_day != Duration::zero() || duration < one_day || duration > most * one_day) {
    throw InputError("{}: {} is not a whole number of days from 1d to {}d", flag, format_duration(duration), most);
  }
  return static_cast<std::size_t>(duration / one_day);
}

MethodSettings make_settings(std::optional<Duration> window, const Choices& choices, SeriesView history,
                             const Context& context) {
  MethodSettings settings{.seed = static_cast<std::uint64_t>(context.seed), .optimizer = choices.optimizer};
  if (window) settings.window = whole_days(*window, "--window", 36'500);
  if (settings.window <= history.size()) return settings;
  const std::string available = fmt::format("{}d of history up to {}", history.size(), format_time(history.end()));
  if (window) throw InputError("--window: {}d is more than the {}", settings.window, available);
  context.notice("there are only {}, less than the usual {}d", available, settings.window);
  return settings;
}

void for_each_group(const Choices& choices, std::span<const std::string> method_names, const Orientation& observed,
                    const Context& context, const std::function<void(Group)>& forecast) {
  const bool asked = !choices.parameters.empty();
  for (const Group group : groups) {
    if (!choices.wants(group)) continue;
    const bool has_method = std::ranges::any_of(
        method_names, [&](const std::string& name) { return named(methods(), name).of(group) != nullptr; });
    if (asked && !has_method) throw InputError("--parameters: only auto and ls-ar predict {}", name_of(group));
    if (asked && !observed.has(group)) throw InputError("--parameters: the input has no {}", columns_of(group).front());
    if (!has_method || !observed.has(group)) continue;
    try {
      forecast(group);
    } catch (const TooLittleHistory& error) {
      if (group == Group::pole) throw;
      if (asked) throw TooLittleHistory("{}: {}", name_of(group), error.what());
      context.notice("{} is left out: {}", name_of(group), error.what());
    }
  }
}

bool fluids_cover(const Series& angular_momentum, Time cutoff) {
  const SeriesView known = angular_momentum.view().until(cutoff);
  const auto last = last_aided_day(known);
  return last && (cutoff - known.end()) % one_day == Duration::zero() &&
         std::cmp_less_equal((cutoff - *last) / one_day, longest_fluid_lag);
}

std::string fluid_needs(const Series& angular_momentum) {
  return fmt::format(
      "each of its columns needs {} days that end within {} days of a cutoff at 0h; together they span {} to {}",
      shortest_fluid_history, longest_fluid_lag, format_date(angular_momentum.start - one_day),
      format_date(angular_momentum.view().end() - one_day));
}

}  // namespace terracast::eop
