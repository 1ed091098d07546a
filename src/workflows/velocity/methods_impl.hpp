#pragma once

#include "terracast/workflows/velocity/methods.hpp"

namespace terracast::velocity {

/// The default. After one rigid rotation is removed, two mosaics of local models are averaged: patches of 120 stations
/// with Student-t noise, and of 40 with Gaussian noise. The cost is linear in stations and in target points.
[[nodiscard]] std::unique_ptr<Field> robust_collocation(const Network& all, const MethodSettings& settings,
                                                        const Context& context);

/// Traditional least-squares collocation (Moritz 1980): a rigid rotation, plus east and north as separate scalar fields
/// with Gaussian covariances fitted to the binned products. Above 4,000 stations it solves in overlapping
/// neighbourhoods of 300, with the same covariance throughout.
[[nodiscard]] std::unique_ptr<Field> tlsc(const Network& network, const MethodSettings& settings,
                                          const Context& context);

/// K-means collocation (Wang, Qu, Li, Tang, Wang and Yang 2025, doi:10.14075/j.jgg.2024.11.525): tlsc in each cluster.
[[nodiscard]] std::unique_ptr<Field> klsc(const Network& network, const MethodSettings& settings,
                                          const Context& context);

/// klsc with each check station put in the cluster that its own velocity points to.
[[nodiscard]] std::vector<Estimate> klsc_with_answers(const Network& network, const Network& check,
                                                      const MethodSettings& settings, const Context& context);

}  // namespace terracast::velocity
