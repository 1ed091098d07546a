#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "terracast/evaluate/rolling.hpp"

namespace terracast {

/// A method as it is run.
struct Variant {
  std::string name;
  const SeriesMethod* method = nullptr;
  std::string optimizer;
  bool looks_ahead = false;
};

struct TargetRun {
  Trace trace;
  FitReport report;
};

/// Runs methods on the targets of one record.
class StationRun {
 public:
  StationRun(const StationSeries& record, const RollingOptions& options, const Context& context);

  /// The rows up to --until.
  [[nodiscard]] SeriesView series() const { return series_; }
  [[nodiscard]] std::size_t training_rows() const { return training_rows_; }

  /// @throws TooLittleHistory.
  [[nodiscard]] TargetRun run(const Variant& variant, std::size_t target, const std::vector<int>& leads) const;
  /// Fits as run() does, and returns what a saved model keeps.
  [[nodiscard]] Stored fit(const Variant& variant, std::size_t target, std::size_t horizon) const;
  [[nodiscard]] Bands bands(const Trace& trace, std::size_t target) const;

  /// The record's total.
  [[nodiscard]] std::vector<double> observed_total() const;
  /// From a trace of each target that it needs, all with the same leads; nothing if one is absent.
  [[nodiscard]] std::optional<Trace> total_of(std::span<const Trace* const> traces) const;
  [[nodiscard]] Bands total_bands(const Trace& total) const;

 private:
  struct Models;
  [[nodiscard]] Models models(const Variant& variant, std::size_t target, SeriesView own, std::size_t horizon) const;
  [[nodiscard]] std::size_t first_cutoff(const Variant& variant) const;

  const StationSeries* record_;
  const RollingOptions* options_;
  const Context* context_;
  SeriesView series_;
  std::size_t training_rows_;
  std::size_t memory_;
  std::shared_ptr<Decomposer> decomposer_;
};

/// Tells of each variable that was left out. If no variable is left, the first reason becomes the error.
void report_failures(std::span<const std::string> failures, bool any_left, const Context& context);

}  // namespace terracast
