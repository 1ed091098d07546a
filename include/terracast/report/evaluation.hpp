#pragma once

#include <functional>

#include "terracast/evaluate/evaluation.hpp"
#include "terracast/report/page.hpp"

/// What the reports of all evaluations share. An error is predicted minus observed.
namespace terracast::report {

struct Unit {
  std::string name{};
  double scale = 1;  ///< From the tidy table's unit.
};

/// An evaluation, and how to present it. The evaluation must outlive it.
struct Study {
  const Evaluation* evaluation;
  std::string baseline;
  std::function<Unit(const std::string& variable)> unit_of;

  [[nodiscard]] std::vector<std::string> variables() const;
  /// Those that have a prediction to score.
  [[nodiscard]] std::vector<const Trial*> trials_of(const std::string& variable) const;
};

/// A page that says which method won, by how much and whether significantly, with the ranking and the scores as tables.
/// Methods that look ahead never win, and bring a caution.
[[nodiscard]] Page verdict_page(std::string title, const Study& study, const Table& scores);

/// The caution for a page that shows methods that look ahead.
[[nodiscard]] std::string look_ahead_caution();
/// `significant, p = 0.012`, or the like, at a confidence level.
[[nodiscard]] std::string significance_text(double p, double level);

/// Each variable's mean absolute error: lines by lead, or bars if there is only one lead.
[[nodiscard]] Figure errors_by_lead(const Study& study);
/// Empty unless there are several leads.
[[nodiscard]] Figure gain_by_lead(const Study& study);
/// Bars at the shortest lead, for the methods that were run both ways.
[[nodiscard]] Figure causal_beside_look_ahead(const Study& study);
/// The observations against each method at the shortest lead, with the first method's band.
/// @param sites  one view each; only the first `most_views` are shown.
[[nodiscard]] Figure series_against_methods(const Study& study, std::span<const std::uint32_t> sites);
[[nodiscard]] Figure error_histograms(const Study& study);

[[nodiscard]] int shortest_lead(const Trial& trial);
/// For a caption: that only some stations are shown, if so.
[[nodiscard]] std::string views_note(std::size_t stations);

}  // namespace terracast::report
