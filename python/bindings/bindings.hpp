#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "terracast/core/table.hpp"

/// The extension module `terracast._core`. It passes values; the package around it gives them Python's types.
namespace terracast::python {

namespace nb = nanobind;

template <class T>
using VectorIn = nb::ndarray<const T, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
using MatrixIn = nb::ndarray<const double, nb::ndim<2>, nb::f_contig, nb::device::cpu>;
template <class T>
using ArrayOut = nb::ndarray<nb::numpy, T>;

template <class T>
[[nodiscard]] std::span<const T> span_of(const VectorIn<T>& array) {
  return {array.data(), array.size()};
}

[[nodiscard]] inline MatrixView view_of(const MatrixIn& array) {
  return {array.data(), array.shape(0), array.shape(1), array.shape(0)};
}

/// Hands a value over to Python's memory management.
template <class T>
[[nodiscard]] nb::capsule owner_of(T value) {
  return {new T(std::move(value)), [](void* owned) noexcept { delete static_cast<T*>(owned); }};
}

template <class T>
[[nodiscard]] ArrayOut<T> to_array(std::vector<T> values) {
  const nb::capsule owner = owner_of(std::move(values));
  auto* owned = static_cast<std::vector<T>*>(owner.data());
  return {owned->data(), {owned->size()}, owner};
}

[[nodiscard]] inline ArrayOut<double> to_array(Matrix values) {
  const nb::capsule owner = owner_of(std::move(values));
  auto* owned = static_cast<Matrix*>(owner.data());
  return {owned->data(), {owned->rows(), owned->cols()}, owner, {1, static_cast<std::int64_t>(owned->rows())}};
}

/// Messages may quote a file's bytes, which need not be UTF-8.
[[nodiscard]] inline nb::str to_str(std::string_view text) {
  return nb::steal<nb::str>(PyUnicode_DecodeUTF8(std::to_address(text.begin()), std::ssize(text), "replace"));
}

/// Runs the work while other Python threads go on.
template <class Work>
auto unlocked(const Work& work) {
  const nb::gil_scoped_release release;
  return work();
}

/// One dict for each column, with its cells unrounded.
[[nodiscard]] nb::list to_columns(Table table);

void bind_commands(nb::module_& module);
void bind_parts(nb::module_& module);
void bind_tables(nb::module_& module);

}  // namespace terracast::python
