#include "terracast/gp/online_process.hpp"

#include <cmath>
#include <utility>

#include "terracast/core/error.hpp"
#include "terracast/core/linalg.hpp"
#include "terracast/core/parallel.hpp"
#include "terracast/core/vectorized.hpp"

namespace terracast {
namespace {

constexpr std::size_t panel = 96;        ///< Rows of a covariance that are formed at once.
constexpr double no_observation = 1e30;  ///< A noise variance that leaves an outcome without any weight.

Correlation correlation_with(Shape shape, MatrixView sites) {
  Matrix identity(sites.cols(), sites.cols());
  for (std::size_t c = 0; c < sites.cols(); ++c) identity(c, c) = 1;
  return {shape, std::move(identity), sites};
}

/// The lower triangle of the points' covariance, with noise, less the part W' W that earlier sites explain.
Matrix covariance_of(Shape shape, MatrixView points, double noise, MatrixView whitened, int threads) {
  Matrix covariance(points.rows(), points.rows());
  parallel_chunks(points.rows(), panel, threads, [&](std::size_t first, std::size_t count) {
    const std::size_t end = first + count;
    Matrix rows = correlation_with(shape, points.row_range(first, count)).at(points.row_range(0, end)).k;
    if (whitened.rows() > 0)
      add_scaled(rows.values(), cross_product(whitened.col_range(first, count), whitened.col_range(0, end)).values(),
                 -1);
    for (std::size_t i = 0; i < count; ++i) rows(i, first + i) += noise;
    covariance.place(rows, first);
  });
  return covariance;
}

/// With L L' the covariance, L^-1 turns the residuals into independent surprises, and row i of L weighs them for
/// point i. So the part of that sum which is known in time is the correction to its mean.
void correct(std::span<double> means, Matrix covariance, const Outcomes& outcomes) {
  Matrix residuals(means.size(), 1);
  for (std::size_t i = 0; i < means.size(); ++i) {
    if (std::isnan(outcomes.values[i])) {
      covariance(i, i) = no_observation;
    } else {
      residuals(i, 0) = outcomes.values[i] - means[i];
    }
  }
  const auto lower = cholesky(std::move(covariance));
  if (!lower) throw InputError("the covariance is singular; do two points coincide without any noise?");
  const Matrix surprises = solve_lower(*lower, std::move(residuals));
  for (std::size_t i = 0; i < means.size(); ++i) {
    for (std::size_t j = 0; j < outcomes.known[i]; ++j) means[i] += (*lower)(i, j) * surprises(j, 0);
  }
}

}  // namespace

OnlineProcess::OnlineProcess(Shape shape, Matrix sites, double noise, std::span<const double> targets, int threads)
    : shape_(shape),
      sites_(std::move(sites)),
      noise_(noise),
      posterior_(conditioned(targets, threads)),
      weights_(std::from_range, posterior_->weights().values()) {}

OnlineProcess OnlineProcess::with_weights(Shape shape, Matrix sites, double noise, std::vector<double> weights) {
  OnlineProcess process;
  process.shape_ = shape;
  process.sites_ = std::move(sites);
  process.noise_ = noise;
  process.weights_ = std::move(weights);
  return process;
}

Posterior OnlineProcess::conditioned(std::span<const double> targets, int threads) const {
  return {covariance_of(shape_, sites_, noise_, {}, threads), MatrixView(targets)};
}

std::vector<double> OnlineProcess::predict(MatrixView points, const Outcomes& outcomes, int threads) const {
  std::vector<double> means;
  for (std::size_t first = 0; first < points.rows(); first += longest_run) {
    const std::size_t count = std::min(longest_run, points.rows() - first);
    std::vector<std::size_t> known;
    Outcomes of_run;
    if (!outcomes.values.empty()) {
      for (const std::size_t all : outcomes.known.subspan(first, count)) known.push_back(std::max(all, first) - first);
      of_run = {outcomes.values.subspan(first, count), known};
    }
    means.append_range(predict_run(points.row_range(first, count), of_run, threads));
  }
  return means;
}

std::vector<double> OnlineProcess::predict_run(MatrixView points, const Outcomes& outcomes, int threads) const {
  const bool learns = !outcomes.values.empty() && outcomes.known.back() > 0;
  // Only its factor is needed, so any targets will do.
  const Posterior restored = learns && !posterior_ ? conditioned(weights_, threads) : Posterior();
  const Posterior& posterior = posterior_ ? *posterior_ : restored;
  const Correlation correlation = correlation_with(shape_, sites_);
  std::vector<double> means(points.rows());
  Matrix whitened(learns ? sites_.rows() : 0, points.rows());
  parallel_chunks(points.rows(), 2 * panel, threads, [&](std::size_t first, std::size_t count) {
    Matrix cross = correlation.at(points.row_range(first, count)).k;
    for (std::size_t i = 0; i < count; ++i) means[first + i] = dot(cross.col(i), weights_);
    if (learns) whitened.place(posterior.whitened(std::move(cross)), 0, first);
  });
  if (learns) correct(means, covariance_of(shape_, points, noise_, whitened, threads), outcomes);
  return means;
}

}  // namespace terracast
