#include "background.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "terracast/core/parallel.hpp"
#include "terracast/stats/summary.hpp"
#include "terracast/workflows/ztd/unb3m.hpp"

namespace terracast::ztd {

std::shared_ptr<const Climatology> climatology_named(std::string_view name, const Gpt3Source& gpt3) {
  if (name == "none") return nullptr;
  if (name == "gpt3") return gpt3(true);
  const auto geoid = gpt3(false);
  if (!geoid) return std::make_shared<Unb3m>();
  return std::make_shared<Unb3m>([geoid](const Location& location) { return geoid->orthometric_height(location); });
}

std::vector<double> total_delays(const Climatology* climatology, const Location& location,
                                 std::span<const Time> times) {
  std::vector<double> delays(times.size());
  if (climatology != nullptr) {
    std::ranges::transform(climatology->at({{location}}, times), delays.begin(), &Atmosphere::ztd);
  }
  return delays;
}

Background::Background(std::span<const Record> records, std::shared_ptr<const Climatology> climatology, int threads)
    : records_(records), climatology_(std::move(climatology)), residuals_(records.size()) {
  constexpr double implausible = 400;  // mm; more than all the water vapour, or 1,400 m of height.
  parallel_for(records.size(), threads, [&](std::size_t s) {
    const Record& record = records[s];
    std::vector<double>& residuals = residuals_[s] = total_delays(climatology_.get(), record.location, record.times);
    std::ranges::transform(record.ztd, residuals, residuals.begin(), std::minus{});
    const auto far = std::ranges::count_if(residuals, [](double r) { return std::abs(r) > implausible; });
    if (climatology_ && 2 * far > std::ssize(residuals)) {
      throw InputError(
          "the delays of {} are typically {:.0f} mm from the climatology at a height of {} m; check the height and its "
          "unit",
          quote(record.name), median(residuals), record.location.height);
    }
  });
}

Residuals Background::of(std::size_t station, Time end) const {
  const Record& record = records_[station];
  const auto count = static_cast<std::size_t>(std::ranges::lower_bound(record.times, end) - record.times.begin());
  return {record.location, std::span(record.times).first(count), std::span(residuals_[station]).first(count)};
}

std::vector<Residuals> Background::before(Time end, const std::function<bool(std::size_t)>& wanted,
                                          std::vector<std::size_t>& stations) const {
  std::vector<Residuals> result;
  for (std::size_t s = 0; s < records_.size(); ++s) {
    if (!wanted(s) || records_[s].times.front() >= end) continue;
    result.push_back(of(s, end));
    stations.push_back(s);
  }
  return result;
}

Time training_end(std::span<const Record> records, const CommonOptions& options) {
  if (!options.train || records.empty()) return Time::max();
  const auto [first, last] = time_span(records);
  const Time end = options.train->end(first, last);
  if (end <= first) throw InputError("--train: there is no observation before {}", format_time(end));
  return end;
}

void report_screened(std::span<const Record> records, std::span<const std::size_t> counts, const Context& context) {
  std::vector<std::size_t> screened;
  for (std::size_t s = 0; s < counts.size(); ++s) {
    if (counts[s] > 0) screened.push_back(s);
  }
  if (screened.empty()) return;
  std::ranges::stable_sort(screened, std::greater{}, [counts](std::size_t s) { return counts[s]; });
  std::vector<std::string> names;
  for (const std::size_t s : std::span(screened).first(std::min<std::size_t>(screened.size(), 10))) {
    names.push_back(quote(records[s].name));
  }
  context.notice("screened out {} at epochs where the neighbours disagree, most often {}",
                 count_of(screened.size(), "station"), fmt::join(names, ", "));
}

}  // namespace terracast::ztd
