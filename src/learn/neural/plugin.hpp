#pragma once

#include "terracast/learn/sequence_network.hpp"

namespace terracast {

/// What the plug-in exports, as `terracast_neural`. It is built with the library, so the two share their types.
/// It does not link the library, and is handed throw_if_stopped().
struct NeuralPlugin {
  void (*train)(SequenceNetwork& network, MatrixView cases, MatrixView targets, void (*check_for_stop)());
  Matrix (*predict)(const SequenceNetwork& network, MatrixView cases, void (*check_for_stop)());
};

}  // namespace terracast
