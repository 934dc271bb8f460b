#include "analysis/limits.hpp"
#include "base/catalogue.hpp"
#include "base/locations.hpp"
#include "cli/fixture.hpp"
#include "support/languages.hpp"

namespace ww::test {
namespace {

TEST(Languages, AreFoundFromTagsAndLocales) {
    for (const auto& [name, tag] : std::map<std::string, std::string>{{"zh-CN", "zh-CN"},
                                                                      {"zh", "zh-CN"},
                                                                      {"zh_SG.GBK", "zh-CN"},
                                                                      {"zh-Hans-HK", "zh-CN"},
                                                                      {"ZH-tw", "zh-TW"},
                                                                      {"zh_HK.UTF-8", "zh-TW"},
                                                                      {"zh-Hant", "zh-TW"},
                                                                      {"en_GB.UTF-8", "en"}}) {
        ASSERT_NE(find_language(name), nullptr) << name;
        EXPECT_EQ(find_language(name)->tag, tag) << name;
    }
    for (const char* name : {"", "de_DE", "zhx", "C.UTF-8"}) EXPECT_EQ(find_language(name), nullptr) << name;
}

TEST(Languages, ChineseHasSpacesOnlyBesideLatinLettersAndCountsInMyriads) {
    const Speaking chinese(kLanguages[1]);
    EXPECT_EQ(say("origin.measured-on", "Measured on {device}", "H100").text(), "在 H100 上实测");
    EXPECT_EQ(say("origin.measured-on", "Measured on {device}", "我的显卡").text(), "在我的显卡上实测");
    EXPECT_EQ(magnitude(8'390'000).text(), "839 万");
    EXPECT_EQ(magnitude(4.19e9).text(), "41.9 亿");
}

TEST_F(Cli, TheLocaleChoosesTheLanguageUnlessLangDoes) {
    const auto help = [&](std::vector<std::string> words, const std::vector<std::string>& locale) {
        std::vector<std::string> variables{"LANGUAGE=", "LC_ALL=", "LC_MESSAGES=", "LANG="};
        for (const std::string& set : locale) *std::ranges::find(variables, set.substr(0, set.find('=') + 1)) = set;
        words.insert(words.end(), {"run", "--help"});
        return warpwatch(words, variables).output;
    };
    EXPECT_THAT(help({}, {"LANG=zh_CN.UTF-8"}), HasSubstr("线程块"));
    EXPECT_THAT(help({}, {"LANG=en_US.UTF-8", "LANGUAGE=fr:zh_TW:en"}), HasSubstr("執行緒"));
    EXPECT_THAT(help({}, {"LANG=zh_CN.UTF-8", "LC_ALL=C"}), HasSubstr("Threads in a block"));
    EXPECT_THAT(help({"--lang", "en"}, {"LANG=zh_CN.UTF-8"}), HasSubstr("Threads in a block"));
    EXPECT_THAT(help({"--lang=zh-TW"}, {"LC_ALL=C"}), HasSubstr("執行緒"));
    expect_refusal({"list", "--lang", "klingon"}, 2, "zh-CN");
}

TEST_F(Cli, ALanguageChangesReportsButNotWhatProgramsRead) {
    // Each of the two characters fills two of the column's ten cells.
    EXPECT_THAT(output_of({"report", "straggler", "--lang", "zh-CN"}),
                AllOf(HasSubstr("上实测"), HasSubstr("\n  线程       1,024")));
    EXPECT_THAT(output_of({"compare", "image_rows", "image_columns", "--n", "64", "--json", "--lang", "zh-TW"}),
                HasSubstr(R"("name": "sectors a request")"));
    for (const char* format : {"perfetto", "csv"}) {
        EXPECT_TRUE(output_of({"export", "straggler", "--format", format, "-o", "-", "--lang", "zh-CN"}) ==
                    output_of({"export", "straggler", "--format", format, "-o", "-"}))
            << format;
    }
}

TEST_F(Cli, ARunningProgramSpeaksTheSameLanguage) {
    NEEDS_TOOLKIT();
    write_file(
        scratch / "p.cu",
        "__global__ void k(int* p) { *p = 1; }\nint main() { k<<<1, 1>>>(nullptr); cudaDeviceSynchronize(); }\n");
    EXPECT_THAT(warpwatch({"run", "p.cu", "--no-summary", "--lang", "zh-TW"}).output, HasSubstr("執行緒 0"));
}

}  // namespace
}  // namespace ww::test
