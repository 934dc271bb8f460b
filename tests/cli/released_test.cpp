// What releases have promised to scripts. tests/data/released/record takes the data from a release's program.
#include <nlohmann/json.hpp>
#include <set>

#include "base/text.hpp"
#include "cli/display.hpp"
#include "cli/fixture.hpp"

namespace ww::test {
namespace {

/// A line's first word, and the rest.
using Entry = std::pair<std::string, std::string>;

Path released(const std::string& name) { return in_checkout("tests/data/released") / name; }

std::vector<Entry> entries_of(const std::string& name) {
    const std::string text = read_file(released(name));
    std::vector<Entry> entries;
    for (const std::string_view line : split(text, '\n')) {
        const size_t space = std::min(line.find(' '), line.size());
        if (!line.empty() && line[0] != '#') entries.emplace_back(line.substr(0, space), trim(line.substr(space)));
    }
    return entries;
}

std::string type_of(const nlohmann::json& value) {
    if (!value.is_number()) return value.type_name();
    return value.is_number_float() ? "real" : "integer";
}

void add_keys(const nlohmann::json& value, const std::string& path, std::set<Entry>& facts) {
    facts.emplace(path, type_of(value));
    if (!value.is_structured()) return;
    for (const auto& member : value.items())
        add_keys(member.value(), path + "/" + (value.is_object() ? member.key() : "*"), facts);
}

/// Each JSON key with its type, each CSV column with its place, and the name of any other file.
std::set<Entry> surface_of(const Path& folder) {
    std::set<Entry> facts;
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
        const Path& file = entry.path();
        if (entry.is_directory()) continue;
        const std::string name = file.filename();
        const std::string text = read_file(file);
        if (file.extension() == ".json") {
            add_keys(nlohmann::json::parse(text), name, facts);
        } else if (file.extension() == ".csv") {
            size_t place = 0;
            for (const std::string_view column : split(std::string_view(text).substr(0, text.find('\n')), ','))
                facts.emplace(name + "/" + std::to_string(place++), column);
        } else if (!text.empty()) {
            facts.emplace(name, "file");
        }
    }
    return facts;
}

TEST(ReleasedOptions, AreEachUsedWithEachCommandThatTakesThem) {
    const std::vector<Entry> options = entries_of("options.txt");
    std::set<Entry> used;
    for (const auto& [status, line] : entries_of("commands.txt")) {
        std::string command = "warpwatch";
        for (const std::string_view word : split(line, ' ')) {
            if (word == "--") break;
            if (command == "warpwatch" && std::ranges::count(options, word, &Entry::first) > 0) command = word;
            used.emplace(command, word.substr(0, word.find('=')));
        }
    }
    EXPECT_GT(options.size(), 200U);
    for (const Entry& option : options) EXPECT_TRUE(used.contains(option)) << option.first << " " << option.second;
}

TEST_F(Cli, ReleasedOptionsAreStillOffered) {
    std::map<std::string, std::string> offered;
    for (const auto& [command, option] : entries_of("options.txt")) {
        const auto [entry, is_new] = offered.try_emplace(command);
        if (is_new)
            entry->second = shell("warpwatch complete -- " + (command == "warpwatch" ? "" : command) + " -").output;
        EXPECT_THAT(split(entry->second, '\n'), testing::Contains(option)) << command;
    }
}

TEST_F(Cli, ReleasedCommandsKeepTheirStatusFilesKeysAndColumns) {
    if (!cli::can_draw()) GTEST_SKIP() << "needs a build with graphics";
    copy_file(in_checkout("kernels/ptx/copy.ptx"), scratch / "copy.ptx");
    copy_file(in_checkout("tests/data/captures/v1_program.wwcap"), scratch / "program.wwcap");
    create_directory(scratch / "captures");
    copy_file(in_checkout("tests/data/captures/v1_sampled.wwcap"), scratch / "captures/fma_32.wwcap");
    for (const char* source : {"main.cu", "extra.cu", "idle.py"}) copy_file(released(source), scratch / source);
    for (const auto& [status, line] : entries_of("commands.txt")) {
        if (line.starts_with("run main.cu") && !compile::toolkit_root()) continue;
        const Finished run = shell("warpwatch " + line);
        EXPECT_EQ(run.status, std::stoi(status)) << line << "\n" << run.output;
    }
    const std::set<Entry> facts = surface_of(scratch.path());
    for (const Entry& fact : entries_of("outputs.txt")) {
        // What was not known may be now.
        const bool is_known_now = fact.second == "null" && std::ranges::count(facts, fact.first, &Entry::first) > 0;
        EXPECT_TRUE(facts.contains(fact) || is_known_now) << fact.first << " " << fact.second;
    }
}

}  // namespace
}  // namespace ww::test
