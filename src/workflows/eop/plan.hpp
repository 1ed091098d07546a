#pragma once

#include "terracast/workflows/eop/eop.hpp"

/// Checks of the options that predict and evaluate share.
namespace terracast::eop {

/// @throws InputError, naming `flag`, unless the duration is a whole number of days up to `most`.
[[nodiscard]] std::size_t whole_days(Duration duration, std::string_view flag, int most);

/// @param history  up to the first cutoff.
/// @throws InputError if the window that was asked for is longer. The default one shrinks, with a notice.
[[nodiscard]] MethodSettings make_settings(std::optional<Duration> window, const Choices& choices, SeriesView history,
                                           const Context& context);

/// Calls `forecast` for each group that is wanted, observed and known to one of the methods. By default a group other
/// than the pole is left out, with a notice, if that throws TooLittleHistory; a group asked for by name is refused.
void for_each_group(const Choices& choices, std::span<const std::string> method_names, const Orientation& observed,
                    const Context& context, const std::function<void(Group)>& forecast);

/// Whether the angular momentum can aid a forecast from this cutoff.
[[nodiscard]] bool fluids_cover(const Series& angular_momentum, Time cutoff);
/// What fluids_cover() asks for, beside what there is; for messages.
[[nodiscard]] std::string fluid_needs(const Series& angular_momentum);

}  // namespace terracast::eop
