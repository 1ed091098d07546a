#pragma once

#include "terracast/workflows/ozone/ozone.hpp"

/// What predict and evaluate share.
namespace terracast::ozone {

/// @throws InputError unless it is a whole number of days, up to a week.
[[nodiscard]] std::size_t lead_in_days(Duration lead, std::string_view flag);

/// How many of the record's days end by `time`; 0 before its start.
[[nodiscard]] std::size_t days_before(const Record& record, Time time);

/// The first day that is not for training. A fraction counts the days up to `last`.
[[nodiscard]] std::size_t training_end(const Record& record, const TrainingSpan& train, Time last);

/// Fits, and tells the user what was fitted.
[[nodiscard]] Training train(std::span<const Method* const> methods, const Record& record, const Outlook& outlook,
                             Days days, std::span<const std::size_t> leads, const CommonOptions& options,
                             const Context& context);

/// The name of the one target station, or nothing for a mean. It also tells the user what is forecast.
[[nodiscard]] std::string announce_target(const Observations& observations, const Rule& rule, const Context& context);

}  // namespace terracast::ozone
