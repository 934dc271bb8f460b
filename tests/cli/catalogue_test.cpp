// A language must need nothing but its catalogue. These tests make one in which every word is 文, and look for the
// English that gets past it.
#include <fmt/core.h>

#include <cctype>
#include <set>
#include <utility>

#include "analysis/findings/kinds.hpp"
#include "base/catalogue.hpp"
#include "base/locations.hpp"
#include "base/text.hpp"
#include "capture/file.hpp"
#include "cli/display.hpp"
#include "cli/fixture.hpp"

namespace ww::test {
namespace {

std::set<std::string> words_in(std::string_view text) {
    std::set<std::string> words;
    std::string word;
    for (const char letter : std::string(text) + " ") {
        if (std::isalpha(static_cast<unsigned char>(letter)) != 0) {
            word += letter;
        } else if (std::string whole = std::exchange(word, {}); whole.size() > 2) {
            words.insert(std::move(whole));
        }
    }
    return words;
}

class Catalogue : public Cli {
protected:
    void SetUp() override {
        if (!find_program("xgettext")) GTEST_SKIP() << "needs gettext";
        const Finished made = shell("root=" + shell_quoted(in_checkout("").string()) + R"script(
            "$root/scripts/messages" all.pot
            mkdir -p data/locale/zh_CN/LC_MESSAGES
            for folder in kernels captures devices shims; do ln -s "$root/$folder" data; done
            msginit --no-translator --no-wrap --locale=en_US.UTF-8 --input=all.pot --output=- 2>/dev/null |
                perl -pe '$own = /^msgstr/ || $own && /^"/; $body ||= /^#:/;
                          s/(^msgstr|\\.|\{\w+\})|[A-Za-z]+/$1 \/\/ "文"/ge if $own && $body' |
                msgfmt --check-format --output-file=data/locale/zh_CN/LC_MESSAGES/warpwatch.mo -)script");
        ASSERT_EQ(made.status, 0) << made.output;
    }

    /// What Bash commands print in that language.
    std::string translated(const std::string& script) const {
        const Finished run = shell(
            "warpwatch() { env WARPWATCH_DATA=data LC_ALL=zh_CN.utf8 LANGUAGE= warpwatch "
            "\"$@\"; }\n" +
            script);
        EXPECT_EQ(run.status, 0) << run.output;
        EXPECT_THAT(run.output, HasSubstr("文"));
        return run.output;
    }

    /// The words of `text` that are not in formulas, a name on our command line, or in `own`.
    static std::set<std::string> english_in(std::string_view text, std::string own) {
        own +=
            " blockIdx threadIdx blockDim gridDim linear dim KiB MiB GiB warpwatch wwcap view schedule barriers "
            "branches memory";
        for (const FindingKind& kind : kFindingKinds) own += fmt::format(" {}", kind.name);
        for (const std::string& view : cli::view_names()) own += " " + view;
        std::set<std::string> words = words_in(text);
        for (const std::string& word : words_in(own)) words.erase(word);
        return words;
    }

    /// A capture's names and code. Its comments are left out, lest they excuse ordinary words.
    static std::string own_words(const std::string& name) {
        const Capture capture = committed(name);
        std::string own = "__syncthreads " + capture.device.name + " " + capture.sources[0].name + " " +
                          capture.launches[0].lesson;
        for (const std::string_view line : split(capture.sources[0].text, '\n'))
            own += fmt::format(" {}", line.substr(0, line.find("//")));
        return own;
    }
};

TEST_F(Catalogue, AnIdHasOneEnglish) {
    EXPECT_EQ(shell("grep ^msgctxt all.pot | grep -v outside | sort | uniq --repeated").output, "");
}

TEST_F(Catalogue, EachLanguageHasEveryMessageWithItsArguments) {
    for (const Language& language : std::span(kLanguages).subspan(1)) {
        const Finished run =
            shell(fmt::format("msgcmp {0} all.pot; msgmerge --quiet {0} all.pot | tee merged.po | msgfmt "
                              "--check-format --output-file=merged.mo -; ! grep '^#~' merged.po",
                              shell_quoted(in_checkout(fmt::format("po/{}.po", language.locale)).string())));
        EXPECT_EQ(run.status, 0) << "run scripts/messages, and translate what is new\n" << run.output;
    }
}

TEST_F(Catalogue, WordsReportsAndLeavesJsonsKeysAlone) {
    for (const char* name : {"missing_barrier", "image_columns", "straggler", "tail_wave"}) {
        const std::string report =
            translated(fmt::format("warpwatch report data/captures/{}.wwcap | sed 's|//.*||'", name));
        EXPECT_THAT(english_in(report, own_words(name)), testing::IsEmpty()) << report;
    }
    EXPECT_THAT(translated("warpwatch report missing_barrier --json"),
                AllOf(HasSubstr(R"("kind": "shared-race")"), HasSubstr(R"("severity": "wrong")"),
                      HasSubstr(R"("origin": "measured")")));
}

TEST_F(Catalogue, WordsWhatACaptureStoredInAnotherLanguage) {
    Capture capture = simulated({.target = "missing_guard", .probes = {ProbeLevel::schedule}});
    capture.sources[0].text.clear();
    save_capture(capture, scratch / "stray.wwcap");
    const std::string report = translated("warpwatch report stray.wwcap");
    EXPECT_THAT(report, HasSubstr("out-of-bounds"));
    EXPECT_THAT(english_in(report, capture.device.name + " missing_guard " + capture.launches[0].lesson),
                testing::IsEmpty())
        << report;
}

TEST_F(Catalogue, WordsErrorsAndHelp) {
    const std::string errors = translated(R"(! warpwatch run copy --block 33x33; ! warpwatch report none.wwcap
        ! warpwatch run copy --n 1+; ! warpwatch run copy --device none)");
    EXPECT_THAT(english_in(errors, "block none wwcap device rtx toy such file directory"), testing::IsEmpty())
        << errors;
    EXPECT_THAT(translated("warpwatch run --help"), Not(HasSubstr(" the ")));
}

#if WARPWATCH_VIZ
TEST_F(Catalogue, WordsEveryFigure) {
    // An SVG holds its words as invisible text. One that was cut short is passed over.
    const std::string words =
        " -o out.svg --view all >/dev/null 2>&1; cat out*.svg | grep -o '>[^<]*</text>' | sed 's|</text>||; "
        "s|&[a-z]*;| |g; s|[A-Za-z]*…||'; rm out*.svg";
    for (const char* name : {"add_3x4", "even_odd", "missing_barrier", "transpose_tiled", "tail_wave", "shape_3d"})
        EXPECT_THAT(english_in(translated("warpwatch render " + (name + words)), own_words(name)),
                    testing::IsEmpty())
            << name;
    EXPECT_THAT(
        english_in(translated("warpwatch compare data/captures/reduce_{interleaved,sequential}.wwcap" + words),
                   own_words("reduce_interleaved") + own_words("reduce_sequential")),
        testing::IsEmpty());
}
#endif

}  // namespace
}  // namespace ww::test
