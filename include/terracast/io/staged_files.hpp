#pragma once

#include <functional>
#include <string>

/// The temporary files that exist at this moment, so that a program that is told to stop can leave none behind.
namespace terracast {

/// Calls `create`, which makes the file or throws, and remembers the path.
void create_staged(const std::string& path, const std::function<void()>& create);
/// Call it once the file is renamed or removed.
void forget_staged(const std::string& path);

/// Removes them all, and blocks any thread that would stage another: the process must end next.
/// It is not for use inside a signal handler.
void abandon_staged_files();

}  // namespace terracast
