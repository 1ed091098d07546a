#pragma once

#include <memory>

#include "terracast/core/archive.hpp"
#include "terracast/forecast/error_distribution.hpp"
#include "terracast/learn/ridge.hpp"
#include "terracast/learn/standardizer.hpp"
#include "terracast/workflows/ozone/record.hpp"

/// The methods, and fitting and forecasting as two steps with plain values between them.
namespace terracast::ozone {

struct Learner;
class Regressor;

/// y = b0 + b1 x1 + ... by least squares, with `nonnegative` slopes, or as the plain `mean`.
[[nodiscard]] Ridge fit_stack(MatrixView members, std::span<const double> observed, std::string_view kind);

/// One learner, or several under a linear stack.
struct Method {
  std::string_view name;
  std::vector<const Learner*> learners;
  decltype(&fit_stack) as_published = nullptr;  ///< Weighs the learners on the test days, if a paper does so.
};
[[nodiscard]] std::span<const Method> methods();

/// A fitted learner.
struct Member {
  const Learner* learner = nullptr;
  Standardizer standardizer{};
  double mean = 0;  ///< The regressor gives (ozone - mean) / deviation.
  double deviation = 1;
  std::shared_ptr<Regressor> regressor{};

  /// If ozone or all the inputs were constant, there is no regressor, and the forecast is the mean.
  [[nodiscard]] bool has_learnt() const { return !standardizer.kept.empty() && deviation >= 1e-9; }
  void store(Archive& archive);
};

/// Follows a method's verified errors, on the scale of square roots, where they are about even across the year.
struct ErrorState {
  double bias = 0;
  double scale = 1;
  ErrorDistribution errors{730};
};

struct LeadModel {
  std::size_t lead = 1;
  std::vector<Member> members{};
  Ridge stack{};        ///< Weighs the members.
  ErrorState errors{};  ///< After the forward folds of the training days.

  void store(Archive& archive);
};

struct Fitted {
  std::string method;
  int smooth = 1;
  std::vector<LeadModel> leads{};
};

struct FitOptions {
  int tune = 24;
  std::string optimizer = "sparrow";
  std::string stack = "least-squares";
  int smooth = 1;

  void describe(OptionSet& options);
};

/// The days [first, end) of a record.
struct Days {
  std::size_t first = 0;
  std::size_t end = 0;
};

/// Fits one model per method and lead to the ozone of the training days. Methods share the learners they have in
/// common. The stack and the error state come from forward folds over the second half of those days.
/// @throws TooLittleHistory with fewer than 60 usable days; InputError if the outlook has no counterpart in them.
[[nodiscard]] std::vector<Fitted> fit(std::span<const Method* const> methods, const Record& record,
                                      const Outlook& outlook, Days training, std::span<const std::size_t> leads,
                                      const FitOptions& options, const Context& context);

struct DayForecast {
  std::size_t cutoff = 0;
  double value = missing;
  double lo = missing;
  double hi = missing;
  double p_exceed = missing;
  std::vector<double> members{};
  bool weather_was_observed = false;  ///< No forecast of the weather reached the day, and observations stood in.
};

struct ForecastPlan {
  Days cutoffs;
  double level = 0.95;
  double limit = 0;  ///< Of `p_exceed`, in ug/m3.
  int threads = 0;
};

/// Forecasts from each cutoff day that has ozone, and from the last in any case. The outcomes verified by a cutoff
/// update its interval and probability, and under `auto` its value; nothing later has any effect.
[[nodiscard]] std::vector<DayForecast> forecast(const Fitted& fitted, const LeadModel& model, const Record& record,
                                                const Outlook& outlook, const ForecastPlan& plan);

/// `o3 = 1.20 + 0.310 lightgbm + ...`
[[nodiscard]] std::string equation_of(const Ridge& stack, std::span<const Member> members);

}  // namespace terracast::ozone
