#include <regex>

#include "base/text.hpp"
#include "cli/display.hpp"
#include "cli/fixture.hpp"
#include "cli/grammar/completion.hpp"

namespace ww::test {
namespace {

/// The indented lines that start warpwatch, but for those that need a window or a file of the reader's own.
std::vector<std::string> commands_in(const std::string& page) {
    const std::regex command(R"(    (?:build/)?(warpwatch [a-z].*))");
    const std::string text = read_file(in_checkout(page));
    std::vector<std::string> commands;
    for (const std::string_view line : split(text, '\n')) {
        std::match_results<std::string_view::const_iterator> match;
        if (!std::regex_match(line.begin(), line.end(), match, command)) continue;
        if (!match.str(1).starts_with("warpwatch view") && line.find("your_") == std::string_view::npos)
            commands.push_back(match[1]);
    }
    return commands;
}

class Manual : public Cli, public testing::WithParamInterface<const char*> {};

TEST_P(Manual, ItsCommandsWorkWithoutAToolkit) {
    if (!cli::can_draw()) GTEST_SKIP() << "needs a build with graphics";
    const std::vector<std::string> commands = commands_in(GetParam());
    EXPECT_GE(commands.size(), 3U);
    for (const std::string& command : commands) {
        const Finished run = shell("export CUDA_HOME=/nowhere\n" + command);
        EXPECT_EQ(run.status, 0) << command << "\n" << run.output;
        EXPECT_THAT(run.output, Not(HasSubstr("warning"))) << command;
        std::smatch written;
        if (std::regex_search(run.output, written, std::regex(R"(wrote (\S+))"))) {
            EXPECT_GT(file_size(scratch / written.str(1)), 100U) << command;
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Pages, Manual, testing::Values("README.md", "docs/lessons.md", "docs/slides.md"),
                         [](const auto& page) { return replace_all(Path(page.param).stem(), ".", "_"); });

TEST(ManualPages, HaveTheSameCommandsInEveryLanguage) {
    const auto bare = [](const std::string& page) {
        std::vector<std::string> commands = commands_in(page);
        for (std::string& command : commands)
            command = std::regex_replace(command, std::regex(" --lang zh-..| +#.*"), "");
        return commands;
    };
    for (const char* tag : {"zh-CN", "zh-TW"}) {
        EXPECT_EQ(bare(fmt::format("docs/lessons.{}.md", tag)), bare("docs/lessons.md"));
        EXPECT_EQ(bare(fmt::format("docs/README.{}.md", tag)), bare("README.md"));
    }
}

TEST(ManualPages, LinkToFilesThatExist) {
    std::vector<Path> pages{in_checkout("README.md")};
    for (const auto& entry : std::filesystem::directory_iterator(in_checkout("docs"))) {
        if (entry.is_regular_file()) pages.push_back(entry.path());
    }
    // A link has words in its brackets and no spaces after them, which tells it from code in an example.
    const std::regex link(R"([^\[]\]\(([^):# ]+)[#)])");
    for (const Path& page : pages) {
        const std::string text = read_file(page);
        for (auto match = std::sregex_iterator(text.begin(), text.end(), link); match != std::sregex_iterator();
             ++match)
            EXPECT_TRUE(exists(page.parent_path() / match->str(1))) << page << ": " << match->str(1);
    }
}

TEST(ManualPages, NameEveryOptionAndKeepTheirImagesSmall) {
    const std::string text = read_file(in_checkout("docs/commands.md"));
    for (const cli::Subcommand& command : cli::kCommands) {
        for (const std::string& option : cli::option_names(command)) {
            const bool is_long_form =
                option == "--output" || option == "--quiet" || option == "--verbose" || option == "-h";
            EXPECT_TRUE(is_long_form || text.find(option) != std::string::npos) << command.name << " " << option;
        }
    }
    uint64_t bytes = 0;
    for (const auto& entry : std::filesystem::directory_iterator(in_checkout("docs/images")))
        bytes += entry.file_size();
    EXPECT_LT(bytes, 6'000'000U);
}

}  // namespace
}  // namespace ww::test
