#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <span>
#include <vector>

namespace terracast {

/// Marks an absent number.
inline constexpr double missing = std::numeric_limits<double>::quiet_NaN();

/// A read-only window on column-major numbers that someone else owns.
class MatrixView {
 public:
  MatrixView() = default;
  MatrixView(const double* data, std::size_t rows, std::size_t cols, std::size_t stride)
      : data_(data), rows_(rows), cols_(cols), stride_(stride) {}
  /// One column.
  explicit MatrixView(std::span<const double> column) : MatrixView(column.data(), column.size(), 1, column.size()) {}

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t cols() const { return cols_; }
  [[nodiscard]] std::size_t stride() const { return stride_; }
  [[nodiscard]] const double* data() const { return data_; }
  [[nodiscard]] double operator()(std::size_t row, std::size_t col) const { return data_[row + col * stride_]; }
  [[nodiscard]] std::span<const double> col(std::size_t col) const { return {data_ + col * stride_, rows_}; }

  [[nodiscard]] MatrixView row_range(std::size_t first, std::size_t count) const {
    return {data_ + first, count, cols_, stride_};
  }
  [[nodiscard]] MatrixView col_range(std::size_t first, std::size_t count) const {
    return {data_ + first * stride_, rows_, count, stride_};
  }
  [[nodiscard]] MatrixView last_rows(std::size_t count) const { return row_range(rows_ - count, count); }

 private:
  const double* data_ = nullptr;
  std::size_t rows_ = 0;
  std::size_t cols_ = 0;
  std::size_t stride_ = 0;
};

/// Column-major numbers. The algebra on them is in linalg.hpp.
class Matrix {
 public:
  Matrix() = default;
  Matrix(std::size_t rows, std::size_t cols, double value = 0)
      : values_(rows * cols, value), rows_(rows), cols_(cols) {}
  explicit Matrix(MatrixView source) : rows_(source.rows()), cols_(source.cols()) {
    values_.reserve(rows_ * cols_);
    for (std::size_t c = 0; c < cols_; ++c) values_.insert(values_.end(), source.col(c).begin(), source.col(c).end());
  }

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t cols() const { return cols_; }
  [[nodiscard]] double* data() { return values_.data(); }
  [[nodiscard]] std::span<double> values() { return values_; }
  [[nodiscard]] std::span<const double> values() const { return values_; }
  [[nodiscard]] double& operator()(std::size_t row, std::size_t col) { return values_[row + col * rows_]; }
  [[nodiscard]] double operator()(std::size_t row, std::size_t col) const { return values_[row + col * rows_]; }
  [[nodiscard]] std::span<double> col(std::size_t col) { return values().subspan(col * rows_, rows_); }
  [[nodiscard]] std::span<const double> col(std::size_t col) const { return values().subspan(col * rows_, rows_); }

  [[nodiscard]] MatrixView view() const { return {values_.data(), rows_, cols_, rows_}; }
  operator MatrixView() const { return view(); }  // NOLINT(google-explicit-constructor): as string to string_view

  /// Copies `source` in, with its first element at (row, col).
  void place(MatrixView source, std::size_t row, std::size_t col = 0) {
    for (std::size_t c = 0; c < source.cols(); ++c) {
      std::ranges::copy(source.col(c), this->col(col + c).subspan(row).begin());
    }
  }

 private:
  std::vector<double> values_;
  std::size_t rows_ = 0;
  std::size_t cols_ = 0;
};

}  // namespace terracast
