// The tuner with a made-up timer, and its file.

#include "weft/matmul/tuning.h"

#include <filesystem>
#include <fstream>
#include <iterator>
#include <memory>
#include <string>
#include <vector>

#include "absl/strings/str_replace.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "weft/matmul/tune.h"
#include "weft/runtime/simulator.h"
#include "weft/tests/matmul/launch/made_up.h"
#include "weft/tests/support/status_matchers.h"
#include "weft/tests/support/trial.h"

namespace weft::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

constexpr char kVersion1[] = "tests/matmul/launch/tuning_version_1.txt";

std::string Contents(const fs::path& path) {
  std::ifstream file(path);
  return {std::istreambuf_iterator<char>(file), {}};
}

// The model's last choice is the fastest, and one round in three is disturbed.
TuneOptions Contrary(int max_ways = 0) {
  return {.max_ways = max_ways,
          .rounds = 3,
          .timer = [calls = 0](const Plan& plan, int runs, Stream,
                               absl::FunctionRef<absl::Status()>) mutable {
            return ++calls == 1 ? 0 : runs * 1000 / plan.modelled_us();
          }};
}

class Tuner : public testing::Test {
 protected:
  void SetUp() override { fs::create_directory(folder_); }
  void TearDown() override { fs::remove_all(folder_); }

  absl::StatusOr<Tuning> Load(const std::string& text) {
    std::ofstream(path_) << text;
    return Tuning::Load(*device_, path_);
  }
  Plan PlanFor(const Problem& problem, Options options, const Tuning& tuning) {
    options.tuning = &tuning;
    return MakePlanWithoutMemory(*device_, problem, options).value();
  }
  bool Hits(const Problem& problem, const Options& options,
            const Tuning& tuning) {
    return PlanFor(problem, options, tuning).tuned();
  }

  const std::unique_ptr<Device> device_ = OpenSimulator("sm90").value();
  Tuning tuning_{*device_};
  const fs::path folder_ = fs::path(testing::TempDir()) / "tuner";
  const fs::path path_ = folder_ / "tuning.txt";
};

TEST_F(Tuner, RecordsEveryWayAndKeepsTheFastest) {
  const Problem problem = Linear(16, 256, 4096);
  const Options options = {.workspace = UpTo(1 << 20)};
  ASSERT_OK_AND_ASSIGN(const auto ways,
                       Tune(*device_, problem, options, tuning_, Contrary()));
  ASSERT_GT(ways.size(), 50);
  for (const TimedWay& way : ways) {
    EXPECT_DOUBLE_EQ(way.us, 1000 / way.modelled_us);
    EXPECT_GE(way.us, ways.front().us);
  }
  ASSERT_OK(tuning_.Save(path_));
  ASSERT_OK_AND_ASSIGN(const Tuning loaded, Tuning::Load(*device_, path_));
  const Plan plan = PlanFor(problem, options, loaded);
  EXPECT_EQ(plan.kernel_name(), ways.front().kernel);
  EXPECT_EQ(plan.tactic(), ways.front().tactic);

  ASSERT_OK_AND_ASSIGN(const auto few,
                       Tune(*device_, problem, options, tuning_, Contrary(3)));
  ASSERT_EQ(few.size(), 3);
  EXPECT_EQ(few.back().modelled_us, ways.back().modelled_us);
  EXPECT_EQ(tuning_.size(), 1);
}

TEST_F(Tuner, RunsOnMemoryOfItsOwn) {
  Case c = Dense(DType::kBf16, 8, 8, 8);
  c.lhs.strides = {-9, 1};
  c.lhs.values = c.rhs.values = c.out.values = All(1);
  c.in_place = true;
  c.device_scalars = DType::kF32;
  c.result = All(9);
  ASSERT_OK_AND_ASSIGN(const Trial trial, Trial::Make(*device_, c));
  const Options options = {.workspace = UpTo(), .tuning = &tuning_};
  ASSERT_OK(Tune(*device_, trial.problem(), options, tuning_,
                 {.max_ways = 2,
                  .rounds = 1,
                  .timer =
                      [](const Plan&, int, Stream, auto enqueue) {
                        const absl::Status ran = enqueue();
                        return ran.ok() ? absl::StatusOr<double>(1.0) : ran;
                      }})
                .status());
  EXPECT_FALSE(Simulator::From(*device_)->TakeReports().empty());
  EXPECT_OK(trial.out().CheckUnchanged());
  EXPECT_TRUE(Hits(trial.problem(), options, tuning_));
  ASSERT_OK(RunPlanned(*device_, trial.problem(), options).status());
  EXPECT_OK(trial.Verify());
}

TEST_F(Tuner, MissesWhereValidityMayDiffer) {
  const Problem tuned = Linear(512, 64, 128);
  ASSERT_OK(Tune(*device_, tuned, {}, tuning_, Contrary(2)).status());
  EXPECT_TRUE(Hits(tuned, {}, tuning_));
  for (const auto change : std::vector<void (*)(Problem&, Options&)>{
           [](Problem& p, Options&) { p.lhs.strides = {130, 1}; },
           [](Problem& p, Options&) { p.lhs.shape[1] = p.rhs.shape[0] = 126; },
           [](Problem& p, Options&) {
             p.rhs.data = reinterpret_cast<void*>(2);
           },
           [](Problem& p, Options&) {
             p.lhs.dtype = p.rhs.dtype = DType::kF16;
           },
           [](Problem& p, Options&) { p.activation = Activation::kGelu; },
           [](Problem&, Options& o) { o.max_multiprocessors = 1; },
           [](Problem&, Options& o) { o.batch_invariant = true; },
           [](Problem&, Options& o) { o.tactic.swapped = true; }}) {
    Problem problem = tuned;
    Options options;
    change(problem, options);
    EXPECT_FALSE(Hits(problem, options, tuning_));
  }
}

TEST_F(Tuner, ChecksAHitAgain) {
  const Problem problem = Linear(16, 256, 4096);
  ASSERT_OK(Tune(*device_, problem,
                 {.workspace = UpTo(), .tactic = {.workspace_parts = 4}},
                 tuning_, Contrary(1))
                .status());
  EXPECT_TRUE(Hits(problem, {.workspace = UpTo()}, tuning_));
  EXPECT_THAT(PlanFor(problem, {.workspace = UpTo(999)}, tuning_).Explain(),
              HasSubstr("winner cannot run this call"));

  // A kernel for another type, and one that is gone.
  for (const char* kernel : {"fma_f64", "gone_bf16"}) {
    ASSERT_OK_AND_ASSIGN(
        const Tuning stale,
        Load(absl::StrReplaceAll(Contents(kVersion1), {{"fma_bf16", kernel}})));
    EXPECT_EQ(stale.notices().empty(), kernel[0] == 'f');
    EXPECT_THAT(PlanFor(Linear(8, 24, 64), {}, stale).Explain(),
                HasSubstr("winner cannot run this call"));
    EXPECT_OK(RunCase(*device_,
                      {{DType::kBf16, {8, 64}},
                       {DType::kBf16, {64, 24}, {1, 64}},
                       {DType::kBf16, {8, 24}}},
                      {.tuning = &stale}));
  }
}

// The sample must never change: files that users have made must go on working.
TEST_F(Tuner, ReadsVersion1HoweverAnEditorSavedIt) {
  const std::string sample = Contents(kVersion1);
  for (const std::string& text :
       {sample, "\xEF\xBB\xBF# Mine\n" + sample,
        sample.substr(0, sample.size() - 1),
        absl::StrReplaceAll(sample, {{"\n", " \r\n\r\n"}, {" ", "\t"}})}) {
    ASSERT_OK_AND_ASSIGN(const Tuning tuning, Load(text));
    EXPECT_EQ(PlanFor(Linear(8, 24, 64), {}, tuning).tactic(),
              (Tactic{true, 1, 1}));
    Problem odd = Linear(40, 35, 129);
    odd.lhs.strides = {1, 40};
    EXPECT_EQ(
        PlanFor(odd, {.workspace = UpTo(), .max_multiprocessors = 9}, tuning)
            .tactic(),
        (Tactic{false, 1, 3}));
  }
}

TEST_F(Tuner, ReportsAFileThatIsCutOffAnywhere) {
  const std::string sample = Contents(kVersion1);
  for (size_t size = 0; size < sample.size() - 1; ++size) {
    EXPECT_ERROR(Load(sample.substr(0, size)), kDataLoss, "cut off") << size;
  }
  EXPECT_OK(tuning_.Save(path_));
  EXPECT_ERROR(Load(absl::StrReplaceAll(sample, {{"cluster=1", "cluster=3"}})),
               kInvalidArgument, "line 3 is damaged");
  EXPECT_ERROR(Tuning::Load(*device_, folder_ / "absent"), kNotFound, "absent");
}

TEST_F(Tuner, NeitherUsesNorReplacesAForeignFile) {
  const std::string sample = Contents(kVersion1);
  const std::pair<std::string, const char*> files[] = {
      {absl::StrReplaceAll(sample, {{"tuning 1", "tuning 2"}}), "version 2"},
      {absl::StrReplaceAll(sample, {{" 132 ", " 114 "}}), "sm90 114"},
      {sample + sample, "after its \"end\""},
      {"m,n,k\n1,2,3\n", "no tuning file"},
      {"# Only a note.\n", "no tuning file"},
      {std::string(100000, 'x'), "no tuning file"}};
  for (const auto& [text, reason] : files) {
    EXPECT_ERROR(Load(text), kFailedPrecondition, reason);
    EXPECT_ERROR(tuning_.Save(path_), kFailedPrecondition, reason);
    EXPECT_EQ(Contents(path_), text);
  }
  EXPECT_ERROR(tuning_.Save(folder_), kFailedPrecondition, "not a file");
  EXPECT_ERROR(MakePlanWithoutMemory(*OpenSimulator("sm80").value(),
                                     Linear(8, 8, 8), {.tuning = &tuning_}),
               kInvalidArgument, "another device");
}

TEST_F(Tuner, ReplacesTheFileInOneStep) {
  ASSERT_OK(Load(Contents(kVersion1)).status());
  std::ifstream reader(path_);
  fs::create_symlink(path_, folder_ / "link");
  const char* const key = "a key of eight words, as files have";
  tuning_.Set(key, {"kernel", {false, 1, 1}});
  ASSERT_OK(tuning_.Save(folder_ / "link"));
  EXPECT_EQ(std::string(std::istreambuf_iterator<char>(reader), {}),
            Contents(kVersion1));
  EXPECT_EQ(Tuning::Load(*device_, path_)->Find(key)->kernel, "kernel");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder_), {}), 2);
  EXPECT_ERROR(tuning_.Save(folder_ / "no/such"), kUnavailable, "cannot write");
}

TEST_F(Tuner, SavesBesideWhatTheFileHolds) {
  const std::string sample = Contents(kVersion1);
  const int entries = Load(sample)->size();
  ASSERT_OK(
      Tune(*device_, Linear(512, 64, 128), {}, tuning_, Contrary(1)).status());
  const auto mine_only = fs::perms::owner_read | fs::perms::owner_write;
  for (const std::string& text :
       {sample, sample.substr(0, sample.size() - 4)}) {
    std::ofstream(path_) << text;
    fs::permissions(path_, mine_only);
    ASSERT_OK(tuning_.Save(path_));
    EXPECT_EQ(Tuning::Load(*device_, path_)->size(), entries + 1);
    EXPECT_EQ(fs::status(path_).permissions(), mine_only);
  }
}

TEST_F(Tuner, ServesACallWithoutTheWorkspaceThatItsWinnerDoesNotNeed) {
  const Problem problem = Linear(512, 512, 128);
  ASSERT_OK(Tune(*device_, problem, {.workspace = UpTo()}, tuning_, Contrary(1))
                .status());
  ASSERT_EQ(
      WorkspaceBytesWanted(*device_, problem, {.tuning = &tuning_}).value(), 0);
  EXPECT_TRUE(Hits(problem, {}, tuning_));
}

TEST_F(Tuner, RefusesWhatItCannotTime) {
  const Problem problem = Linear(8, 8, 8);
  EXPECT_ERROR(Tune(*device_, problem, {}, tuning_), kUnimplemented,
               "simulator");
  EXPECT_ERROR(
      Tune(*device_, problem, {.batch_invariant = true}, tuning_, Contrary()),
      kInvalidArgument, "batch_invariant");
  EXPECT_ERROR(
      Tune(*device_, problem, {}, tuning_,
           {.timer = [](auto&&...) { return absl::InternalError("fault"); }}),
      kInternal, "fault");
  EXPECT_EQ(tuning_.size(), 0);
}

}  // namespace
}  // namespace weft::test
