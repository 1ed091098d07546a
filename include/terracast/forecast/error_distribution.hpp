#pragma once

#include <deque>
#include <span>
#include <vector>

namespace terracast {

/// The empirical distribution of a method's most recent verified errors, observed minus predicted, each divided by the
/// scale that was issued with it. A forecast's distribution is its centre plus its own scale times these.
class ErrorDistribution {
 public:
  /// @param memory  how many errors are kept.
  explicit ErrorDistribution(std::size_t memory) : memory_(memory) {}

  /// Ignores NaN.
  void add(double error);
  /// As one by one, but faster for many. None is NaN.
  void add(std::span<const double> errors);
  void drop_oldest();

  [[nodiscard]] std::size_t size() const { return sorted_.size(); }
  [[nodiscard]] std::span<const double> sorted() const { return sorted_; }
  /// Oldest first.
  [[nodiscard]] const std::deque<double>& in_order() const { return arrivals_; }
  /// Interpolated at rank (n + 1) probability, so that a new error falls below it with that probability. It stops at
  /// the extremes, and is NaN if there are no errors.
  [[nodiscard]] double quantile(double probability) const;
  /// The probability of an error below this one, with half a count added on each side so that it is never 0 or 1.
  [[nodiscard]] double share_below(double error) const;

 private:
  std::size_t memory_;
  std::deque<double> arrivals_;
  std::vector<double> sorted_;
};

}  // namespace terracast
