#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "terracast/core/context.hpp"
#include "terracast/core/table.hpp"
#include "terracast/io/line_reader.hpp"
#include "terracast/io/output_file.hpp"

namespace terracast {

/// Earth orientation as a file holds it. Both tables have `time,x,y`, and whichever of these the file gives, in arcsec,
/// s and days:
/// - `ut1_utc,lod,dx,dy`, and the stated errors `x_err,y_err,ut1_err,lod_err,dx_err,dy_err`;
/// - `x_rate,y_rate` and the IAU 1980 offsets `dpsi,deps`, each with its `_err`;
/// - Bulletin B's `x_b,y_b,ut1_b,dx_b,dy_b`, `tai_utc`, and the IGS's counts `receivers,fixed_receivers,transmitters`.
///
/// The pole, UT1 and nutation are flagged separately, so one day can be in both tables.
struct EopFile {
  Table observed;
  Table predicted;
  bool predicted_by_iers = true;  ///< False where the file shows them to be ours, or someone else's.
};

/// Reads 14 C04, 20 C04, finals, the IERS's CSV, Bulletin A, CelesTrak, IGS ERP, the prediction campaign's files or a
/// tidy table, recognised by content.
[[nodiscard]] EopFile read_eop_file(LineReader& lines, const Context& context);

/// The observations alone. The predictions that are left out get a notice.
[[nodiscard]] Table read_eop(LineReader& lines, const Context& context);
void report_left_out(const EopFile& file, const Context& context);

/// Reads an archive of Bulletin A issues: a tidy table with `issued` and `flag`. Both tables keep `issued`.
[[nodiscard]] EopFile read_vintages(LineReader& lines);

/// `finals`, `c04`, `celestrak` and `erp`.
[[nodiscard]] std::vector<std::string> eop_output_formats();
/// Whether the format can tell its usual readers which rows are predictions.
[[nodiscard]] bool flags_predictions(std::string_view format);

/// Writes the observations, continued by the predictions. Rows that the format cannot hold, and absent values that it
/// can only write as 0, get a notice.
/// @param record  one line on how the file was made.
/// @returns whether the format has a header to hold that line.
/// @throws InputError if no row can be written, or a value does not fit its field.
bool write_eop(const EopFile& file, std::string_view format, std::string_view record, TextOutput& output,
               const Context& context);

}  // namespace terracast
