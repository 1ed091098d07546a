#include "terracast/learn/attention.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>

#include "terracast/core/random.hpp"
#include "terracast/core/vectorized.hpp"
#include "terracast/learn/small_product.hpp"

namespace terracast {
namespace {

std::size_t size(int count) { return static_cast<std::size_t>(count); }

int sparse_count(int length, int factor) {
  return factor == 0 ? length : std::clamp(factor * static_cast<int>(std::ceil(std::log(length))), 1, length);
}

/// Where one head of one case starts: among the queries, among the keys and in the scores.
struct Block {
  std::size_t query, key, row;

  Block(const AttentionShape& s, int index)
      : query(size(index / s.heads) * size(s.queries * s.width) + size(index % s.heads * (s.width / s.heads))),
        key(size(index / s.heads) * size(s.keys * s.width) + size(index % s.heads * (s.width / s.heads))),
        row(size(index) * size(s.queries)) {}
};

float score_scale(const AttentionShape& s) {
  return std::sqrt(static_cast<float>(s.heads) / static_cast<float>(s.width));
}

/// scores = A B', with A by query and B by key. `turned` is room for B'.
void compare(const AttentionShape& s, const float* a, const float* b, std::span<float> turned, float* scores) {
  const std::size_t channels = size(s.width / s.heads);
  transpose(b, size(s.keys), channels, size(s.width), turned.data());
  compute({size(s.queries), size(s.keys), channels, a, size(s.width), 1, turned.data(), size(s.keys), scores,
           size(s.keys)});
}

/// out = weights B, with B by key.
void mix_keys(const AttentionShape& s, const float* weights, const float* b, float* out) {
  compute({size(s.queries), size(s.width / s.heads), size(s.keys), weights, size(s.keys), 1, b, size(s.width), out,
           size(s.width)});
}

/// out = weights' A, with A by query.
void mix_queries(const AttentionShape& s, const float* weights, const float* a, float* out) {
  compute({size(s.keys), size(s.width / s.heads), size(s.queries), weights, 1, size(s.keys), a, size(s.width), out,
           size(s.width)});
}

/// e^x for x <= 0, to 4e-6: 2^whole from the exponent's bits, times a series for the rest.
inline float exp_of_negative(float x) {
  const float power = std::max(-60.0F, x) * std::numbers::log2e_v<float>;  // In this order, NaN gives -60.
  const int whole = static_cast<int>(power - 0.5F);
  const float r = (power - static_cast<float>(whole)) * std::numbers::ln2_v<float>;
  return std::bit_cast<float>((whole + 127) * (1 << 23)) *
         (1 + r * (1 + r * (1.0F / 2 + r * (1.0F / 6 + r * (1.0F / 24 + r * (1.0F / 120))))));
}

/// Turns one head's unscaled scores into weights.
TERRACAST_VECTORIZED void weigh(const AttentionShape& s, const std::uint8_t* attends, float* scores) {
  const float factor = score_scale(s);
  for (int query = 0; query < s.queries; ++query, scores += s.keys) {
    const int seen = s.causal ? std::min(query + 1, s.keys) : s.keys;
    std::fill(scores + seen, scores + s.keys, 0.0F);
    if (attends[query] == 0) {
      std::fill_n(scores, seen, s.causal ? 1 : 1 / static_cast<float>(s.keys));
      continue;
    }
    float top = scores[0];
#pragma omp simd reduction(max : top) simdlen(8)
    for (int key = 0; key < seen; ++key) top = std::max(top, scores[key]);
    float total = 0;
#pragma omp simd reduction(+ : total) simdlen(8)
    for (int key = 0; key < seen; ++key) total += scores[key] = exp_of_negative(factor * (scores[key] - top));
#pragma omp simd simdlen(8)
    for (int key = 0; key < seen; ++key) scores[key] /= total;
  }
}

/// Turns the derivatives by one head's weights into those by its unscaled scores.
TERRACAST_VECTORIZED void unweigh(const AttentionShape& s, const std::uint8_t* attends, const float* weights,
                                  float* slopes) {
  for (int query = 0; query < s.queries; ++query, weights += s.keys, slopes += s.keys) {
    const float factor = attends[query] == 0 ? 0 : score_scale(s);
    float expected = 0;
#pragma omp simd reduction(+ : expected) simdlen(8)
    for (int key = 0; key < s.keys; ++key) expected += weights[key] * slopes[key];
#pragma omp simd simdlen(8)
    for (int key = 0; key < s.keys; ++key) slopes[key] = factor * weights[key] * (slopes[key] - expected);
  }
}

}  // namespace

Attention::Attention(const AttentionShape& shape)
    : shape_(shape),
      kept_(sparse_count(shape.queries, shape.sparsity)),
      sample_(size(shape.queries * sparse_count(shape.keys, shape.sparsity))),
      weights_(size(shape.cases * shape.heads) * size(shape.queries * shape.keys)),
      attends_(size(shape.cases * shape.heads) * size(shape.queries), 1),
      measures_(size(shape.queries)) {
  Random random(shape.seed);
  for (int& key : sample_) key = static_cast<int>(random.index(size(shape.keys)));
}

void Attention::choose_queries(const float* scores, std::uint8_t* attends) {
  const std::size_t draws = sample_.size() / measures_.size();
  for (std::size_t query = 0; query < measures_.size(); ++query, scores += shape_.keys) {
    float top = -HUGE_VALF;
    float total = 0;
    for (const int key : std::span(sample_).subspan(query * draws, draws)) {
      top = std::max(top, scores[key]);
      total += scores[key];
    }
    measures_[query] = top - total / static_cast<float>(shape_.keys);
  }
  for (std::size_t query = 0; query < measures_.size(); ++query) {
    int higher = 0;
    for (const float other : measures_) higher += static_cast<int>(other > measures_[query]);
    attends[query] = static_cast<std::uint8_t>(higher < kept_);
  }
}

void Attention::forward(const float* queries, const float* keys, const float* values, float* out) {
  std::vector<float> turned(size(shape_.keys * shape_.width));
  for (int index = 0; index < shape_.cases * shape_.heads; ++index) {
    const Block at(shape_, index);
    float* weights = &weights_[at.row * size(shape_.keys)];
    compare(shape_, queries + at.query, keys + at.key, turned, weights);
    if (kept_ < shape_.queries) choose_queries(weights, &attends_[at.row]);
    weigh(shape_, &attends_[at.row], weights);
    mix_keys(shape_, weights, values + at.key, out + at.query);
  }
}

void Attention::backward(const float* queries, const float* keys, const float* values, const float* out_gradient,
                         const Gradients& gradients) const {
  std::vector<float> slopes(size(shape_.queries * shape_.keys));
  std::vector<float> turned(size(shape_.keys * shape_.width));
  for (int index = 0; index < shape_.cases * shape_.heads; ++index) {
    const Block at(shape_, index);
    const float* weights = &weights_[at.row * size(shape_.keys)];
    mix_queries(shape_, weights, out_gradient + at.query, gradients.values + at.key);
    compare(shape_, out_gradient + at.query, values + at.key, turned, slopes.data());
    unweigh(shape_, &attends_[at.row], weights, slopes.data());
    mix_keys(shape_, slopes.data(), keys + at.key, gradients.queries + at.query);
    mix_queries(shape_, slopes.data(), queries + at.query, gradients.keys + at.key);
  }
}

}  // namespace terracast
