#pragma once

namespace terracast {

/// A library that few runs need, loaded by those that do so that the others start sooner. It is found as a linked one
/// would be, and is never unloaded.
class SharedLibrary {
 public:
  /// Converts to a pointer to the function.
  struct Symbol {
    void* address;

    template <class Function>
    operator Function*() const {  // NOLINT(*-explicit-*)
      return reinterpret_cast<Function*>(address);
    }
  };

  /// Both throw std::runtime_error with the loader's message.
  explicit SharedLibrary(const char* file);
  [[nodiscard]] Symbol operator[](const char* name) const;

 private:
  void* handle_;
};

}  // namespace terracast
