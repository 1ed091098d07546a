#pragma once

#include <array>
#include <cmath>
#include <limits>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "terracast/core/series.hpp"

namespace terracast {

/// The content of a saved model: plain values in named fields and lists, and never code.
struct Stored {
  using List = std::vector<Stored>;
  struct Field;
  using Fields = std::vector<Field>;
  std::variant<Fields, List, double, Numbers, std::string> value;
};

struct Stored::Field {
  std::string name;
  Stored content;
};

/// Moves values into a Stored, or out of one. A type describes its fields once, for both directions, in a member
/// `void store(Archive&)` or a free `store(Archive&, T&)`, which also checks what it has loaded.
class Archive {
 public:
  [[nodiscard]] static Archive saving(Stored& target) { return {&target, &target, ""}; }
  [[nodiscard]] static Archive loading(const Stored& source) { return {nullptr, &source, "model"}; }

  [[nodiscard]] bool is_loading() const { return target_ == nullptr; }

  /// @throws InputError if a field to load is absent or of another kind.
  template <class T>
  Archive& operator()(std::string_view name, T& field) {
    child(name).move(field);
    return *this;
  }
  template <class T>
  Archive& operator()(std::string_view name, std::optional<T>& field) {
    if (is_loading() && has(name)) field.emplace();
    return field ? (*this)(name, *field) : *this;
  }

  /// @throws InputError, when loading, unless the fields fit together.
  void require(bool consistent) const;

  /// The whole of this archive's value.
  template <class T>
  void move(T& value) {
    if constexpr (std::is_arithmetic_v<T>) {
      value = narrowed<T>(exchanged(static_cast<double>(value)));
    } else if constexpr (requires { value.store(*this); }) {
      value.store(*this);
    } else {
      store(*this, value);
    }
  }
  template <class T>
  void move(std::vector<T>& values) {
    if constexpr (std::is_arithmetic_v<T>) {
      const Numbers numbers = exchanged(Numbers(values.begin(), values.end()));
      values.clear();
      for (const double number : numbers) values.push_back(narrowed<T>(number));
    } else {
      values.resize(list_size(values.size()));
      for (std::size_t i = 0; i < values.size(); ++i) item(i).move(values[i]);
    }
  }
  template <class T, std::size_t N>
  void move(std::array<T, N>& values) {
    std::vector<T> list(values.begin(), values.end());
    move(list);
    require(list.size() == N);
    std::ranges::copy(list, values.begin());
  }
  /// With only the digits that single precision has.
  void move(std::vector<float>& values);
  void move(std::string& text) { text = exchanged(text); }
  void move(Stored& whole);
  void move(Time& time);
  void move(Duration& duration);
  void move(Times& times);
  void move(Matrix& matrix);
  void move(Series& series);
  /// Without the rows' files and lines.
  void move(Table& table);

 private:
  Archive(Stored* target, const Stored* source, std::string path)
      : target_(target), source_(source), path_(std::move(path)) {}

  [[nodiscard]] bool has(std::string_view name) const;
  [[nodiscard]] Archive child(std::string_view name) const;
  [[nodiscard]] std::size_t list_size(std::size_t size) const;
  [[nodiscard]] Archive item(std::size_t index) const;

  /// Saves the value and returns it, or returns the one loaded.
  template <class T>
  [[nodiscard]] T exchanged(T value) const {
    if (!is_loading()) return std::get<T>(target_->value = std::move(value));
    require(std::holds_alternative<T>(source_->value));
    return std::get<T>(source_->value);
  }

  template <class T>
  [[nodiscard]] T narrowed(double number) const {
    constexpr auto most = std::is_integral_v<T> ? 0x1p53 : std::numeric_limits<double>::infinity();
    const bool fits = number >= std::max(-most, static_cast<double>(std::numeric_limits<T>::lowest())) &&
                      number <= std::min(most, static_cast<double>(std::numeric_limits<T>::max()));
    require(std::is_integral_v<T> ? fits && number == std::trunc(number) : fits || std::isnan(number));
    return static_cast<T>(number);
  }

  Stored* target_;
  const Stored* source_;
  std::string path_;  ///< For messages.
};

template <class T>
[[nodiscard]] Stored stored(T value) {
  Stored content;
  Archive::saving(content).move(value);
  return content;
}

/// @throws InputError naming the first field that does not fit.
template <class T>
[[nodiscard]] T loaded(const Stored& content) {
  T value{};
  Archive::loading(content).move(value);
  return value;
}

}  // namespace terracast
