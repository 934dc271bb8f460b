#include "base/locations.hpp"
#include "base/text.hpp"
#include "cli/display.hpp"
#include "cli/fixture.hpp"

namespace ww::test {
namespace {

/// What we write is read back by Poppler, librsvg and Gifsicle, none of which had a part in writing it.
class FigureFiles : public Cli {
protected:
    void SetUp() override {
        if (!cli::can_draw()) GTEST_SKIP() << "needs a build with graphics";
        for (const char* program : {"pdftotext", "rsvg-convert", "gifsicle", "file"}) {
            if (!find_program(program)) GTEST_SKIP() << "needs " << program;
        }
    }

    std::string render(const std::string& file, std::vector<std::string> options = {}) const {
        options.insert(options.begin(), {"render", "straggler", "-o", file});
        EXPECT_EQ(output_of(options), "");
        return exists(scratch / file) ? read_file(scratch / file) : "";
    }
};

TEST_F(FigureFiles, TheSameOptionsGiveTheSameBytesInEveryFormat) {
    for (const std::string file : {"a.png", "a.svg", "a.pdf", "a.gif"}) {
        const std::string first = render(file, {"--size", "640x360"});
        EXPECT_GT(first.size(), 1000U);
        EXPECT_TRUE(first == render(file, {"--size", "640x360"})) << file;
        EXPECT_FALSE(first == render(file, {"--size", "640x360", "--theme", "dark"})) << file;
        EXPECT_THAT(first, Not(HasSubstr("CreationDate")));
    }
    EXPECT_THAT(shell("pdfinfo a.pdf").output, Not(HasSubstr("Date")));
}

TEST_F(FigureFiles, TitlesStayText) {
    const std::string title = "flip<32, 33> a & b 线程 ワープ 워프";
    EXPECT_THAT(render("a.svg", {"--title", title}), HasSubstr("flip&lt;32, 33&gt; a &amp; b 线程"));
    EXPECT_EQ(shell("rsvg-convert a.svg -o a.png").status, 0);
    render("a.pdf", {"--title", title});
    EXPECT_THAT(shell("pdftotext a.pdf -").output,
                AllOf(HasSubstr("flip<32, 33> a & b"), HasSubstr("ワープ"), HasSubstr("straggler<<<4, 256>>>")));
    output_of({"render", "straggler", "-o", "b.svg", "--title", "]]><!-- \x01\xFF \xEF\xBF\xBF"});
    EXPECT_EQ(shell("rsvg-convert b.svg -o b.png").status, 0);
}

TEST_F(FigureFiles, AMissingFontIsNamed) {
    write_file(
        scratch / "fonts.conf",
        "<fontconfig><dir>/usr/share/fonts/opentype/inter</dir><cachedir prefix='cwd'>.</cachedir></fontconfig>");
    const Finished run = warpwatch({"render", "straggler", "--title", "线程", "-o", "a.png"},
                                   {"FONTCONFIG_FILE=" + (scratch / "fonts.conf").string()});
    EXPECT_EQ(run.status, 0);
    EXPECT_THAT(run.output, HasSubstr("fonts-noto-cjk"));
}

TEST_F(FigureFiles, SizeScaleAndTransparency) {
    render("a.png", {"--size", "4:3", "--scale", "0.5"});
    render("b.png", {"--size", "800x600", "--theme", "transparent"});
    EXPECT_THAT(shell("file a.png b.png").output,
                AllOf(HasSubstr("720 x 540, 8-bit/color RGB,"), HasSubstr("800 x 600, 8-bit/color RGBA")));
}

TEST_F(FigureFiles, SeveralViewsMakePagesOrFiles) {
    render("deck.pdf", {"--view", "all"});
    EXPECT_THAT(shell("pdfinfo deck.pdf").output, testing::ContainsRegex("Pages: +19"));
    render("a.svg", {"--view", "grid,lanes"});
    EXPECT_TRUE(exists(scratch / "a-grid.svg") && exists(scratch / "a-lanes.svg"));
    output_of({"compare", "copy", "--block", "32", "--block", "33", "-o", "c.pdf"});
    EXPECT_THAT(shell("pdftotext c.pdf -").output, HasSubstr("block size 33"));
}

TEST_F(FigureFiles, PlaybackMakesALoopingGifOrNumberedFrames) {
    render("a.gif", {"--view", "barriers", "--frames", "12", "--size", "640x360"});
    EXPECT_THAT(shell("gifsicle --info a.gif").output,
                AllOf(HasSubstr("12 images"), HasSubstr("loop forever"), HasSubstr("640x360")));
    render("step.png", {"--view", "barriers", "--frames", "3", "--size", "640x360"});
    EXPECT_FALSE(read_file(scratch / "step-01.png") == read_file(scratch / "step-02.png"));
    EXPECT_TRUE(exists(scratch / "step-03.png") && !exists(scratch / "step-04.png"));
}

TEST_F(FigureFiles, ATimeRangeSetsTheAxis) {
    EXPECT_THAT(render("a.svg", {"--view", "barriers", "--time", "2000..3000cycles"}),
                AllOf(HasSubstr(">2,100<"), Not(HasSubstr(">4,000<"))));
    expect_refusal({"render", "straggler", "--view", "barriers", "--time", "1..2s", "-o", "b.png"}, 2,
                   "--time 1..2s");
    expect_refusal({"render", "straggler", "--view", "grid", "--time", "1..2us", "-o", "b.png"}, 2,
                   "timeline, lanes");
    expect_refusal({"render", "straggler", "--frames", "0", "-o", "b.png"}, 2, "999");
    expect_refusal({"render", "straggler", "--scale", "100", "-o", "b.png"}, 2, "16,384");
    expect_refusal({"render", "straggler", "-o", "b.jpg"}, 2, ".png, .svg, .pdf");
}

}  // namespace
}  // namespace ww::test
