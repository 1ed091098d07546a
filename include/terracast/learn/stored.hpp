#pragma once

#include "terracast/core/archive.hpp"
#include "terracast/learn/boosted_trees.hpp"
#include "terracast/learn/fast_network.hpp"
#include "terracast/learn/ridge.hpp"
#include "terracast/learn/sequence_network.hpp"
#include "terracast/learn/standardizer.hpp"

/// How the learners go into a saved model.
namespace terracast {

void store(Archive& archive, Ridge& ridge);
void store(Archive& archive, BoostedTrees& trees);
void store(Archive& archive, FastNetwork& network);
void store(Archive& archive, SequenceNetwork& network);
void store(Archive& archive, Standardizer::Input& input);
void store(Archive& archive, Standardizer& standardizer);

}  // namespace terracast
