#include <map>
#include <ranges>

#include "support.hpp"
#include "terracast/core/random.hpp"
#include "terracast/core/series.hpp"
#include "terracast/io/cells.hpp"
#include "terracast/io/table_reader.hpp"
#include "terracast/io/table_writer.hpp"

namespace terracast {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Table read_file(const std::string& path, ReadOptions options = {}) {
  using enum ColumnSpec::Kind;
  LineReader lines(path, std::move(options));
  return read_table(
      lines,
      {{"time", time}, {"height", number, true, {"elevation"}, {{"m"}, {"mm", 1e-3}}}, {"station", text, false}});
}

Table read(const std::string& content, ReadOptions options = {}) {
  return read_file(ScratchFile(content).path(), std::move(options));
}

TEST(Cells, AreThePiecesBetweenSeparatorsAtEveryLength) {
  Random random(1);
  Cells cells;
  for (std::size_t trial = 0; trial < 1000; ++trial) {
    std::string line(trial % 200, ' ');
    for (char& c : line) c = std::string_view(",,1a \xE4")[random.index(6)];
    ASSERT_TRUE(cells.split(line, ','));
    std::vector<std::string_view> found;
    for (std::size_t i = 0; i < cells.size(); ++i) found.push_back(cells[i]);
    EXPECT_EQ(found, line.empty() ? std::vector<std::string_view>{""} : split(line, ',')) << line;
  }
}

TEST(TableReader, ReadsEveryLayoutAlike) {
  for (const char* content : {
           "time,height\n2024-01-02,1.5\n2024-01-13,-2\n",
           "\xEF\xBB\xBFTime;Height\r\n02.01.2024;1,5\r\n;\r\n13.01.2024;-2\r\n",
           "height\tnote\tDATE\r1.5\t\t01/02/2024\r-2\ta b\t01/13/2024",
           "Time and height of the mast\n\n# comment\n date , Elevation ,\n02/01/2024, 1.5 ,\n13/01/2024,\u22122,\n",
           "# mjd  height [m]\n 60311\u00A0 1.5\n 60322  -2\n",
           "\"time\",\"height\",\"note\"\n\"2024-01-02\",\"1,5\",\"two\nlines, \"\"quoted\"\"\"\n2024-01-13,-2,\n",
           "time,height,note\n2024-01-02,1.5,\"a note on mjd height\nand more\"\n2024-01-13,-2,\n",
           "year,month,day,height\n-,-,-,mm\n2024,1,2,1500\n2024,1,13,-2000\n",
           "year|doy|height_mm\n2024|2|1.5e3\nyear|doy|height_mm\n2024|13|-2e3\n",
           "date,time,mjd,height (m)\n2024-01-02,00:00,60311,+1.5\n2024-01-12,24:00,60322,-2\n",
           "年,月,日,height\n2024,1,2,1.5\n2024,1,13,-2\n",
       }) {
    SCOPED_TRACE(content);
    const Table table = read(content);
    EXPECT_THAT(table.times("time"), ElementsAre(from_date(2024, 1, 2), from_date(2024, 1, 13)));
    EXPECT_THAT(table.numbers("height"), ElementsAre(1.5, -2));
  }
}

TEST(TableReader, KnowsTheMarksOfMissingValues) {
  const Table table = read("mjd,height\n1,\n2,NA\n3,nan\n4,-9999\n5,#N/A\n");
  EXPECT_THAT(table.numbers("height"), testing::AllOf(testing::SizeIs(5), testing::Each(testing::IsNan())));
}

TEST(TableReader, NamesTheLineAndTheCause) {
  std::string cut = "mjd,height\n";
  for (int i = 0; i < 30; ++i) cut += "60000,0.123\n";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "is empty"},
      {"time,height\n", "no rows"},
      {"a,b\n1,2\n", "found no header"},
      {"time,width\n2024-01-01,2\n", ":1: the header 'time,width' lacks the column height"},
      {"time,height,Height\n2024-01-01,1,2\n", "columns 2 and 3 are both 'height'"},
      {"time,height (ft)\n2024-01-01,1\n", "the unit '(ft)' of height is not one of m, mm"},
      {"time,height\n2024-01-01,1\n\n2024-01-02,1.2.3\n", ":4: height is '1.2.3', not a number"},
      {"time,height\n2024-01-01,inf\n", ":2: height is 'inf'"},
      {"time,height\n2024-02-30,1\n", ":2: time is '2024-02-30', not a date"},
      {"time,height\n2024-01-01,1\n,1\n", ":3: the row has no time"},
      {"time,mjd,height\n2024-01-01,60311,1\n", ":2: the time is 2024-01-01, but MJD 60311 is 2024-01-02"},
      {"time,height\n01/02/2024,1\n",
       ":2: '01/02/2024' could be 2024-02-01 or 2024-01-02; say which with --date-order"},
      {"time,height\n13/02/2024,1\n02/14/2024,1\n", ":3: '02/14/2024' has day and month the other way round"},
      {"mjd;height\n1;1,234\n", ":2: the comma in '1,234' could mark decimals or thousands"},
      {"mjd;height\n1;1,5\n2;1.234\n", ":3: height is '1.234', but earlier rows use the other decimal mark"},
      {"mjd,height\n1,1,5\n", ":2: 3 cells where the header has 2"},
      {"mjd,height\n1,1\n2", ":3: 1 cell where the header has 2; the file looks truncated"},
      {cut + "60000,0.1", ":32: the file looks truncated"},
      {"mjd,height\n1,\"1\n2,2\n", ":2: a quote opens here"},
      {"mjd,height,station\n1,1,Z\xFCrich\n", ":2: this is not utf-8 text; name the encoding with --encoding"},
      {"PK\x03\x04", "spreadsheet workbook"},
      {"\x1F\x9D\x90", "compressed, but not with gzip"},
      {"CDF\x01", "this is NetCDF"},
      {"time,height\n2024-01-021,1\n", "not a date"},
      {"time,height\n2024.123,1\n", "not a date"},
      {"time,height\n2024-01,1\n", "not a date"},
      {"time,height\n60311,1\n", "if it is an MJD, give --columns mjd=NAME"},
      {"mjd,height\n1,9.96921e36\n", ":2: height is '9.96921e36', too large for a measurement"},
      {"mjd,height\n" + std::string(3'000'000, '1'), ":2: the line is longer than the limit"},
  };
  for (const auto& [content, message] : cases) EXPECT_THAT(refusal([&] { return read(content); }), HasSubstr(message));
}

TEST(TableReader, TakesTheOptionsThatSettleAmbiguity) {
  EXPECT_THAT(read("time,height\n01/02/2024,1\n", {.date_order = "dmy"}).times("time"),
              ElementsAre(from_date(2024, 2, 1)));
  EXPECT_EQ(read("mjd,height,station\n1,1,\xBA\xBC\xD6\xDD\n", {.encoding = "gbk"}).texts("station")[0], "杭州");
  EXPECT_THAT(read("time,height\n60311,1\n", {.columns = {{"mjd", "time"}}}).times("time"),
              ElementsAre(from_date(2024, 1, 2)));
}

TEST(TableReader, ReadsAClockThatLostItsLeadingZero) {
  EXPECT_THAT(read("date,time,height\n20240102,100,1\n").times("time"), ElementsAre(parse_time("2024-01-02T01:00")));
}

TEST(TableReader, RoundsShortDecimalsAsTheCLibraryDoes) {
  Random random(3);
  std::string content = "mjd,height\n1,0\n";
  Numbers expected{0};
  for (int i = 0; i < 20'000; ++i) {
    const std::string cell = fmt::format("{:.{}f}", random.uniform(-900, 1e5), random.index(13));
    content += "1," + cell + "\n";
    expected.push_back(std::stod(cell));
  }
  EXPECT_EQ(read(content).numbers("height"), expected);
}

TEST(TimeOrder, MergesTextsAsItDoesNumbers) {
  const std::string start = "mjd,height,station\n1,,\n1,5,A\n";
  EXPECT_EQ(in_time_order(read(start), {}).texts("station")[0], "A");
  EXPECT_THAT(refusal([&] { return in_time_order(read(start + "1,5,B\n"), {}); }), HasSubstr("is 'B', but"));
}

TEST(TableReader, PiecesShareWhatEarlierRowsSettled) {
  const ScratchFile file("time,height\n01/02/2024,1\n01/13/2024,2\n01/03/2024,3\n");
  LineReader lines(file.path());
  std::vector<Table> pieces;
  read_pieces(lines, {{"time", ColumnSpec::Kind::time}}, 2, [&](Table piece) { pieces.push_back(std::move(piece)); });
  ASSERT_EQ(pieces.size(), 2);
  EXPECT_THAT(stacked(pieces).times("time"),
              ElementsAre(from_date(2024, 1, 2), from_date(2024, 1, 13), from_date(2024, 1, 3)));
}

/// Row i is on line i + 2, and has height i.
std::string many_rows(const std::map<int, std::string>& replaced = {}) {
  std::string content = "date,time,height,station\n";
  for (int i = 0; i < 60'000; ++i) {
    content += replaced.contains(i) ? replaced.at(i) : fmt::format("2024-01-02,{:02}:00,{},\"S,{}\"", i % 24, i, i % 7);
    content += '\n';
  }
  return content;
}

TEST(TableReader, ReadsALongFileOnAnyNumberOfThreads) {
  const Time day = std::chrono::sys_days{std::chrono::year{2024} / 1 / 2};
  for (const int threads : {1, 2, 5}) {
    const Table table = read(many_rows(), {.threads = threads});
    ASSERT_EQ(table.rows(), 60'000);
    for (std::size_t i = 0; i < table.rows(); ++i) {
      ASSERT_EQ(
          std::tuple(table.times("time")[i], table.numbers("height")[i], table.texts("station")[i], table.lines[i]),
          std::tuple(day + std::chrono::hours(i % 24), i, fmt::format("S,{}", i % 7), i + 2));
    }
  }
}

TEST(TableReader, NamesTheFirstOfSeveralBadLines) {
  const std::vector<std::pair<std::string, std::string>> faults{{"2024-01-02,01:00,x,S", ":30002: height is 'x'"},
                                                                {"2024-02-30,01:00,1,S", ":30002: time is"},
                                                                {"2024-01-02,01:00", ":30002: 2 cells"}};
  for (const auto& [first, message] : faults) {
    for (const auto& second : faults | std::views::keys) {
      for (const int later : {30'001, 38'000}) {
        const std::string content = many_rows({{30'000, first}, {later, second}});
        EXPECT_THAT(refusal([&] { return read(content, {.threads = 2}); }), HasSubstr(message));
      }
    }
  }
}

TEST(TableWriter, KeepsEveryValueThroughPlainAndGzippedFiles) {
  const std::vector<std::string> names{"=1+1", "'=x", "a,\"b\"", "#7", "Zürich 杭州", "two\nlines"};
  Random random(2);
  TableBuilder builder;
  for (std::size_t i = 0; i < 20'000; ++i) {  // Several chunks, so that characters straddle their ends.
    builder.row().text("station", names[i % names.size()]).time("time", Time{Duration{random.index(2'000'000'000)}});
    builder.number("height", random.normal() * std::pow(10, random.uniform(-20, 20)));
  }
  const Table table = builder.finish();
  for (const char* name : {"out.csv", "out.csv.gz"}) {
    const ScratchFile file("", name);
    TextOutput output(file.path());
    write_csv(table, output);
    output.commit();
    const Table again = read_file(file.path());
    EXPECT_EQ(again.numbers("height"), table.numbers("height"));
    EXPECT_EQ(again.times("time"), table.times("time"));
    EXPECT_EQ(again.texts("station").levels(), names);
    if (file.path().ends_with(".gz")) {
      std::filesystem::resize_file(file.path(), 200'000);
      EXPECT_THAT(refusal([&] { return read_file(file.path()); }), HasSubstr("truncated"));
    } else {
      EXPECT_THAT(file.content(), testing::StartsWith("station,time,height\n'=1+1,"));
    }
  }
}

TEST(TextOutput, LeavesTheOldFileUnlessCommitted) {
  const ScratchFile file("old");
  TextOutput(file.path()).write(std::string(1'000'000, 'x'));
  EXPECT_EQ(file.content(), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(file.folder()), {}), 1);
}

}  // namespace
}  // namespace terracast
