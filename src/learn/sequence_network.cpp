#include "terracast/learn/sequence_network.hpp"

#include "neural/plugin.hpp"
#include "terracast/core/error.hpp"
#include "terracast/core/stop.hpp"
#include "terracast/io/shared_library.hpp"

namespace terracast {
namespace {

const NeuralPlugin& plugin() try {
  static const void* const loaded = SharedLibrary("libterracast_neural.so")["terracast_neural"].address;
  return *static_cast<const NeuralPlugin*>(loaded);
} catch (const std::runtime_error& error) {
  throw std::runtime_error(fmt::format("lstm and informer need their plug-in beside the program: {}", error.what()));
}

void check(const SequenceNetwork& network, MatrixView cases) {
  const SequenceOptions& options = network.options;
  if (std::min({options.window, options.width, options.heads, options.sparsity, network.inputs, network.outputs}) < 1 ||
      std::cmp_not_equal(cases.cols(), options.window * network.inputs)) {
    throw InputError("{} columns do not make a window of {} steps", cases.cols(), options.window);
  }
  if (options.architecture == Architecture::informer &&
      (options.width % options.heads != 0 || options.label < 0 || options.label >= options.window)) {
    throw InputError("an Informer needs a width that its heads divide, and a window longer than its label");
  }
}

}  // namespace

Matrix SequenceNetwork::predict(MatrixView cases) const {
  check(*this, cases);
  return plugin().predict(*this, cases, throw_if_stopped);
}

SequenceNetwork fit_sequence_network(MatrixView cases, MatrixView targets, const SequenceOptions& options) {
  SequenceNetwork network{options, static_cast<int>(cases.cols()) / std::max(options.window, 1),
                          static_cast<int>(targets.cols())};
  check(network, cases);
  if (cases.rows() == 0 || cases.rows() != targets.rows()) throw InputError("a network needs a target for each case");
  plugin().train(network, cases, targets, throw_if_stopped);
  return network;
}

}  // namespace terracast
