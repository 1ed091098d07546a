#pragma once

#include <cstdint>
#include <vector>

#include "terracast/core/matrix.hpp"

/// Networks that read a window of a series. They run on LibTorch, in the plug-in `libterracast_neural.so`, which is
/// loaded on first use from the program's run path: beside it, or in `../lib`.
///
/// A case is one row of a matrix: the inputs of the window's oldest step, then those of the next, and so on.
/// Standardise inputs and targets first. All work is done on the calling thread, and always gives the same result.
namespace terracast {

enum class Architecture : std::uint8_t {
  lstm,      ///< Hochreiter and Schmidhuber (1997); a linear layer reads the last state.
  informer,  ///< Zhou et al. (2021, doi:10.1609/aaai.v35i12.17325), with two encoder layers and one decoder layer.
};

struct SequenceOptions {
  Architecture architecture = Architecture::lstm;
  int window = 7;  ///< Steps in a case.
  int width = 32;  ///< The LSTM's units, or the Informer's channels.
  int epochs = 30;
  double rate = 0.005;  ///< AdamW's, at the start of a cosine schedule.
  int heads = 4;        ///< This and the next three are the Informer's.
  int label = 4;        ///< Known steps that the decoder sees before its placeholders.
  int sparsity = 3;     ///< ProbSparse attention keeps this many times ceil(ln L) of L queries.
  double dropout = 0.05;
  std::uint64_t seed = 1;
};

inline constexpr SequenceOptions default_lstm{};
inline constexpr SequenceOptions default_informer{
    .architecture = Architecture::informer, .window = 16, .epochs = 12, .rate = 0.003};

/// A fitted network.
struct SequenceNetwork {
  SequenceOptions options;
  int inputs = 0;   ///< Per step.
  int outputs = 0;  ///< The Informer decodes them in one pass. Its first placeholder is the last step, the rest zeros.
  std::vector<float> weights{};

  /// One row per case, which does not depend on the other cases.
  [[nodiscard]] Matrix predict(MatrixView cases) const;
};

/// Minimises the squared error, in shuffled batches of 64.
/// @param targets  one row per case, one column per output.
/// @throws InputError for shapes that do not fit; std::runtime_error if the plug-in is not installed.
[[nodiscard]] SequenceNetwork fit_sequence_network(MatrixView cases, MatrixView targets,
                                                   const SequenceOptions& options);

}  // namespace terracast
