#include <regex>

#include "base/locations.hpp"
#include "cli/display.hpp"
#include "cli/fixture.hpp"
#include "course/course.hpp"
#include "target/gallery.hpp"

namespace ww::test {
namespace {

TEST_F(Cli, LessonsMakeADeckWithNoToolkit) {
    if (!cli::can_draw() || !find_program("pdftotext")) GTEST_SKIP() << "needs graphics and pdftotext";
    // A file of the user's that is named like a lesson's capture is not the lesson's.
    const Finished run = shell(
        "touch even_odd; CUDA_HOME=/nowhere warpwatch -q lessons --lang zh-TW -o course.pdf; pdftotext course.pdf "
        "-");
    ASSERT_EQ(run.status, 0) << run.output;
    ptrdiff_t pages = 1;
    for (const course::Lesson& lesson : course::shipped().lessons) pages += 1 + std::ssize(lesson.commands);
    EXPECT_EQ(std::ranges::count(run.output, '\f'), pages);
    EXPECT_THAT(run.output, AllOf(HasSubstr("執行緒束"), HasSubstr("實測"), Not(HasSubstr(" the "))));
}

TEST_F(Cli, LessonsNameOnlyWhatWorksAsTyped) {
    const std::string page = read_file(in_checkout("docs/lessons.md"));
    const std::regex quoted("`warpwatch ((run|compare) [^`]+)`");
    size_t count = 0;
    for (auto match = std::sregex_iterator(page.begin(), page.end(), quoted); match != std::sregex_iterator();
         ++match, ++count) {
        const Finished run = shell("warpwatch " + match->str(1));
        EXPECT_EQ(run.status, 0) << run.output;
        EXPECT_THAT(run.output, HasSubstr("Measured on"));
    }
    EXPECT_GE(count, 2U);
    expect_refusal({"run", "by_warp", "--block", "64"}, 2, "--block");
}

TEST(Course, PutsTheGalleryInItsOwnOrder) {
    const std::vector<std::string> names = course::in_order_of(course::shipped(), gallery::names());
    EXPECT_THAT(std::vector(names.begin(), names.begin() + 6),
                ElementsAre("vector_add", "index_3d", "fma", "tail_wave", "load_and_work", "diverge_even_odd"));
    EXPECT_THAT(names, testing::UnorderedElementsAreArray(gallery::names()));
}

}  // namespace
}  // namespace ww::test
