#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "terracast/core/archive.hpp"
#include "terracast/core/context.hpp"
#include "terracast/workflows/ztd/climatology.hpp"

namespace terracast::ztd {

/// One station's total delays, in mm and in time order.
struct Record {
  std::string name;
  Location location;
  std::size_t first_row = 0;  ///< In the input, from 0.
  std::vector<Time> times;
  std::vector<double> ztd;

  void store(Archive& archive);
};

/// The locations in a table's `lon`, `lat`, `height` and optional `undulation` columns.
/// @throws InputError naming the first row that lacks one.
[[nodiscard]] std::vector<Location> locations_of(const Table& table, bool orthometric);

/// Gathers tidy tables into records, so that a large file need never be in memory whole.
class RecordBuilder {
 public:
  RecordBuilder(bool orthometric, std::optional<Time> until) : orthometric_(orthometric), until_(until) {}

  /// Names match in any letter case. Leaves out rows without a delay, and those with a `sigma` over 50 mm, as from a
  /// filter that has not converged.
  /// @throws InputError if a station has no position, or has two that are over 1 km or 20 m in height apart.
  void add(const Table& table);

  /// The time of the last usable row, even if it lies after `until`.
  [[nodiscard]] Time last_time() const { return last_time_; }

  /// The records in order of name. Repeated rows are merged, with a notice.
  /// @throws InputError if two rows of one station and time differ by more than 50 mm, or if no row is left.
  [[nodiscard]] std::vector<Record> finish(const Context& context) &&;

 private:
  struct Origin {
    std::uint32_t file;
    std::uint32_t line;
  };
  struct Growing {
    Record record;
    Time located_at = Time::max();
    std::vector<Origin> origins;
  };

  std::size_t sort_and_merge(Growing& station) const;

  bool orthometric_;
  std::optional<Time> until_;
  std::map<std::string, Growing> stations_;
  std::vector<std::string> files_;
  Time last_time_ = no_time;
  std::size_t rows_ = 0;
  std::size_t unusable_ = 0;
};

/// Keeps the readings that fall on the step, at the offset from whole steps that most of them have.
void keep_step(std::vector<Record>& records, Duration step, const Context& context);

/// The first and last times of all records.
[[nodiscard]] std::pair<Time, Time> time_span(std::span<const Record> records);

}  // namespace terracast::ztd
