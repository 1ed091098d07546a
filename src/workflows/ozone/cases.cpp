#include "cases.hpp"

#include <utility>

#include "learner.hpp"
#include "terracast/core/linalg.hpp"

namespace terracast::ozone {

Matrix Cases::inputs(const Learner& learner) const {
  if (cutoffs.empty()) return {};
  Row all;
  for (const std::size_t cutoff : cutoffs) {
    learner.add_inputs(all, known(cutoff));
    if (cutoff == cutoffs.front()) all.reserve(all.size() * cutoffs.size());
  }
  const std::size_t width = all.size() / cutoffs.size();
  return transposed(MatrixView(all.data(), width, cutoffs.size(), width));
}

std::vector<double> Cases::observed() const {
  std::vector<double> values;
  for (const std::size_t cutoff : cutoffs) {
    values.push_back(cutoff + lead < record->days() ? record->ozone[cutoff + lead] : missing);
  }
  return values;
}

std::vector<Cutoff> Cases::settled_cutoffs() const {
  std::vector<Cutoff> settled;
  for (const std::size_t cutoff : cutoffs)
    settled.push_back({static_cast<Day>(cutoff), static_cast<Day>(cutoff) - static_cast<Day>(record->delay)});
  return settled;
}

std::vector<std::size_t> Cases::outcomes_known() const {
  std::vector<std::size_t> counts;
  std::size_t count = 0;
  for (const Cutoff& cutoff : settled_cutoffs()) {
    while (std::cmp_less_equal(cutoffs[count] + lead, cutoff.settled)) ++count;
    counts.push_back(count);
  }
  return counts;
}

Cases Cases::part(std::size_t first, std::size_t end) const {
  return {record, outlook, lead, smooth, {std::from_range, std::span(cutoffs).subspan(first, end - first)}};
}

bool Cases::can_learn_weather() const {
  std::array<std::size_t, field_count> counts{};
  for (const std::size_t cutoff : cutoffs) {
    const Known then = known(cutoff);
    for (std::size_t field = 0; field < field_count; ++field) {
      if (!std::isnan(then.weather(then.day(), static_cast<Field>(field)))) ++counts[field];
    }
  }
  return 2 * std::ranges::max(counts) >= cutoffs.size();
}

Cases training_cases(const Record& record, const Outlook& outlook, Days training, std::size_t lead, int smooth) {
  Cases cases{&record, &outlook, lead, smooth};
  for (std::size_t cutoff = training.first; cutoff + lead < std::min(training.end, record.days()); ++cutoff) {
    if (!std::isnan(record.air(cutoff, 0) + record.ozone[cutoff + lead])) cases.cutoffs.push_back(cutoff);
  }
  return cases;
}

}  // namespace terracast::ozone
