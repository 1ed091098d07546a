#include <semaphore>
#include <thread>

#include "support.hpp"
#include "terracast/core/linalg.hpp"
#include "terracast/core/options.hpp"
#include "terracast/core/parallel.hpp"
#include "terracast/core/random.hpp"
#include "terracast/core/series.hpp"
#include "terracast/core/vectorized.hpp"

namespace terracast {
namespace {

using testing::HasSubstr;

Time day(int mjd) { return from_mjd(mjd).value_or(no_time); }

TEST(Time, KnowsTheEpochs) {
  EXPECT_EQ(format_time(day(0)), "1858-11-17");
  EXPECT_EQ(to_mjd(parse_time("2000-01-01T12:00:00Z").value_or(no_time)), 51544.5);
}

TEST(Time, ReadsEverySpellingOfOneInstant) {
  for (const char* text :
       {"2024-02-03T15:04:00Z", "2024-02-03 15:04", "2024/2/3 15:04:00.2", "20240203T150400", "202402031504",
        "2024-034T15:04", "2024-02-03T23:04+08:00", "2024-02-03T11:34:00-0330", "3.2.2024 15:04",
        "03-Feb-2024 15:04 UTC", "February 3, 2024 3:04 PM", "2024年2月3日 15:04"}) {
    EXPECT_EQ(parse_time(text).transform(format_time), "2024-02-03T15:04:00Z") << text;
  }
}

TEST(Time, RefusesWhatIsNoDateOrIsAmbiguous) {
  for (const char* text : {"2023-02-29", "2024-13-01", "2024-01-01T25:00", "01/02/2024", "24-01-02", "20240-01-01",
                           "2024-01", "2024", "45000", "2024-01-01 noon", "2023-366", "0202-01-01", ""}) {
    EXPECT_FALSE(parse_time(text)) << text;
  }
}

TEST(Time, SurvivesWritingAndReading) {
  Random random(1);
  for (int i = 0; i < 1000; ++i) {
    const Time time = from_mjd(random.uniform(-20'000, 120'000)).value_or(no_time);
    EXPECT_EQ(parse_time(format_time(time)), time);
  }
}

TEST(Time, ReadsDurations) {
  EXPECT_EQ(parse_duration("4y"), 1460 * one_day);
  EXPECT_EQ(parse_duration("1.5 H").transform(format_duration), "90min");
  for (const char* text : {"90", "0d", "-1d", "d", "1e99d", "3m"}) EXPECT_FALSE(parse_duration(text)) << text;
}

struct Settings {
  int fold_count = 10;
  std::vector<Duration> leads{one_day};
  void describe(OptionSet& options) {
    options.add("fold_count", fold_count, "").between(2, 100);
    options.add("leads", leads, "");
  }
};

TEST(Options, ReplaceTheDefaultAndNameTheBrokenRule) {
  Settings settings;
  OptionSet options;
  settings.describe(options);
  options.all()[1].set({{"6h, 2d"}});
  EXPECT_THAT(settings.leads, testing::ElementsAre(std::chrono::hours{6}, 2 * one_day));
  EXPECT_THAT([&] { options.all()[0].set({{"2.5"}}); },
              testing::ThrowsMessage<InputError>(HasSubstr("--fold-count: '2.5' is not a whole number")));
  EXPECT_THAT([] { check_options(Settings{.fold_count = 1}); },
              testing::ThrowsMessage<InputError>("--fold-count: 1 is not between 2 and 100"));
}

TEST(Series, SortsMergesAndLeavesGaps) {
  Table table;
  table.columns = {{"time", Times{day(3), day(0), day(3), day(1)}}, {"v", Numbers{missing, 5, 8, 6}}};
  const Series series = to_series(in_time_order(table, {}), {"v"}, one_day);
  EXPECT_THAT(series.values.values(), testing::ElementsAre(5, 6, testing::IsNan(), 8));
  EXPECT_EQ(series.view().until(day(1)).size(), 2);
  EXPECT_EQ(series.view().until(day(-1)).size(), 0);

  std::get<Numbers>(table.columns[1].cells)[0] = 7;
  EXPECT_THAT(refusal([&] { return in_time_order(table, {}); }), HasSubstr("row 3: v on 1858-11-20 is 8, but row 1"));
}

TEST(Table, StacksByColumnName) {
  const Table both =
      stacked({TableBuilder().number("a", 1).finish(), TableBuilder().text("b", "x").number("a", 2).finish()});
  EXPECT_THAT(both.numbers("a"), testing::ElementsAre(1, 2));
  EXPECT_EQ(both.texts("b")[0], "");
  EXPECT_EQ(both.texts("b")[1], "x");
}

TEST(Parallel, RethrowsTheFirstFailure) {
  const auto task = [](std::size_t i) {
    if (i % 7 == 3) throw InputError("{}", i);
  };
  EXPECT_THAT([&] { parallel_for(100, 4, task); }, testing::ThrowsMessage<InputError>("3"));
}

TEST(Parallel, NestedLoopsRunEachTaskOnceFromShortLivedThreads) {
  std::vector<int> runs(3UZ * 5 * 7);
  for (int round = 0; round < 50; ++round) {
    std::jthread([&] {
      parallel_for(3, 4, [&](std::size_t i) {
        parallel_for(5, 4,
                     [&](std::size_t j) { parallel_for(7, 4, [&](std::size_t k) { ++runs[(i * 5 + j) * 7 + k]; }); });
      });
    }).join();
  }
  EXPECT_THAT(runs, testing::Each(50));
}

TEST(Parallel, AnIdleThreadHelpsWithANestedLoop) {
  std::counting_semaphore<> second_began(0);
  bool ran_together = false;
  parallel_for(2, 2, [&](std::size_t outer) {
    parallel_for(2 * outer, 2, [&](std::size_t inner) {
      if (inner == 1) second_began.release();
      if (inner == 0) ran_together = second_began.try_acquire_for(std::chrono::minutes{1});
    });
  });
  EXPECT_TRUE(ran_together);
}

TEST(Parallel, AThreadThatWaitsForItsHelperHelpsThatInTurn) {
  std::counting_semaphore<> helper_began(0);
  std::counting_semaphore<> second_began(0);
  bool ran_together = false;
  const auto innermost = [&](std::size_t i) {
    if (i == 1) second_began.release();
    if (i == 0) ran_together = second_began.try_acquire_for(std::chrono::minutes{1});
  };
  parallel_for(2, 2, [&](std::size_t outer) {
    const std::thread::id owner = std::this_thread::get_id();
    parallel_for(2 * outer, 2, [&](std::size_t /*middle*/) {
      if (std::this_thread::get_id() == owner) {
        helper_began.acquire();
      } else {
        helper_began.release();
        parallel_for(2, 2, innermost);
      }
    });
  });
  EXPECT_TRUE(ran_together);
}

TEST(Random, MatchesThePublishedSplitMix64Sequence) {
  Random random(1234567);
  EXPECT_EQ(random.next(), 6457827717110365317U);
  EXPECT_EQ(random.next(), 3203168211198807973U);
}

TEST(Linalg, QuadraticFormsMatchWholeProducts) {
  const std::vector<double> values = test_signal(37UZ * 5);
  const MatrixView b(values.data(), 37, 5, 37);
  const Matrix a = product(b, transposed(b));
  const Matrix whole = cross_product(b, product(a, b));
  const std::vector<double> forms = quadratic_forms(a, b);
  for (std::size_t c = 0; c < b.cols(); ++c) EXPECT_NEAR(forms[c] / whole(c, c), 1, 1e-12);
}

TEST(Vectorized, CorrelatesAsThePlainSumDoes) {
  const std::vector<double> b = test_signal(171);
  const auto a = std::span(b).last(101);
  std::vector<double> out(71);
  cross_correlate(a, b, out);
  for (std::size_t k = 0; k < out.size(); ++k) {
    double sum = 0;
    for (std::size_t t = 0; t < a.size(); ++t) sum += a[t] * b[t + k];
    EXPECT_NEAR(out[k], sum, 1e-12) << k;
  }
}

TEST(Linalg, BothFactorsSolveTheNormalEquations) {
  const std::vector<double> values = test_signal(200);
  const MatrixView a(values.data(), 40, 5, 40);
  const Matrix wanted(MatrixView(values.data(), 5, 3, 5));
  const Matrix right_side = cross_product(a, product(a, wanted));
  for (const Matrix& lower : {gram_factor(Matrix(a)), cholesky(cross_product(a, a)).value_or(Matrix(5, 5))}) {
    EXPECT_THAT(solve_factored(lower, right_side).values(),
                testing::Pointwise(testing::DoubleNear(1e-12), wanted.values()));
  }
  EXPECT_FALSE(cholesky(Matrix(2, 2, -1)));
}

}  // namespace
}  // namespace terracast
