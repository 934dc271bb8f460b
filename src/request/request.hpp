#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compile/options.hpp"
#include "kernel/job.hpp"

namespace ww {

/// The options that a file's header comment can set too. Sizes stay as typed, since they may refer to each other.
struct LaunchOptions {
    std::string grid;
    std::string block;
    std::string n;
    std::string shared;
    std::string cluster;
    std::string cover;  ///< the extent, in threads, that the grid must cover; "n" by default
    std::string kernel;
    std::vector<std::string> arguments;  ///< NAME=SPEC

    void set_shape(const LaunchShape& shape);
};

enum class Backend : uint8_t { automatic, gpu, sim };

/// What the user asked to have recorded. A new field needs a row in option_table.cpp.
struct Request {
    std::string target;
    LaunchOptions launch;
    std::vector<std::string> sources;  ///< a program's other files
    compile::UserFlags flags;
    std::vector<std::string> program_arguments;
    std::vector<std::string> saves;         ///< NAME=FILE.npy
    std::vector<std::string> expectations;  ///< likewise
    std::string tolerance;                  ///< as parse_tolerance() reads it, if it was given
    uint32_t keep = 3;                      ///< a program's launches of each kernel and shape
    bool stdout_is_taken = false;           ///< so a program prints to stderr
    bool as_written = false;
    bool alone = false;                  ///< launch one kernel, whatever else the file holds
    std::optional<uint32_t> stop_after;  ///< recorded launches, at which a program is ended
    uint64_t skip = 0;                   ///< a program's first launches, which are not recorded
    bool overlap = false;                ///< record without waiting or repeating
    std::string python;                  ///< that runs a script; empty for python3
    Backend backend = Backend::automatic;
    std::optional<uint32_t> gpu;
    std::string device;  ///< a profile for the simulator, which these two alter:
    std::optional<uint32_t> sms;
    std::optional<uint32_t> blocks_per_sm;
    bool whole = false;  ///< simulate every block, however long it takes
    uint64_t seed = 0;   ///< for where and in which order simulated blocks run
    ProbeChoice probes;
    std::string values = "auto";  ///< or "off", or blocks, as value_choice() reads them
    uint32_t repeats = 15;
    double timeout_seconds = 30;
};

/// "auto", "off", or blocks by their linear indices: "0,7" or "0..3,100". Throws InputError.
ValueChoice value_choice(const std::string& typed);

/// A job with the request's settings, and as yet no shape or arguments.
Job job_for(const Request& request, const ptx::Module& module, const ptx::Function& kernel, const FileMap& files);

/// What follows TARGET in the command that makes this request, with defaults left out.
std::vector<std::string> options_for(const Request& request);

/// The command line that makes this request.
std::string command_for(const Request& request);

}  // namespace ww
