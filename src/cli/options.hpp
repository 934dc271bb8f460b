#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "request/request.hpp"

// The command line as typed. A new field needs a row in grammar/option_table.cpp.
namespace ww::cli {

struct FigureOptions {
    std::string view = "overview";
    std::string color = "auto";
    std::string theme = "light";
    std::string size = "1920x1080";
    std::string title;
    std::string block;
    std::string warp;
    std::string thread;
    std::string line;
    std::string buffer;
    std::vector<std::string> shapes;
    std::string step;
    std::string phase;
    std::string cell;
    std::string sm;
    std::string at;
    std::string rows;
    std::string time;
    std::string sms;
    std::string period;
    std::string scale = "1";
    std::string frames;
    std::string seconds = "6";
    bool transparent = false;
    std::string style = "full";
    bool code = false;
};

struct Options {
    std::string command;
    std::vector<std::string> targets;
    /// Each option that may differ from run to run, such as "--block", with its values.
    std::map<std::string, std::vector<std::string>> recording;
    Request common;  ///< what every run shares
    FigureOptions figure;
    std::vector<std::string> launches;  ///< which of a capture's launches: one, or for `compare` one a run
    std::vector<std::string> fail_on;
    std::vector<std::string> outputs;
    std::string png;
    bool no_window = false;
    bool no_summary = false;
    bool json = false;
    bool verbose = false;
    bool quiet = false;
    bool captures = false;  ///< for `list`
    std::string format;     ///< for `export`
    std::string table;
    std::string language;  ///< which use_readers_language() has seen to

    bool compares() const { return command == "compare"; }
    /// The launch chosen for that run; empty if none was.
    std::string launch_for(size_t run) const;
};

/// What was given once holds for every run.
template <class T>
const T& for_run(const std::vector<T>& given, size_t run) {
    return given[std::min(run, given.size() - 1)];
}

/// Whether it ends as one of the formats that figures come in.
bool is_figure_name(const std::string& file);

inline constexpr size_t kMostCompared = 4;

/// Throws InputError, saying what `compare` takes.
[[noreturn]] void refuse_comparison();

/// One request, or for `compare` one for each value of whatever was given more than once. It is one there too if
/// only the launches differ.
std::vector<Request> requests_from(const Options& options);

}  // namespace ww::cli
