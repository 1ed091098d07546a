#include "terracast/io/shared_library.hpp"

#include <dlfcn.h>

#include <stdexcept>

namespace terracast {
namespace {

void* checked(void* result) {
  if (result == nullptr) throw std::runtime_error(dlerror());
  return result;
}

}  // namespace

SharedLibrary::SharedLibrary(const char* file) : handle_(checked(dlopen(file, RTLD_LAZY | RTLD_LOCAL))) {}

SharedLibrary::Symbol SharedLibrary::operator[](const char* name) const { return {checked(dlsym(handle_, name))}; }

}  // namespace terracast
