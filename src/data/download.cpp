#include "download.hpp"

#include <curl/curl.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "terracast/core/text.hpp"
#include "terracast/io/shared_library.hpp"

namespace terracast {
namespace {

constexpr curl_off_t most_bytes = 256LL << 20U;

/// Linking libcurl would slow the start of every other command.
struct CurlLibrary {
  SharedLibrary library{"libcurl.so.4"};
  decltype(&curl_easy_cleanup) cleanup = library["curl_easy_cleanup"];
  decltype(&curl_easy_init) init = library["curl_easy_init"];
  decltype(&curl_easy_perform) perform = library["curl_easy_perform"];
  decltype(&curl_easy_setopt) setopt = library["curl_easy_setopt"];
  decltype(&curl_easy_strerror) strerror = library["curl_easy_strerror"];
};

int show_progress(void* context, curl_off_t total, curl_off_t received, curl_off_t /*to_send*/,
                  curl_off_t /*sent*/) noexcept {
  const auto& on_progress = static_cast<const Context*>(context)->on_progress;
  if (on_progress && total > 0) on_progress(static_cast<double>(received) / static_cast<double>(total));
  return 0;
}

}  // namespace

void download(const std::string& url, const std::string& path, Duration timeout, const Context& context) {
  const auto close = [](std::FILE* file) { std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "wb"));
  if (!file) throw std::system_error(errno, std::generic_category(), "cannot write " + path);
  const CurlLibrary curl;
  const std::unique_ptr<CURL, decltype(curl.cleanup)> handle(curl.init(), curl.cleanup);
  if (!handle) throw std::runtime_error("cannot start libcurl");
  const auto set = [&](CURLoption option, auto value) { curl.setopt(handle.get(), option, value); };
  std::array<char, CURL_ERROR_SIZE> detail{};
  set(CURLOPT_URL, url.c_str());
  set(CURLOPT_PROTOCOLS_STR, "http,https");
  set(CURLOPT_REDIR_PROTOCOLS_STR, lower(url).starts_with("https:") ? "https" : "http,https");
  set(CURLOPT_FOLLOWLOCATION, 1L);
  set(CURLOPT_MAXREDIRS, 10L);
  set(CURLOPT_FAILONERROR, 1L);
  set(CURLOPT_USERAGENT, "terracast");
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_CONNECTTIMEOUT, static_cast<long>(timeout.count()));
  set(CURLOPT_LOW_SPEED_TIME, static_cast<long>(timeout.count()));
  set(CURLOPT_LOW_SPEED_LIMIT, 100L);  // Bytes per second.
  set(CURLOPT_MAXFILESIZE_LARGE, most_bytes);
  set(CURLOPT_WRITEDATA, file.get());
  set(CURLOPT_NOPROGRESS, 0L);
  set(CURLOPT_XFERINFOFUNCTION, show_progress);
  set(CURLOPT_XFERINFODATA, &context);
  set(CURLOPT_ERRORBUFFER, detail.data());
  const CURLcode status = curl.perform(handle.get());
  if (context.on_progress) context.on_progress(1);
  if (status != CURLE_OK) {
    throw std::runtime_error(
        fmt::format("cannot fetch {}: {}", url, detail[0] == 0 ? curl.strerror(status) : detail.data()));
  }
  if (std::fflush(file.get()) != 0) throw std::system_error(errno, std::generic_category(), "cannot write " + path);
}

}  // namespace terracast
