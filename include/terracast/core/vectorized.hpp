#pragma once

#include <span>

/// Compiles a function for AVX-512, AVX2 and plain x86-64; the loader picks the best that the processor has.
#if defined(__x86_64__) && defined(__linux__) && !defined(__clang__)
#define TERRACAST_VECTORIZED [[gnu::target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")]]
#else
#define TERRACAST_VECTORIZED
#endif

/// Array kernels on the widest vector instructions available.
namespace terracast {

void exp_in_place(std::span<double> values);
void sin_in_place(std::span<double> values);
void cos_in_place(std::span<double> values);
/// y[i] = atan2(y[i], x[i]), for finite values.
void atan2_in_place(std::span<double> y, std::span<const double> x);

[[nodiscard]] bool has_missing(std::span<const double> values);
[[nodiscard]] double sum(std::span<const double> values);
[[nodiscard]] double dot(std::span<const double> a, std::span<const double> b);

void scale(std::span<double> values, double factor);
/// values[i] *= factors[i].
void multiply(std::span<double> values, std::span<const double> factors);
/// total[i] += factor values[i].
void add_scaled(std::span<double> total, std::span<const double> values, double factor = 1);

/// out[k] = sum over t of a[t] b[t + k]. `b` needs a.size() + out.size() - 1 elements.
void cross_correlate(std::span<const double> a, std::span<const double> b, std::span<double> out);

}  // namespace terracast
