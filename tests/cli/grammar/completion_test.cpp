#include <fmt/core.h>

#include "base/text.hpp"
#include "cli/display.hpp"
#include "cli/fixture.hpp"

namespace ww::test {
namespace {

TEST_F(Cli, CompletesCommandsOptionsValuesAndTargets) {
    const auto offered = [&](const std::string& words) {
        return shell(fmt::format("source {}\nCOMP_WORDS=(warpwatch {})\nCOMP_CWORD=$((${{#COMP_WORDS[@]}} - "
                                 "1))\n_warpwatch\necho -n ${{COMPREPLY[*]}}",
                                 shell_quoted(in_checkout("packaging/completion.bash").string()), words))
            .output;
    };
    EXPECT_EQ(offered("re"), "render report");
    EXPECT_EQ(offered("run vec"), "vector_add");
    EXPECT_EQ(offered("view fma"), "fma_32 fma_33");
    EXPECT_EQ(offered("-q sweep fma --bl"), "--block --blocks-per-sm");
    EXPECT_EQ(offered("run fma --device h"), "h100 h200");
    EXPECT_EQ(offered("run fma --backend ''"), "auto gpu sim");
    EXPECT_EQ(offered("run fma --view ba"), cli::can_draw() ? "barriers banks" : "");
    EXPECT_EQ(offered("run fma --probes b"), "barriers branches");
    EXPECT_EQ(offered("run fma --frames ''"), "events");
    EXPECT_EQ(offered("run fma --size 16"), "16:9 16:10");
    EXPECT_EQ(offered("run fma --whole vec"), "vector_add");
    EXPECT_EQ(offered("run fma --block ''"), "");
    EXPECT_EQ(offered("report a --fail-on w"), "wrong-output wrong");
    EXPECT_EQ(offered("report a --fail-on sh"), "shared-race");
    EXPECT_EQ(offered("export a --table ''"), "threads warps blocks barriers values data waits all");
    EXPECT_EQ(offered("run fma --val"), "--values");
    EXPECT_EQ(offered("run fma --values ''"), "auto off");
    EXPECT_EQ(offered("sweep fma --val"), "");
    EXPECT_EQ(offered("report a --show-"), "--show-block --show-launch --show-thread");
    EXPECT_EQ(offered("run fma -o ''"), "");
    EXPECT_EQ(offered("run prog.cu -- --bl"), "");
}

}  // namespace
}  // namespace ww::test
