#pragma once

#include "terracast/workflows/ztd/ztd.hpp"

/// A method's climatology, and the observations' residuals from it.
namespace terracast::ztd {

/// @param name  `gpt3` or `unb3m`; null for `none`.
[[nodiscard]] std::shared_ptr<const Climatology> climatology_named(std::string_view name, const Gpt3Source& gpt3);

/// The name of the climatology that a method builds on.
[[nodiscard]] inline std::string_view base_of(const Method& method, const CommonOptions& options) {
  return method.base.empty() ? options.base : method.base;
}

/// The climatology's total delay at one location; zeros for null.
[[nodiscard]] std::vector<double> total_delays(const Climatology* climatology, const Location& location,
                                               std::span<const Time> times);

class Background {
 public:
  /// The records must outlive this.
  /// @throws InputError for a station whose delays are typically over 400 mm from the climatology.
  Background(std::span<const Record> records, std::shared_ptr<const Climatology> climatology, int threads);

  /// There must be one.
  [[nodiscard]] const Climatology& climatology() const { return *climatology_; }
  /// One station's residuals before a time.
  [[nodiscard]] Residuals of(std::size_t station, Time end = Time::max()) const;
  /// Of every station that has any.
  [[nodiscard]] std::vector<Residuals> before(Time end, const std::function<bool(std::size_t)>& wanted,
                                              std::vector<std::size_t>& stations) const;

 private:
  std::span<const Record> records_;
  std::shared_ptr<const Climatology> climatology_;
  std::vector<std::vector<double>> residuals_;
};

/// The first instant that is not for training; after everything if there is no `train`.
[[nodiscard]] Time training_end(std::span<const Record> records, const CommonOptions& options);

/// @param counts  for each record, at how many epochs it was screened out.
void report_screened(std::span<const Record> records, std::span<const std::size_t> counts, const Context& context);

}  // namespace terracast::ztd
