#include "window/workbench.hpp"

#include <semaphore>

#include "base/process.hpp"
#include "base/text.hpp"
#include "capture/file.hpp"
#include "cli/drawing/live.hpp"
#include "support/common.hpp"

namespace ww::test {
namespace {

/// With the real recorder, in its own process.
class OpenWorkbench : public testing::Test {
protected:
    /// Lets the workbench take in what wakes it, until nothing is running.
    void settle() {
        do {
            ASSERT_TRUE(woken.try_acquire_for(std::chrono::minutes(2)));
            bench.poll();
        } while (bench.is_busy());
    }

    void start(const std::string& target) {
        bench.form = {.target = target, .backend = "sim"};
        bench.rerun();
        settle();
    }

    LaunchShape shape() { return bench.viewer().page().back()->launch.shape; }

    ScratchDirectory scratch;
    std::counting_semaphore<> woken{0};
    viz::Workbench bench{
        cli::window_services(warpwatch_program()), {}, viz::light_theme(), [this] { woken.release(); }};
};

TEST_F(OpenWorkbench, NudgesAddUpAndAPinnedRunIsCompared) {
    start("vector_add");
    bench.press("B");
    EXPECT_EQ(bench.viewer().page().size(), 1U);
    for (const char* key : {"+", "=", "+", "-"}) bench.press(key);
    settle();
    ASSERT_EQ(bench.viewer().page().size(), 2U);
    EXPECT_EQ(bench.viewer().page()[0]->launch.shape.block, Dim3{256});
    EXPECT_EQ(shape().block, Dim3{258});
    bench.press("B");
    EXPECT_EQ(bench.viewer().page().size(), 1U);
}

TEST_F(OpenWorkbench, DigitsAndTabChooseTheView) {
    start("copy");
    bench.press("2");
    EXPECT_EQ(bench.viewer().state().view, view_id::kGrid);
    bench.press("V");
    EXPECT_EQ(bench.viewer().state().view, view_id::kData);
    bench.press("Y");
    EXPECT_EQ(bench.viewer().state().view, view_id::kCells);
    bench.press("H");
    EXPECT_EQ(bench.viewer().state().view.name, "fragments");
    bench.press("/");
    EXPECT_EQ(bench.viewer().state().view.name, "limits");
    bench.press(";");
    EXPECT_EQ(bench.viewer().state().view, view_id::kProgram);
    bench.press("F4");
    EXPECT_EQ(bench.viewer().state().view.name, "phases");
    bench.press("Tab");
    EXPECT_EQ(bench.viewer().state().view, view_id::kOverview);
}

TEST_F(OpenWorkbench, SavingTheFileRerunsItAndAFailureLeavesTheLastPicture) {
    NEEDS_TOOLKIT();
    const auto save = [&](const std::string& block, const std::string& body) {
        write_file(scratch / "我的 kernel.cu",
                   "// warpwatch: --block " + block + "\n__global__ void k(int* out) { " + body + " }");
    };
    save("32", "*out = 1;");
    start(scratch / "我的 kernel.cu");
    save("48", "*out = 2;");
    settle();
    EXPECT_EQ(shape().block, Dim3{48});

    save("64", "*out = oops;");
    settle();
    EXPECT_THAT(bench.error(), HasSubstr("我的 kernel.cu(2)"));
    save("64", "out[1LL << 34] = 1;");
    settle();
    EXPECT_THAT(bench.error(), HasSubstr("thread 0 of block 0"));
    EXPECT_EQ(shape().block, Dim3{48});
    save("64", "");
    settle();
    EXPECT_EQ(bench.error(), "");
}

TEST_F(OpenWorkbench, AnOpenChoiceIsGuessedSaidAndCanBeChanged) {
    NEEDS_TOOLKIT();
    write_file(scratch / "two.cu",
               "__global__ void saxpy(int n, float a, float* y) { y[threadIdx.x] *= a; }\n__global__ void "
               "other(int* out) { *out = 1; }\n");
    start(scratch / "two.cu");
    ASSERT_TRUE(bench.has_figure()) << bench.error();
    EXPECT_THAT(bench.message(), says("window.guessed"));
    EXPECT_EQ(bench.form.values, "a=1");
    EXPECT_THAT(bench.draft()->kernels(), ElementsAre("saxpy", "other"));
    bench.form.kernel = "other";
    bench.form.as_written = true;
    bench.rerun();
    settle();
    EXPECT_EQ(bench.viewer().page()[0]->launch.kernel, "other") << bench.error();
    EXPECT_TRUE(bench.viewer().page()[0]->launch.as_written);
}

TEST_F(OpenWorkbench, EditsRunWithoutChangingTheFileAndAreSavedOnlyWhenAsked) {
    NEEDS_TOOLKIT();
    const std::string original = "#include \"one.h\"\r\n__global__ void k(int* out) {\r\n  *out = ONE;\r\n}\r\n";
    write_file(scratch / "one.h", "#define ONE 1\n");
    write_file(scratch / "k.cu", original);
    start(scratch / "k.cu");
    std::string& text = bench.draft()->text;
    text = replace_all(text, "*out = ONE", "*out = oops");
    bench.rerun();
    settle();
    EXPECT_THAT(bench.said().complaints, ElementsAre(testing::Pair(3, HasSubstr("oops"))));
    text = replace_all(text, "*out = oops", R"(if (threadIdx.x + blockIdx.x == 0) printf("got %d\n", ONE))");
    bench.rerun();
    settle();
    EXPECT_EQ(bench.said().output, "got 1") << bench.error();
    EXPECT_EQ(read_file(scratch / "k.cu"), original);

    bench.press("Q");
    EXPECT_FALSE(bench.display.quitting);
    bench.save_draft(scratch / "one.h");
    EXPECT_THAT(bench.message(), says("editor.exists"));
    bench.press("Ctrl+S");
    EXPECT_THAT(read_file(scratch / "k.cu"), HasSubstr("ONE);\r\n"));
    settle();

    bench.draft()->text += "// mine\n";
    write_file(scratch / "k.cu", original);
    settle();
    bench.press("Ctrl+S");
    EXPECT_THAT(bench.message(), says("editor.changed-elsewhere"));
    EXPECT_EQ(read_file(scratch / "k.cu"), original);
    EXPECT_THAT(bench.draft()->text, HasSubstr("// mine"));
}

TEST_F(OpenWorkbench, AProgramGetsItsArgumentsAndItsOutputIsShown) {
    NEEDS_TOOLKIT();
    write_file(scratch / "p.cu",
               "#include <cstdio>\n__global__ void k() {}\nint main(int, char** words) { k<<<1, 1>>>(); "
               "std::puts(words[1]); }\n");
    bench.form = {.target = scratch / "p.cu", .backend = "sim", .program_arguments = "'two words'"};
    bench.rerun();
    settle();
    EXPECT_EQ(bench.said().output, "two words") << bench.error();
}

TEST_F(OpenWorkbench, ACaptureWithNoLaunchShowsItsTimeline) {
    Capture capture = committed("streams");
    capture.launches.clear();
    for (Activity& activity : capture.timeline.activities) {
        activity.launch = Activity::kNoLaunch;
        activity.is_recorded = false;
    }
    save_capture(capture, scratch / "bare.wwcap");
    start("copy");
    bench.press("B");
    bench.open(scratch / "bare.wwcap");
    settle();
    ASSERT_TRUE(bench.has_figure() && !bench.has_launch()) << bench.error();
    const std::string whole = bench.viewer().slide();
    bench.viewer().point_at(viz::Point{900, 300});
    bench.viewer().click();
    bench.press("2");
    for (const auto action :
         {viz::Action::play, viz::Action::next_launch, viz::Action::next_view, viz::Action::next_block})
        bench.perform(action);
    EXPECT_EQ(bench.viewer().slide(), whole);
    bench.perform(viz::Action::zoom_in);
    EXPECT_NE(bench.viewer().slide(), whole);
    EXPECT_THAT(bench.command(), HasSubstr("bare.wwcap --view program --zoom "));
    bench.open("copy");
    settle();
    EXPECT_EQ(bench.viewer().page().size(), 2U);
}

TEST_F(OpenWorkbench, LessonsOpenEachOfTheirFigures) {
    start("copy");
    for (const viz::LessonStep& step : bench.lessons()) {
        bench.press("F7");
        ASSERT_EQ(bench.lesson(), &step);
        if (step.sweep) continue;
        settle();
        EXPECT_EQ(bench.error(), "") << step.title;
        EXPECT_EQ(bench.viewer().page().size(), step.forms.size()) << step.title;
        EXPECT_TRUE(bench.viewer().state().slide);
    }
}

TEST_F(OpenWorkbench, ARunThatNeverEndsCanBeCancelled) {
    NEEDS_TOOLKIT();
    start("copy");
    bench.form = {.target = test_kernel("progress"),
                  .backend = "sim",
                  .others = {"--kernel", "endless", "--timeout", "10000"}};
    bench.rerun();
    bench.press("X");
    EXPECT_FALSE(bench.is_busy());
    settle();  // the recorder has gone
    EXPECT_EQ(bench.viewer().page()[0]->launch.kernel, "copy");
    EXPECT_EQ(bench.error(), "");
}

TEST_F(OpenWorkbench, OpeningACaptureStartsNoProgram) {
    viz::Workbench viewing(cli::window_services("/no/such/program"), {}, viz::light_theme(),
                           [this] { woken.release(); });
    viewing.open(in_checkout("captures/straggler.wwcap"));
    woken.acquire();
    viewing.poll();
    ASSERT_TRUE(viewing.has_figure()) << viewing.error();
    viewing.press("+");
    EXPECT_FALSE(viewing.is_busy());
    EXPECT_THAT(viewing.message(), says("window.capture-is-fixed"));
}

TEST_F(OpenWorkbench, TheCopiedCommandDrawsTheSamePicture) {
    const auto expect_same = [&] {
        bench.press("C");
        const std::string path = "PATH=" + Path(warpwatch_program()).parent_path().string() + ":/usr/bin:/bin";
        const Finished run = run_command({.arguments = {"sh", "-c", bench.display.clipboard},
                                          .directory = scratch.path(),
                                          .environment = {path}});
        ASSERT_EQ(run.status, 0) << bench.display.clipboard << "\n" << run.output;
        EXPECT_TRUE(read_file(scratch / "figure.png") == viz::encode_png(bench.viewer().frame()))
            << bench.display.clipboard;
    };
    start("straggler");
    for (const char* key : {"5", "T", "]", "W", ".", ".", "."}) bench.press(key);
    expect_same();
    for (const char* key : {"B", "+"}) bench.press(key);
    settle();
    bench.press("3");
    expect_same();
    for (const char* key : {"B", "E", "Right", "N", "]"}) bench.press(key);
    EXPECT_TRUE(bench.viewer().state().step);
    expect_same();
}

}  // namespace
}  // namespace ww::test
