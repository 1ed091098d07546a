// The paper's LSTM and Informer.

#include "inputs.hpp"
#include "terracast/learn/stored.hpp"

namespace terracast::ozone {
namespace {

/// The networks are given this many days, and read the last of them.
constexpr std::size_t longest_window = 32;

void add_window(Row& row, const Known& known) {
  for (Day back = longest_window - 1; back >= 0; --back) add_nine(row, known, std::max(known.cutoff() - back, 0L));
}

MatrixView last_steps(MatrixView windows, int steps) {
  const std::size_t columns = windows.cols() / longest_window * static_cast<std::size_t>(steps);
  return windows.col_range(windows.cols() - columns, columns);
}

class Network final : public Regressor {
 public:
  explicit Network(SequenceNetwork network = {}) : network_(std::move(network)) {}

  [[nodiscard]] std::vector<double> predict(MatrixView inputs, const Outcomes& /*outcomes*/,
                                            int /*threads*/) const override {
    return {std::from_range, network_.predict(last_steps(inputs, network_.options.window)).values()};
  }
  void store(Archive& archive, std::size_t inputs) override {
    archive("network", network_);
    archive.require(std::cmp_equal(network_.inputs, inputs) && network_.outputs == 1 &&
                    std::cmp_less_equal(network_.options.window, longest_window));
  }

 private:
  SequenceNetwork network_;
};

SequenceOptions lstm_options(const Settings& settings) {
  if (settings.point.empty()) return default_lstm;
  Coordinates at(settings.point);
  return {Architecture::lstm, at.whole(2, 14), at.count(8, 128), at.count(10, 150), at.logarithmic(1e-4, 1e-2)};
}

SequenceOptions informer_options(const Settings& settings) {
  if (settings.point.empty()) return default_informer;
  Coordinates at(settings.point);
  return {Architecture::informer,     at.count(8, longest_window), 1 << at.whole(4, 6),    at.count(5, 40),
          at.logarithmic(1e-4, 5e-3), 2 * at.whole(1, 2),          default_informer.label, at.whole(1, 5),
          at.linear(0, 0.2)};
}

template <auto options_of>
std::shared_ptr<Regressor> fit_network(MatrixView inputs, std::span<const double> targets, const Settings& settings) {
  SequenceOptions options = options_of(settings);
  options.epochs = settings.rounds(options.epochs);
  options.seed = settings.seed;
  return std::make_shared<Network>(
      fit_sequence_network(last_steps(inputs, options.window), MatrixView(targets), options));
}

template <auto options_of>
std::string show(const Settings& settings) {
  const SequenceOptions n = options_of(settings);
  std::string common = fmt::format("width {}, window {}, rate {:.2g}, {} epochs", n.width, n.window, n.rate, n.epochs);
  if (n.architecture == Architecture::lstm) return common;
  return fmt::format("{}, {} heads, sparsity {}, dropout {:.2f}", common, n.heads, n.sparsity, n.dropout);
}

template <auto options_of>
constexpr Learner network_learner(std::string_view name, std::size_t dimensions) {
  return {.name = name,
          .add_inputs = add_window,
          .fit = fit_network<options_of>,
          .blank = blank<Network>,
          .steps = longest_window,
          .dimensions = dimensions,
          .show = show<options_of>};
}

}  // namespace

constexpr Learner lstm = network_learner<lstm_options>("lstm", 4);
constexpr Learner informer = network_learner<informer_options>("informer", 7);

}  // namespace terracast::ozone
