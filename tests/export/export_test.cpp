#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "cli/fixture.hpp"
#include "export/perfetto.hpp"
#include "export/rows.hpp"
#include "export/tables.hpp"

namespace ww::test {
namespace {

nlohmann::json trace_of(const std::vector<const Analysis*>& launches) {
    std::string text;
    write_perfetto(launches.at(0)->capture, launches, [&](std::string_view piece) { text += piece; });
    return nlohmann::json::parse(text).at("traceEvents");
}

TEST(Perfetto, AProgramIsOnOneClock) {
    const Capture capture = committed("streams");
    const Analysis first(capture, 0);
    const Analysis second(capture, 1);
    std::map<std::string, std::vector<double>> starts;
    for (const auto& event : trace_of({&first, &second})) {
        if (event.at("ph") == "X") starts[event.at("cat")].push_back(event.at("ts"));
    }
    EXPECT_EQ(starts["kernel"].size(), 4U);
    EXPECT_EQ(starts["memset"].size(), 2U);
    EXPECT_EQ(starts["copy"].size(), 1U);
    EXPECT_THAT(starts["launch"], ElementsAre(starts["kernel"][0], starts["kernel"][1]));
}

TEST(Perfetto, SlicesOnATrackAreNestedOrDisjointAndNoIdIsZero) {
    for (const Capture& capture :
         {committed("straggler"), committed("collatz"), committed("reduce_interleaved"),
          simulated({.target = "block_sum", .launch = {.block = "33"}, .device = "toy"})}) {
        const Analysis analysis(capture, 0);
        std::map<std::pair<int, int>, std::vector<std::pair<int64_t, int64_t>>> open;
        std::set<std::pair<int, int>> named;
        std::map<std::string, size_t> counts;
        for (const auto& event : trace_of({&analysis, &analysis})) {
            const std::pair<int, int> track{event.at("pid"), event.at("tid")};
            ASSERT_TRUE(track.first != 0 && track.second != 0);
            if (event["name"] == "thread_name") named.insert(track);
            if (event["ph"] != "X") continue;
            ++counts[event["cat"]];
            const int64_t start = std::llround(event["ts"].get<double>() * 1000);
            const int64_t end = start + std::llround(event["dur"].get<double>() * 1000);
            auto& stack = open[track];
            while (!stack.empty() && stack.back().second <= start) stack.pop_back();
            ASSERT_TRUE(stack.empty() || (stack.back().first <= start && end <= stack.back().second)) << event;
            ASSERT_EQ(stack.empty(), event["cat"] != "path" && event["cat"] != "barrier") << event;
            ASSERT_TRUE(named.contains(track));
            stack.emplace_back(start, end);
        }
        EXPECT_EQ(counts["block"], 2 * analysis.launch.blocks.size());
        EXPECT_EQ(counts["warp"], 2 * analysis.launch.warps.size());
        EXPECT_GT(counts["path"] + counts["barrier"], 0U);
    }
}

TEST(Perfetto, TimesAreMicrosecondsAndNamesStayText) {
    Capture capture = committed("straggler");
    capture.launches[0].kernel = "flip<32, \"33\">\\";
    const Analysis analysis(capture, 0);
    const auto events = trace_of({&analysis});
    const auto launch =
        std::ranges::find_if(events, [](const auto& event) { return event.value("cat", "") == "launch"; });
    EXPECT_NEAR(launch->at("dur").get<double>(), analysis.schedule.span.count / 1000, 0.001);
    EXPECT_THAT(launch->at("name").get<std::string>(), testing::StartsWith(capture.launches[0].kernel));
}

TEST(Csv, NoCellCanBecomeAFormula) {
    const std::map<std::string, std::string> cells{{"plain", "plain"},
                                                   {"=1+1", "'=1+1"},
                                                   {"+a", "'+a"},
                                                   {"-a", "'-a"},
                                                   {"@a", "'@a"},
                                                   {"  =a", "'  =a"},
                                                   {"＝a", "'＝a"},
                                                   {"\t=a", "\"'\t'=a\""},
                                                   {"a;=b", "\"a;'=b\""},
                                                   {"a\n@b", "\"a\n'@b\""},
                                                   {"flip<32, 33>", "\"flip<32, 33>\""},
                                                   {"a\"b", R"("a""b")"}};
    for (const auto& [text, cell] : cells) EXPECT_EQ(csv_cell(text), cell);
}

TEST(Csv, TablesAgreeWithTheCapture) {
    Capture capture = committed("straggler");
    capture.launches[0].kernel = "=cmd";
    capture.sources[0].name = "@file.cu";
    const Analysis analysis(capture, 0);
    const auto threads = rows_of(Table::threads, analysis);
    ASSERT_EQ(threads.size(), 1024U);
    EXPECT_THAT(threads[256 + 33], testing::IsSupersetOf(std::map<std::string, std::string>{{"kernel", "'=cmd"},
                                                                                            {"origin", "measured"},
                                                                                            {"block", "1"},
                                                                                            {"thread_x", "33"},
                                                                                            {"warp", "1"},
                                                                                            {"lane", "1"}}));
    EXPECT_EQ(rows_of(Table::warps, analysis).size(), 32U);
    EXPECT_EQ(rows_of(Table::blocks, analysis).at(2).at("sm"), std::to_string(analysis.launch.blocks[2].sm));
    double waited = 0;
    for (const auto& row : rows_of(Table::barriers, analysis)) {
        waited += std::stod(row.at("wait_cycles"));
        EXPECT_EQ(row.at("file"), "'@file.cu");
    }
    EXPECT_EQ(waited, analysis.totals.barrier_wait);
}

TEST(Csv, WhatWasNotRecordedIsEmptyAndNotZero) {
    const Capture capture = simulated({.target = "copy", .probes = {ProbeLevel::schedule}});
    EXPECT_EQ(rows_of(Table::warps, Analysis(capture, 0)).at(0).at("branches"), "");
}

TEST_F(Cli, ExportsByFormatOrByName) {
    output_of({"export", "straggler", "-o", "t.json"});
    EXPECT_TRUE(nlohmann::json::parse(read_file(scratch / "t.json")).contains("traceEvents"));
    output_of({"export", "straggler", "--format", "csv", "--table", "all", "-o", "t.csv"});
    EXPECT_EQ(read_file(scratch / "t-barriers.csv"),
              output_of({"export", "straggler", "--table", "barriers", "-o", "-"}));
    write_file(scratch / "mine.cu", "precious");
    expect_refusal({"export", "straggler", "--format", "csv", "-o", "mine.cu"}, 2, "mine.cu");
    EXPECT_EQ(read_file(scratch / "mine.cu"), "precious");
    expect_refusal({"export", "straggler", "--format", "xml", "-o", "t.xml"}, 2, "perfetto, csv");
    expect_refusal({"export", "straggler", "-o", "t.txt"}, 2, "--format");
}

}  // namespace
}  // namespace ww::test
