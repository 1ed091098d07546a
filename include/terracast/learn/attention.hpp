#pragma once

#include <cstdint>
#include <vector>

namespace terracast {

struct AttentionShape {
  int cases = 1;
  int heads = 1;
  int queries = 1;
  int keys = 1;
  int width = 1;        ///< Of all heads together.
  bool causal = false;  ///< Query i sees keys 0 to i.
  int sparsity = 0;     ///< The factor c of ProbSparse attention; 0 for full attention.
  std::uint64_t seed = 1;
};

/// Multi-head ProbSparse attention (Zhou et al. 2021, section 3) and its derivative, for windows short enough that a
/// head's scores fit in the cache. Arrays are [case][step][width].
///
/// Each query is scored on c ceil(ln keys) sampled keys by max - sum / keys, and the c ceil(ln queries) highest attend.
/// The rest get the mean of the values or, if causal, their running sum, as in the authors' program. All cases share
/// one sample, so none depends on its batch.
class Attention {
 public:
  explicit Attention(const AttentionShape& shape);

  void forward(const float* queries, const float* keys, const float* values, float* out);

  struct Gradients {
    float* queries;
    float* keys;
    float* values;
  };
  /// For the arrays last given to forward().
  void backward(const float* queries, const float* keys, const float* values, const float* out_gradient,
                const Gradients& gradients) const;

 private:
  void choose_queries(const float* scores, std::uint8_t* attends);

  AttentionShape shape_;
  int kept_;
  std::vector<int> sample_;     ///< [query][draw]
  std::vector<float> weights_;  ///< [case][head][query][key]
  std::vector<std::uint8_t> attends_;
  std::vector<float> measures_;
};

}  // namespace terracast
