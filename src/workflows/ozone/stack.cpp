#include <cmath>
#include <ranges>

#include "learner.hpp"
#include "terracast/core/vectorized.hpp"
#include "terracast/stats/least_squares.hpp"
#include "terracast/stats/summary.hpp"

namespace terracast::ozone {
namespace {

/// With only the members whose bits are set.
Ridge least_squares(MatrixView members, std::span<const double> observed, std::size_t subset) {
  Matrix design(members.rows(), 1 + static_cast<std::size_t>(std::popcount(subset)), 1);
  std::vector<std::size_t> used;
  for (std::size_t member = 0; member < members.cols(); ++member) {
    if ((subset >> member & 1U) == 0) continue;
    used.push_back(member);
    design.place(members.col_range(member, 1), 0, used.size());
  }
  const Matrix solution = LeastSquares(design).solve(MatrixView(observed));
  Ridge stack{solution(0, 0), std::vector<double>(members.cols())};
  for (std::size_t i = 0; i < used.size(); ++i) stack.coefficients[used[i]] = solution(i + 1, 0);
  return stack;
}

}  // namespace

Ridge fit_stack(MatrixView members, std::span<const double> observed, std::string_view kind) {
  Ridge best{0, std::vector(members.cols(), 1 / static_cast<double>(members.cols()))};
  if (kind == "mean" || members.cols() == 1 || members.rows() <= members.cols()) return best;
  // Trying every subset solves the non-negative problem exactly, and passes over members that are collinear.
  double least_error = HUGE_VAL;
  for (std::size_t subset = 0; subset < 1UZ << members.cols(); ++subset) {
    const Ridge stack = least_squares(members, observed, subset);
    std::vector<double> errors = stack.predict(members);
    add_scaled(errors, observed, -1);
    const double error = root_mean_square(errors);
    if (error < least_error - 1e-9 && (kind != "nonnegative" || std::ranges::min(stack.coefficients) >= 0)) {
      least_error = error;
      best = stack;
    }
  }
  return best;
}

std::string equation_of(const Ridge& stack, std::span<const Member> members) {
  std::string text = fmt::format("o3 = {:.2f}", stack.intercept);
  for (const auto& [weight, member] : std::views::zip(stack.coefficients, members)) {
    text += fmt::format(" {} {:.3f} {}", weight < 0 ? '-' : '+', std::abs(weight), member.learner->name);
  }
  return text;
}

}  // namespace terracast::ozone
