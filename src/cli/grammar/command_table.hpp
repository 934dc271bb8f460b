#pragma once

#include <array>
#include <string_view>

#include "base/phrase.hpp"
#include "cli/commands/commands.hpp"

namespace ww::cli {

/// What follows a command's name.
struct Operand {
    enum class Kind : uint8_t { none, target, capture };

    Kind kind = Kind::none;
    Phrase help;
    bool takes_several = false;

    const char* name() const { return kind == Kind::capture ? "CAPTURE" : "TARGET"; }
};

struct Subcommand {
    std::string_view name;
    int (*execute)(const Options&) = nullptr;
    Phrase help;
    Operand operand;
    std::string_view examples;  ///< a line each, of what follows "warpwatch "
    Phrase remark;              ///< for the end of its help
    bool is_listed = true;
};

inline constexpr Operand kCaptureOperand{Operand::Kind::capture, phrase("A .wwcap file")};

/// Parsing, help and completion all go by this. The first is warpwatch with no command.
inline constexpr auto kCommands = std::to_array<Subcommand>({
    {.execute = execute_window,
     .help = phrase("warpwatch shows how the threads of a CUDA launch really ran."),
     .examples = "compare fma --block 32 --block 33\n"
                 "run vector_add --launch '<<<3, 4>>>' --n 10 --view grid -o grid.svg\n"
                 "run my_program.cu -- its arguments\n"
                 "render captures/straggler.wwcap --view all -o slides.pdf",
     .remark = phrase("With no command, it opens a window to play in. “warpwatch COMMAND --help” has a command's "
                      "options."),
     .is_listed = false},
    {.name = "run",
     .execute = execute_run,
     .help = phrase("Record a launch and show it"),
     .operand = {Operand::Kind::target,
                 phrase("A gallery name, a .ptx or .py file, an executable, or a .cu file and the program's other "
                        "sources. Its "
                        "arguments go after --. With no TARGET, what follows -- is a command to run on a GPU"),
                 true},
     .examples = "run vector_add --launch '<<<3, 4>>>' --n 10 --view grid --png grid.png\n"
                 "run --overlap --view program -o streams.png -- python3 train.py"},
    {.name = "compare",
     .execute = execute_compare,
     .help = phrase("Put two to four runs side by side"),
     .operand = {Operand::Kind::target, phrase("Targets or captures; or one target, and an option given twice"),
                 true},
     .examples = "compare fma --block 32 --block 33 --png compare.png"},
    {.name = "sweep",
     .execute = execute_sweep,
     .help = phrase("Chart a launch against its block size, grid size, n or shared memory"),
     .operand = {Operand::Kind::target, phrase("A gallery name, a .cu or .ptx file of kernels, or a saved sweep")},
     .examples = "sweep fma --block 1..256 -o sawtooth.png -o sawtooth.csv\n"
                 "sweep fma --block 1024 --grid 1..800\n"
                 "sweep image_rows --block 8x8,16x16,32x8",
     .remark = phrase("A range may have a step, as 32..1024:32, or a factor, as 1..1M:x2.")},
    {.name = "view",
     .execute = execute_view,
     .help = phrase("Open a capture in the window"),
     .operand = kCaptureOperand,
     .examples = "view captures/fma_33.wwcap"},
    {.name = "render",
     .execute = execute_render,
     .help = phrase("Draw a capture into a file"),
     .operand = kCaptureOperand,
     .examples = "render captures/straggler.wwcap --view barriers -o slide.png"},
    {.name = "report",
     .execute = execute_report,
     .help = phrase("Print a capture's numbers and findings, or one thread's history"),
     .operand = kCaptureOperand,
     .examples = "report captures/fma_33.wwcap --json",
     .remark = phrase("With --show-thread, it prints the lines that one thread ran, and their values.")},
    {.name = "export",
     .execute = execute_export,
     .help = phrase("Write a capture as a Perfetto trace or as CSV"),
     .operand = kCaptureOperand,
     .examples = "export captures/straggler.wwcap --format csv --table barriers -o waits.csv"},
    {.name = "lessons",
     .execute = execute_lessons,
     .help = phrase("Write the lessons as slides or as a notebook"),
     .examples = "lessons --lang zh-CN -o course.pdf\n"
                 "lessons -o lessons.ipynb"},
    {.name = "list", .execute = execute_list, .help = phrase("List the gallery"), .examples = "list --captures"},
    {.name = "complete",
     .execute = execute_complete,
     .help = phrase("For shells: what the last word after -- may become"),
     .examples = "complete -- run vec",
     .is_listed = false},
    {.name = "locate",
     .execute = execute_locate,
     .help = phrase("For the Python library: check a capture, and print where it is"),
     .operand = kCaptureOperand,
     .examples = "locate fma_33",
     .is_listed = false},
    {.name = "word",
     .execute = execute_word,
     .help = phrase("For the Python library: its own words after --, in the reader's language"),
     .examples = "word -- thread",
     .is_listed = false},
    {.name = "open-spool",
     .execute = execute_open_spool,
     .help = phrase("For the Python library: get a folder ready to be recorded into"),
     .operand = {Operand::Kind::target, phrase("The folder")},
     .examples = "open-spool folder --device toy",
     .is_listed = false},
    {.name = "close-spool",
     .execute = execute_close_spool,
     .help = phrase("For the Python library: leave a capture of it in that folder"),
     .operand = {Operand::Kind::target, phrase("The folder")},
     .examples = "close-spool folder",
     .is_listed = false},
    {.name = "doctor",
     .execute = execute_doctor,
     .help = phrase("Say what is present and what to install"),
     .examples = "doctor"},
});

/// Null if there is none.
constexpr const Subcommand* find_command(std::string_view name) {
    for (const Subcommand& command : kCommands) {
        if (command.name == name) return &command;
    }
    return nullptr;
}

/// Some of the commands. It does not compile if a name is wrong.
class CommandSet {
public:
    template <class... Names>
    consteval CommandSet(const Names&... names) : bits_((bit_of(*find_command(names)) | ...)) {}

    bool contains(const Subcommand& command) const { return (bits_ & bit_of(command)) != 0; }

private:
    static constexpr uint32_t bit_of(const Subcommand& command) { return 1U << (&command - kCommands.data()); }

    uint32_t bits_;
};

}  // namespace ww::cli
