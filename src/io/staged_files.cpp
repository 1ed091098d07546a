#include "terracast/io/staged_files.hpp"

#include <unistd.h>

#include <mutex>
#include <set>

namespace terracast {
namespace {

struct Staged {
  std::mutex mutex;
  std::set<std::string> paths;
};

Staged& staged() {
  static Staged all;
  return all;
}

}  // namespace

void create_staged(const std::string& path, const std::function<void()>& create) {
  const std::scoped_lock lock(staged().mutex);
  create();
  staged().paths.insert(path);
}

void forget_staged(const std::string& path) {
  const std::scoped_lock lock(staged().mutex);
  staged().paths.erase(path);
}

void abandon_staged_files() {
  staged().mutex.lock();
  for (const std::string& path : staged().paths) unlink(path.c_str());
}

}  // namespace terracast
