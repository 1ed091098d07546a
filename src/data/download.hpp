#pragma once

#include <string>

#include "terracast/core/context.hpp"

namespace terracast {

/// The only code that touches the network. It follows redirects, but never from HTTPS to HTTP, and takes up to 256 MiB.
/// @throws std::runtime_error for an HTTP error, a cut connection, or a server silent for `timeout`.
void download(const std::string& url, const std::string& path, Duration timeout, const Context& context);

}  // namespace terracast
