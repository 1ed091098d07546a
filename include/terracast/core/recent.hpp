#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <vector>

namespace terracast {

/// The latest values of something that arrives step by step.
template <class T>
class Recent {
 public:
  /// @param oldest  the greatest age that will be asked for.
  /// @param before  stands for every value before the first.
  Recent(std::size_t oldest, const T& before) : values_(std::bit_ceil(oldest + 1), before) {}

  /// Makes room for the newest value, which still holds an old one.
  T& push() { return values_[++count_ & (values_.size() - 1)]; }
  /// Age 0 is the newest.
  [[nodiscard]] T& operator[](std::size_t age) { return values_[(count_ - age) & (values_.size() - 1)]; }
  [[nodiscard]] const T& operator[](std::size_t age) const { return values_[(count_ - age) & (values_.size() - 1)]; }

 private:
  std::vector<T> values_;
  std::size_t count_ = 0;
};

/// An exponential mean that is a plain one until it has seen as many values as its memory.
class RunningMean {
 public:
  explicit RunningMean(double memory) : memory_(std::max(memory, 1.0)) {}

  void add(double value) {
    count_ = std::min(count_ + 1, memory_);
    mean_ += (value - mean_) / count_;
  }
  [[nodiscard]] bool is_empty() const { return count_ == 0; }
  /// 0 before the first value.
  [[nodiscard]] double operator()() const { return mean_; }

 private:
  double memory_;
  double count_ = 0;
  double mean_ = 0;
};

}  // namespace terracast
