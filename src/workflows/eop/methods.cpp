#include "terracast/workflows/eop/methods.hpp"

#include <algorithm>
#include <array>

#include "denoising.hpp"
#include "excitation.hpp"
#include "liouville.hpp"
#include "nutation.hpp"
#include "terracast/core/error.hpp"
#include "terracast/forecast/autoregression.hpp"
#include "terracast/forecast/combine.hpp"
#include "terracast/forecast/wavelet_network.hpp"
#include "terracast/forecast/window.hpp"
#include "terracast/workflows/eop/pole.hpp"
#include "wobble_fit.hpp"

namespace terracast::eop {
namespace {

using Made = std::unique_ptr<Forecaster>;

constexpr std::size_t longest_lag = 60;  // Days, in any model of what the wobbles leave.

Made with_ar(TrendFit fit) {
  return detrended(std::move(fit), longest_lag, per_variable(std::make_unique<Autoregression>(longest_lag)));
}
Made with_mar(TrendFit fit) { return detrended(std::move(fit), longest_lag, std::make_unique<Autoregression>(30)); }

Made ls_ar(const MethodSettings& s) { return with_ar(least_squares_wobbles(s)); }
Made ls_mar(const MethodSettings& s) { return with_mar(least_squares_wobbles(s)); }
Made pso_ffrls_ar(const MethodSettings& s) { return with_ar(pso_ffrls_wobbles(s)); }
Made pso_ffrls_mar(const MethodSettings& s) { return with_mar(pso_ffrls_wobbles(s)); }
Made ls_wnn(const MethodSettings& s) {
  return detrended(least_squares_wobbles(s), longest_lag, per_variable(std::make_unique<WaveletNetwork>(s.seed)));
}
Made wd_ls_wnn(const MethodSettings& s) { return on_denoised(ls_wnn(s)); }

/// The two fail in different years. A quarter of LS+MAR costs 2% on the tuning period, 2008-2019.
Made auto_pole(const MethodSettings& s) { return blend(pole_excitation(s.window, false), ls_mar(s), 0.25); }
/// LS+MAR knows nothing of the fluids, so it joins only as their information fades.
Made auto_aided_pole(const MethodSettings& s) {
  return blend(pole_excitation(s.window, true), on_first_variables(2, ls_mar(s)), 0.25, 180);
}
Made auto_ut1(const MethodSettings& s) { return ut1_excitation(s.window); }
Made auto_nutation(const MethodSettings& s) { return free_core_nutation(s.window); }
Made ls_ar_ut1(const MethodSettings& s) { return on_excitation(1, longest_lag, ls_ar({s.window - 1, s.seed})); }

// Large errors come in spells of years. On cutoffs of 2002-2018, twenty years of them give better intervals than ten.
constexpr Calibration long_memory{.stride = 15, .memory = 7300, .short_memory = 2555, .recent = 1825};
constexpr Calibration nutation_calibration{.stride = 15, .memory = 2920, .recent = 730};  // Older data are noisier.

constexpr std::array all{
    Method{"auto", 1095, auto_pole, auto_ut1, auto_nutation, auto_aided_pole, auto_ut1, long_memory},
    Method{"pso-ffrls-mar", 180, pso_ffrls_mar},
    Method{"pso-ffrls-ar", 180, pso_ffrls_ar},
    Method{"ls-mar", 180, ls_mar},
    Method{"ls-ar", 180, ls_ar, ls_ar_ut1, ls_ar},
    Method{.name = "wd-ls-wnn",
           .shortest_window = 180,
           .pole = wd_ls_wnn,
           .transform = denoised,
           .on_transformed = ls_wnn},
};

/// Least squares cannot tell the Chandler from the annual wobble on much less than three years, and extrapolates
/// wildly. So a shorter base is used only when it is asked for.
constexpr std::size_t shortest_unasked = 1095;

}  // namespace

std::unique_ptr<Forecaster> Method::make(const MethodSettings& settings, Factory factory) const {
  if (settings.window < shortest_window) {
    throw InputError("--window: {} needs at least {}d, not {}d", name, shortest_window, settings.window);
  }
  const Window window{settings.window, std::min(settings.window, shortest_unasked), longest_gap};
  return on_window(window, (factory == nullptr ? pole : factory)(settings));
}

Calibration Method::calibration_for(Group group, const MethodSettings& settings) const {
  Calibration chosen = group == Group::nutation ? nutation_calibration : calibration;
  chosen.refit = static_cast<std::int64_t>(settings.window / Calibration::history_per_age);
  return chosen;
}

Method::Factory Method::of(Group group) const {
  if (group == Group::pole) return pole;
  return group == Group::ut1 ? ut1 : nutation;
}

Method::Factory Method::aided(Group group) const {
  if (group == Group::pole) return aided_pole;
  return group == Group::ut1 ? aided_ut1 : nullptr;
}

std::span<const Method> methods() { return all; }

}  // namespace terracast::eop
