// The real window under Xvfb, driven by xdotool. Its title says what it shows, so the scripts wait on that.

#include "base/locations.hpp"
#include "base/process.hpp"
#include "support/common.hpp"

namespace ww::test {
namespace {

class RealWindow : public testing::TestWithParam<const char*> {
protected:
    void SetUp() override {
        if (!find_program("xvfb-run") || !find_program("xdotool")) GTEST_SKIP() << "needs xvfb-run and xdotool";
    }

    /// `point X Y` takes thousandths of the window.
    void drive(const std::string& script) const {
        const std::string helpers = R"sh(
            warpwatch=$1 size=$2
            titled() { timeout 30 xdotool search --sync --name "$1" >/dev/null; }
            start() {
                "$warpwatch" "$@" & pid=$!
                window=$(xdotool search --sync --name 'warpwatch: ')
                xdotool windowmove "$window" 0 0 windowsize "$window" "${size%x*}" "${size#*x}" windowfocus --sync "$window"
            }
            point() { xdotool mousemove $((${size%x*} * $1 / 1000)) $((${size#*x} * $2 / 1000)); }
            keys() { xdotool key "$@"; }
        )sh";
        const Finished run = run_command(
            {.arguments = {"timeout", "60", "xvfb-run", "-a", "-s", fmt::format("-screen 0 {}x24", GetParam()),
                           "sh", "-exc", helpers + script + "\nkeys q\nwait $pid", "sh", warpwatch_program(),
                           GetParam()},
             .directory = scratch.path(),
             .environment = {"CUDA_VISIBLE_DEVICES="}});
        ASSERT_EQ(run.status, 0) << run.output;
    }

    ScratchDirectory scratch;
};

INSTANTIATE_TEST_SUITE_P(, RealWindow, testing::Values("1280x720", "1920x1080"),
                         [](const auto& size) { return std::string(size.param); });

TEST_P(RealWindow, OpensBareNudgesComparesAndPlays) {
    drive(R"(start
             titled 'fma_chain<<<64, 32>>>: overview$'
             keys b plus; titled '<<<63, 33>>> compared: overview$'
             keys 0 less less space; titled 'chip .playing'
             keys space; titled 'chip .paused'
             keys greater greater greater greater greater Home space; titled 'playing'; titled 'paused'
             keys Escape p; titled 'chip$')");
    EXPECT_THAT(read_file(scratch / "warpwatch-chip.png"), testing::StartsWith("\x89PNG"));
}

TEST_P(RealWindow, ZoomsSelectsAndTakesTypedIndices) {
    copy_file(in_checkout("captures/tail_wave.wwcap"), scratch / "run.wwcap");
    drive(R"(start view run.wwcap --view timeline
             keys p
             point 400 380; xdotool keydown ctrl click 4 click 4 click 4 keyup ctrl; keys p
             point 130 715; xdotool click 1; titled 'timeline, block [0-9]'; keys p
             keys g 2 0 0 Tab 3 3 Return; titled 'timeline, block 200$')");
    const std::string whole = read_file(scratch / "warpwatch-timeline.png");
    const std::string zoomed = read_file(scratch / "warpwatch-timeline-2.png");
    EXPECT_TRUE(whole != zoomed);
    EXPECT_TRUE(zoomed != read_file(scratch / "warpwatch-timeline-3.png"));
}

TEST_P(RealWindow, StepsThroughAWarp) {
    drive(R"(start run reduce_sequential --block 64 --n 64
             keys e Home; titled 'step, step 1 of'
             keys period Right n comma; titled 'step 3 of'
             keys bracketright; titled 'block 0, step 3 of'
             keys p)");
    EXPECT_THAT(read_file(scratch / "warpwatch-step.png"), testing::StartsWith("\x89PNG"));
}

TEST_P(RealWindow, RunsWhatIsTypedAndSavesItWhenAsked) {
    NEEDS_TOOLKIT();
    drive(R"(start
             keys ctrl+n; titled untitled.cu
             xdotool type '__global__ void typed(float a, float* y) { y[0] = a + oops'
             keys ctrl+Return; titled 'failed'
             keys BackSpace BackSpace BackSpace BackSpace
             xdotool type '1; }'
             keys ctrl+Return; titled 'typed<<<.*: overview$'
             test ! -e untitled.cu
             keys Escape ctrl+s; xdotool type 'mine.cu'; keys Return
             until test -s mine.cu; do sleep 0.1; done)");
    EXPECT_EQ(read_file(scratch / "mine.cu"), "__global__ void typed(float a, float* y) { y[0] = a + 1; }\n");
}

TEST_P(RealWindow, ItsMenusOpenLessonsAndChooseTheLanguage) {
    drive(R"sh(start
             click() { point "$@"; xdotool sleep 0.2 click 1 sleep 0.2; }
             keys F7; titled 'vector_add<<<3, 4>>>: grid$'
             keys F7; titled 'index$'
             click 30 60; click 60 $((${size#*x} > 720 ? 158 : 174)); titled 'index_3d'
             keys p F10 F10 p F10; titled 'index_3d.*: grid$'
             keys p)sh");
    const std::string english = read_file(scratch / "warpwatch-grid.png");
    EXPECT_TRUE(english != read_file(scratch / "warpwatch-grid-2.png"));
    EXPECT_TRUE(english == read_file(scratch / "warpwatch-grid-3.png"));
}

TEST_P(RealWindow, FollowsAFileAsItIsEdited) {
    NEEDS_TOOLKIT();
    drive(R"(echo '__global__ void first(int* out) { *out = 1; }' >k.cu
             start run k.cu --grid 1 --block 8
             echo '__global__ void second(int* out) { *out = oops; }' >k.cu; titled 'first<<<1, 8>>>.*failed'
             echo '__global__ void second(int* out) { *out = 2; }' >k.cu; titled 'second<<<1, 8>>>: overview$')");
}

}  // namespace
}  // namespace ww::test
