#include "request/option_table.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "base/error.hpp"
#include "base/locations.hpp"
#include "notation/notation.hpp"
#include "request/tolerance.hpp"

namespace ww {
namespace {

template <uint64_t Most>
std::string count_to(const std::string& typed) {
    return std::to_string(parse_count(typed, Most));
}

template <uint64_t Most>
std::string positive_to(const std::string& typed) {
    std::string count = count_to<Most>(typed);
    if (count == "0") reject(say("option.zero", "it must be at least 1"));
    return count;
}

std::string positive_seconds(const std::string& typed) {
    constexpr double kLongest = 1e9;  // still a number of nanoseconds that 64 bits hold
    double seconds = 0;
    const auto [end, error] = std::from_chars(typed.data(), typed.data() + typed.size(), seconds);
    const std::string_view unit = end;
    if (error != std::errc() || !(unit.empty() || unit == "s") || !(seconds > 0 && seconds < kLongest))
        reject(say("option.not-seconds", "'{word}' is not a positive number of seconds", typed));
    return {typed.data(), end};
}

std::string blocks_with_values(const std::string& typed) {
    value_choice(typed);
    return typed;
}

std::string checked_tolerance(const std::string& typed) {
    parse_tolerance(typed);
    return typed;
}

std::string library_flag(const std::string& typed) { return "-l" + typed; }

Words device_names() { return shipped_names("devices", ".json"); }

namespace rows {

using compile::UserFlags;
using enum RequestOption::Topic;
using enum RequestOption::Repeats;
using enum RequestOption::Spelling;

// clang-format off
/// In the order of the command that repeats a request.
constexpr auto kAll = std::to_array<RequestOption>({
    {{"--source", "FILE", phrase("Another source file of the program")},
     field<&Request::sources>, building, nullptr, adds_up, bare},
    {{"-I", "DIR", phrase("Look for headers there")},
     field<&Request::flags, &UserFlags::include_directories>, building, nullptr, adds_up},
    {{"-L", "DIR", phrase("Look for libraries there")},
     field<&Request::flags, &UserFlags::library_directories>, building, nullptr, adds_up},
    {{"-D", "NAME[=VALUE]", phrase("Define a macro")},
     field<&Request::flags, &UserFlags::defines>, building, nullptr, each_name},
    {{"-l", "NAME", phrase("Link a library")},
     field<&Request::flags, &UserFlags::others>, building, library_flag, adds_up, shorthand},
    {{"--nvcc", "FLAGS", phrase("Other compiler flags, as in --nvcc=-std=c++20")},
     field<&Request::flags, &UserFlags::others>, building, nullptr, adds_up, joined},
    {{"--encoding", "NAME", phrase("Of sources that are not Unicode: GB18030, BIG5, WINDOWS-1252 or another")},
     field<&Request::flags, &UserFlags::encoding>, building},

    {{"--kernel", "NAME", phrase("Which of the file's kernels to run, or of a program's to record")},
     field<&Request::launch, &LaunchOptions::kernel>, launch},
    {{"--alone", "", phrase("Launch that kernel by itself, without the file's main() or its PyTorch bindings")},
     field<&Request::alone>, building},
    {{"--grid", "SHAPE", phrase("Blocks in the grid: 4, 4x2 or dim3(4, 2, 2)")},
     field<&Request::launch, &LaunchOptions::grid>, launch},
    {{"--block", "SHAPE", phrase("Threads in a block")},
     field<&Request::launch, &LaunchOptions::block>, launch},
    {{"--cluster", "SHAPE", phrase("Blocks in a cluster")},
     field<&Request::launch, &LaunchOptions::cluster>, launch},
    {{"--launch", "'<<<G, B>>>'", phrase("Grid, block and shared bytes as CUDA writes them")},
     field<&Request::launch>, launch, nullptr, each_run, shorthand},
    {{"--n", "COUNT", phrase("Problem size: 1000, 1e6, 1M or 1<<20. Without --grid, the grid covers it")},
     field<&Request::launch, &LaunchOptions::n>, launch},
    {{"--shared", "BYTES", phrase("Dynamic shared memory")},
     field<&Request::launch, &LaunchOptions::shared>, launch},
    {{"--cover", "X,Y,Z", phrase("The extent that the grid must cover, if it is not n")},
     field<&Request::launch, &LaunchOptions::cover>, launch},
    {{"--arg", "NAME=SPEC", phrase("A scalar (alpha=2) or a buffer (a=f32[n]:random)")},
     field<&Request::launch, &LaunchOptions::arguments>, launch, nullptr, each_name},

    {{"--as-written", "", phrase("Compile without optimizing, so that every branch of the source stays")},
     field<&Request::as_written>},
    {{"--backend", "auto|gpu|sim", phrase("Where to run; auto takes the GPU if there is one")},
     field<&Request::backend>},
    {{"--gpu", "NUMBER", phrase("Which GPU (0)")},
     field<&Request::gpu>, recording, count_to<1023>},
    {{"--device", "PROFILE", phrase("Simulate h100, h200, a100, rtx4090, t4, toy or a .json file"), device_names},
     field<&Request::device>},
    {{"--sms", "COUNT", phrase("Give the simulated GPU (by default the toy) this many SMs")},
     field<&Request::sms>, recording, positive_to<1024>},
    {{"--blocks-per-sm", "COUNT", phrase("And room for this many blocks on each")},
     field<&Request::blocks_per_sm>, recording, positive_to<64>},
    {{"--whole", "", phrase("Simulate every block of a large launch")},
     field<&Request::whole>},
    {{"--seed", "NUMBER", phrase("Chooses where and in which order simulated blocks run ({usual})")},
     field<&Request::seed>, recording, count_to<INT64_MAX>},
    {{"--probes", "LEVEL", phrase("{choices}"), probe_choice_names},
     field<&Request::probes, &ProbeChoice::level>},
    {{"--values", "auto|off|BLOCKS", phrase("The blocks whose variables and data are recorded: 0,7 or 0..3")},
     field<&Request::values>, recording, blocks_with_values},
    {{"--buffer", "BYTES", phrase("Room for events (1G)")},
     field<&Request::probes, &ProbeChoice::buffer_bytes>, recording, count_to<INT64_MAX>},
    {{"--repeats", "COUNT", phrase("Timed runs on a GPU ({usual})")},
     field<&Request::repeats>, recording, positive_to<10'000>},
    {{"--timeout", "SECONDS", phrase("Stop a kernel that runs longer ({usual})")},
     field<&Request::timeout_seconds>, recording, positive_seconds},
    {{"--keep", "COUNT", phrase("A program's launches to record of each kernel and shape ({usual})")},
     field<&Request::keep>, recording, positive_to<256>},

    {{"--skip", "COUNT", phrase("Pass over this many of a program's launches first; with --kernel, of that kernel's")},
     field<&Request::skip>, recording, count_to<INT64_MAX>},
    {{"--overlap", "", phrase("Record a program's launches without waiting or repeating, so that its streams still overlap")},
     field<&Request::overlap>},
    {{"--python", "PATH", phrase("The interpreter for a Python script (python3)")}, field<&Request::python>},
    {{"--stop-after", "COUNT", phrase("End a program once this many launches are recorded")},
     field<&Request::stop_after>, recording, positive_to<256>},
    {{"--save", "NAME=FILE.npy", phrase("Save a buffer after the launch")},
     field<&Request::saves>, results, nullptr, adds_up},
    {{"--expect", "NAME=FILE.npy", phrase("Compare a buffer with this reference, and exit with status 3 if it differs")},
     field<&Request::expectations>, results, nullptr, adds_up},
    {{"--tolerance", "NUMBER", phrase("For --expect: 1e-3, or rel=1e-3,abs=0. Without it, floats may differ by rounding")},
     field<&Request::tolerance>, results, checked_tolerance},
});
// clang-format on

}  // namespace rows
}  // namespace

void RequestOption::apply(const std::string& typed, Request& request) const {
    assign(field(request), read != nullptr ? read(typed) : typed);
}

std::span<const RequestOption> request_options() { return rows::kAll; }

const RequestOption* find_request_option(std::string_view name) {
    const auto* found = std::ranges::find(rows::kAll, name, &RequestOption::name);
    return found == rows::kAll.end() ? nullptr : found;
}

}  // namespace ww
