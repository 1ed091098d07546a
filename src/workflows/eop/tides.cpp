#include "terracast/workflows/eop/tides.hpp"

#include <array>
#include <numbers>

#include "terracast/core/vectorized.hpp"

namespace terracast::eop {
namespace {

struct Term {
  std::array<int, 5> multipliers;  ///< Of l, l', F, D and Omega.
  double ut1_sine, ut1_cosine;     ///< 1e-4 s.
  double lod_cosine, lod_sine;     ///< 1e-5 s.
};

// NOLINTBEGIN(modernize-use-std-numbers): published coefficients
constexpr auto terms = std::to_array<Term>({
    {{1, 0, 2, 2, 2}, -0.0235, 0, 0.2617, 0},
    {{2, 0, 2, 0, 1}, -0.0404, 0, 0.3706, 0},
    {{2, 0, 2, 0, 2}, -0.0987, 0, 0.9041, 0},
    {{0, 0, 2, 2, 1}, -0.0508, 0, 0.4499, 0},
    {{0, 0, 2, 2, 2}, -0.1231, 0, 1.0904, 0},
    {{1, 0, 2, 0, 0}, -0.0385, 0, 0.2659, 0},
    {{1, 0, 2, 0, 1}, -0.4108, 0, 2.8298, 0},
    {{1, 0, 2, 0, 2}, -0.9926, 0, 6.8291, 0},
    {{3, 0, 0, 0, 0}, -0.0179, 0, 0.1222, 0},
    {{-1, 0, 2, 2, 1}, -0.0818, 0, 0.5384, 0},
    {{-1, 0, 2, 2, 2}, -0.1974, 0, 1.2978, 0},
    {{1, 0, 0, 2, 0}, -0.0761, 0, 0.4976, 0},
    {{2, 0, 2, -2, 2}, 0.0216, 0, -0.106, 0},
    {{0, 1, 2, 0, 2}, 0.0254, 0, -0.1211, 0},
    {{0, 0, 2, 0, 0}, -0.2989, 0, 1.3804, 0},
    {{0, 0, 2, 0, 1}, -3.1873, 0.201, 14.689, 0.9266},
    {{0, 0, 2, 0, 2}, -7.8468, 0.532, 36.091, 2.4469},
    {{2, 0, 0, 0, -1}, 0.0216, 0, -0.0988, 0},
    {{2, 0, 0, 0, 0}, -0.3384, 0, 1.5433, 0},
    {{2, 0, 0, 0, 1}, 0.0179, 0, -0.0813, 0},
    {{0, -1, 2, 0, 2}, -0.0244, 0, 0.1082, 0},
    {{0, 0, 0, 2, -1}, 0.047, 0, -0.2004, 0},
    {{0, 0, 0, 2, 0}, -0.7341, 0, 3.124, 0},
    {{0, 0, 0, 2, 1}, -0.0526, 0, 0.2235, 0},
    {{0, -1, 0, 2, 0}, -0.0508, 0, 0.2073, 0},
    {{1, 0, 2, -2, 1}, 0.0498, 0, -0.1312, 0},
    {{1, 0, 2, -2, 2}, 0.1006, 0, -0.264, 0},
    {{1, 1, 0, 0, 0}, 0.0395, 0, -0.0968, 0},
    {{-1, 0, 2, 0, 0}, 0.047, 0, -0.1099, 0},
    {{-1, 0, 2, 0, 1}, 0.1767, 0, -0.4115, 0},
    {{-1, 0, 2, 0, 2}, 0.4352, 0, -1.0093, 0},
    {{1, 0, 0, 0, -1}, 0.5339, 0, -1.2224, 0},
    {{1, 0, 0, 0, 0}, -8.4046, 0.25, 19.1647, 0.5701},
    {{1, 0, 0, 0, 1}, 0.5443, 0, -1.236, 0},
    {{0, 0, 0, 1, 0}, 0.047, 0, -0.1, 0},
    {{1, -1, 0, 0, 0}, -0.0555, 0, 0.1169, 0},
    {{-1, 0, 0, 2, -1}, 0.1175, 0, -0.2332, 0},
    {{-1, 0, 0, 2, 0}, -1.8236, 0, 3.6018, 0},
    {{-1, 0, 0, 2, 1}, 0.1316, 0, -0.2587, 0},
    {{1, 0, -2, 2, -1}, 0.0179, 0, -0.0344, 0},
    {{-1, -1, 0, 2, 0}, -0.0855, 0, 0.1542, 0},
    {{0, 2, 2, -2, 2}, -0.0573, 0, 0.0395, 0},
    {{0, 1, 2, -2, 1}, 0.0329, 0, -0.0173, 0},
    {{0, 1, 2, -2, 2}, -1.8847, 0, 0.9726, 0},
    {{0, 0, 2, -2, 0}, 0.251, 0, -0.091, 0},
    {{0, 0, 2, -2, 1}, 1.1703, 0, -0.4135, 0},
    {{0, 0, 2, -2, 2}, -49.7174, 0.433, 17.1056, 0.149},
    {{0, 2, 0, 0, 0}, -0.1936, 0, 0.0666, 0},
    {{2, 0, 0, -2, -1}, 0.0489, 0, -0.0154, 0},
    {{2, 0, 0, -2, 0}, -0.5471, 0, 0.167, 0},
    {{2, 0, 0, -2, 1}, 0.0367, 0, -0.0108, 0},
    {{0, -1, 2, -2, 1}, -0.0451, 0, 0.0082, 0},
    {{0, 1, 0, 0, -1}, 0.0921, 0, -0.0167, 0},
    {{0, -1, 2, -2, 2}, 0.8281, 0, -0.1425, 0},
    {{0, 1, 0, 0, 0}, -15.8887, 0.153, 2.7332, 0.0263},
    {{0, 1, 0, 0, 1}, -0.1382, 0, 0.0225, 0},
    {{1, 0, 0, -1, 0}, 0.0348, 0, -0.0053, 0},
    {{2, 0, -2, 0, 0}, -0.1372, 0, -0.0079, 0},
    {{-2, 0, 2, 0, 1}, 0.4211, 0, -0.0203, 0},
    {{-1, 1, 0, 1, 0}, -0.0404, 0, 0.0008, 0},
    {{0, 0, 0, 0, 2}, 7.8998, 0, 0.146, 0},
    {{0, 0, 0, 0, 1}, -1617.2681, 0, -14.9471, 0},
});
// NOLINTEND(modernize-use-std-numbers)

// The Delaunay arguments in arcsec, as polynomials in Julian centuries from J2000 (IERS Conventions 2010, eq. 5.43).
constexpr std::array<std::array<double, 3>, 5> delaunay{{{485868.249036, 1717915923.2178, 31.8792},
                                                         {1287104.793048, 129596581.0481, -0.5532},
                                                         {335779.526232, 1739527262.8478, -12.7512},
                                                         {1072260.703692, 1602961601.2090, -6.3706},
                                                         {450160.398036, -6962890.5431, 7.4722}}};

/// Rounded up so that every day takes the vector path, and its digits do not depend on its place in the run.
std::size_t whole_vectors(std::size_t count) { return (count + 63) / 64 * 64; }

}  // namespace

Matrix zonal_tides(Time start, std::size_t days) {
  const std::size_t rows = whole_vectors(days);
  Matrix arguments(rows, delaunay.size());
  for (std::size_t day = 0; day < rows; ++day) {
    const double t = (to_mjd(start) + static_cast<double>(day) - 51544.5) / 36525;
    for (std::size_t k = 0; k < delaunay.size(); ++k) {
      arguments(day, k) = (delaunay[k][0] + t * (delaunay[k][1] + t * delaunay[k][2])) * std::numbers::pi / 648'000;
    }
  }
  Matrix tides(rows, 2);
  for (const Term& term : terms) {
    std::vector<double> sine(rows);
    for (std::size_t k = 0; k < delaunay.size(); ++k) add_scaled(sine, arguments.col(k), term.multipliers[k]);
    std::vector<double> cosine = sine;
    sin_in_place(sine);
    cos_in_place(cosine);
    add_scaled(tides.col(0), sine, 1e-4 * term.ut1_sine);
    add_scaled(tides.col(0), cosine, 1e-4 * term.ut1_cosine);
    add_scaled(tides.col(1), cosine, 1e-5 * term.lod_cosine);
    add_scaled(tides.col(1), sine, 1e-5 * term.lod_sine);
  }
  return Matrix(tides.view().row_range(0, days));
}

}  // namespace terracast::eop
