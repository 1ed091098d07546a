#include "station_run.hpp"

#include <algorithm>
#include <cmath>

#include "terracast/core/error.hpp"
#include "terracast/core/vectorized.hpp"
#include "terracast/optim/optimizers.hpp"

namespace terracast {
namespace {

constexpr std::size_t online_memories = 5;      // An online method starts this many memories before the training ends.
constexpr std::size_t in_sample_cutoffs = 800;  // Others start this many steps before.

Series with_first(SeriesView series, std::size_t target) {
  Series reordered = copy_of(series);
  const auto first = static_cast<std::ptrdiff_t>(target);
  const auto rows = std::ssize(series.values.col(0));
  const auto names = std::span(reordered.names).first(target + 1);
  std::ranges::rotate(names, names.begin() + first);
  const std::span<double> values = reordered.values.values().first((target + 1) * series.size());
  std::ranges::rotate(values, values.begin() + first * rows);
  return reordered;
}

/// A target that could not be fitted has neither.
struct SavedTarget {
  std::optional<Stored> model;
  std::optional<Stored> early_model;

  void store(Archive& archive) { archive("model", model)("early_model", early_model); }
};

std::size_t back(std::size_t row, std::size_t count) { return row - std::min(row, count); }

}  // namespace

StationRun::StationRun(const StationSeries& record, const RollingOptions& options, const Context& context)
    : record_(&record),
      options_(&options),
      context_(&context),
      series_(record.series),
      training_rows_(series_.size()),
      memory_(std::max<std::size_t>(365, static_cast<std::size_t>(365 * one_day / series_.step))),
      decomposer_(std::make_shared<Decomposer>(options.decomposition)) {
  // A fraction counts the rows after --until too, so that predict fits what evaluate fits on the same file.
  if (options.train)
    training_rows_ =
        record.rows_until(options.train->end(record.time(0), record.time(series_.size() - 1)) - Duration{1});
  if (options.until) series_.values = series_.values.row_range(0, record.rows_until(*options.until));
  training_rows_ = record.saved ? record.saved->rows : std::min(training_rows_, series_.size());
  if (training_rows_ > series_.size()) {
    throw InputError("--until: the model has learnt from later observations, up to {}",
                     format_time(record.time(training_rows_ - 1)));
  }
}

struct StationRun::Models {
  std::unique_ptr<Model> model;
  std::unique_ptr<Model> early_model;  ///< For held-out errors.
};

std::size_t StationRun::first_cutoff(const Variant& variant) const {
  using enum SeriesMethod::Errors;
  const std::size_t first =
      back(training_rows_, variant.method->errors == online ? online_memories * memory_ : in_sample_cutoffs);
  return variant.method->errors == held_out ? std::max(first, training_rows_ * 7 / 10) : first;
}

StationRun::Models StationRun::models(const Variant& variant, std::size_t target, SeriesView own,
                                      std::size_t horizon) const {
  const SeriesView training = own.first(training_rows_);
  if (std::ranges::all_of(training.values.col(0), [](double value) { return std::isnan(value); })) {
    throw TooLittleHistory("there is no reading to train on");
  }
  const MethodSetup setup{decomposer_,
                          &optimizer_named(variant.optimizer),
                          {.agents = static_cast<std::size_t>(options_->agents),
                           .iterations = static_cast<std::size_t>(options_->iterations),
                           .seed = static_cast<std::uint64_t>(context_->seed),
                           .threads = context_->threads},
                          horizon};
  const auto forecaster = variant.looks_ahead ? variant.method->as_published(setup, own) : variant.method->make(setup);
  const SavedTarget saved = record_->saved ? loaded<SavedTarget>(record_->saved->by_target[target]) : SavedTarget{};
  const auto obtain = [&](const std::optional<Stored>& content, SeriesView history) {
    if (record_->saved && !content) throw TooLittleHistory("the model has no fit for it");
    return content ? forecaster->load(*content, history) : forecaster->fit(history);
  };
  Models both{obtain(saved.model, training), nullptr};
  if (variant.method->errors == SeriesMethod::Errors::held_out)
    both.early_model = obtain(saved.early_model, own.first(first_cutoff(variant)));
  return both;
}

Stored StationRun::fit(const Variant& variant, std::size_t target, std::size_t horizon) const {
  const Models both = models(variant, target, with_first(series_, target), horizon);
  SavedTarget saved;
  both.model->save(saved.model.emplace());
  if (both.early_model) both.early_model->save(saved.early_model.emplace());
  return stored(std::move(saved));
}

TargetRun StationRun::run(const Variant& variant, std::size_t target, const std::vector<int>& leads) const {
  const Series own = with_first(series_, target);
  const auto horizon = static_cast<std::size_t>(leads.back());
  if (record_->saved && variant.method->searches && leads.back() > record_->saved->horizon) {
    throw TooLittleHistory("the model was fitted for {} steps ahead, and this forecast needs {}",
                           record_->saved->horizon, horizon);
  }
  const Models both = models(variant, target, own, horizon);
  KnownFuture known;
  if (record_->known_future) known = [&](Time cutoff) { return record_->known_future(cutoff, horizon); };
  const std::size_t first = first_cutoff(variant);
  TargetRun result{trace_of(*both.model, own, first, leads, known), both.model->report()};
  if (both.early_model) {
    const Trace early = trace_of(*both.early_model, own.view().first(training_rows_ - 1), first, leads, known);
    result.trace.value.place(early.value, 0);
    result.trace.scale.place(early.scale, 0);
  }
  return result;
}

Bands StationRun::bands(const Trace& trace, std::size_t target) const {
  return bands_of(trace, series_.values.col(target), {options_->level, memory_, record_->range, record_->threshold});
}

std::vector<double> StationRun::observed_total() const {
  std::vector<double> total(series_.size());
  for (std::size_t target = 0; record_->total && target < record_->targets; ++target) {
    if (const double weight = record_->total->weights[target]; weight != 0)
      add_scaled(total, series_.values.col(target), weight);
  }
  return total;
}

std::optional<Trace> StationRun::total_of(std::span<const Trace* const> traces) const {
  std::optional<Trace> total;
  for (std::size_t target = 0; record_->total && target < traces.size(); ++target) {
    const double weight = record_->total->weights[target];
    if (weight == 0) continue;
    if (traces[target] == nullptr) return std::nullopt;
    const Trace& part = *traces[target];
    const Matrix zeros(part.value.rows(), part.value.cols());
    if (!total) total = {part.cutoffs, part.leads, zeros, zeros};
    Matrix bounded = part.value;
    for (double& value : bounded.values()) value = std::clamp(value, record_->range.least, record_->range.most);
    add_scaled(total->value.values(), bounded.values(), weight);
    add_scaled(total->scale.values(), part.scale.values(), weight);
  }
  return total;
}

Bands StationRun::total_bands(const Trace& total) const {
  const double weight = record_->total ? sum(record_->total->weights) : 1;
  return bands_of(total, observed_total(),
                  {options_->level,
                   memory_,
                   {weight * record_->range.least, weight * record_->range.most, record_->range.saturates}});
}

void report_failures(std::span<const std::string> failures, bool any_left, const Context& context) {
  if (!any_left)
    throw TooLittleHistory("{}", failures.empty() ? "there is no observation to forecast from" : failures.front());
  for (const std::string& failure : failures) context.notice("left out {}", failure);
}

}  // namespace terracast
