#include "terracast/core/stop.hpp"

#include <utility>

namespace terracast {
namespace {

const std::stop_token never;
constinit thread_local const std::stop_token* watched = &never;

}  // namespace

StopScope::StopScope(std::stop_token token) : token_(std::move(token)), outer_(std::exchange(watched, &token_)) {}

StopScope::~StopScope() { watched = outer_; }

const std::stop_token& StopScope::current() { return *watched; }

void throw_if_stopped() {
  if (watched->stop_requested()) throw Stopped();
}

}  // namespace terracast
