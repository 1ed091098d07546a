#pragma once

#include "terracast/learn/sequence_network.hpp"

namespace terracast {

/// What the plug-in exports, as `terracast_neural`. It is built with the library, so the two share their types.
struct NeuralPlugin {
  void (*train)(SequenceNetwork& network, MatrixView cases, MatrixView targets);
  Matrix (*predict)(const SequenceNetwork& network, MatrixView cases);
};

}  // namespace terracast
