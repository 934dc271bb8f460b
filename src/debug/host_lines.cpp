#include "debug/host_lines.hpp"

#include <elfutils/libdwfl.h>
#include <execinfo.h>
#include <unistd.h>

#include <array>
#include <span>

#include "debug/die.hpp"

namespace ww::debug {
namespace {

/// A library's separate debug file would be looked for on the network, and is never the user's code.
int find_no_debug_file(Dwfl_Module* /*module*/, void** /*data*/, const char* /*name*/, Dwarf_Addr /*base*/,
                       const char* /*file*/, const char* /*link*/, GElf_Word /*checksum*/, char** /*found*/) {
    return -1;
}

constexpr Dwfl_Callbacks kOwnProcess{.find_elf = dwfl_linux_proc_find_elf, .find_debuginfo = find_no_debug_file};

/// Adds the calls that were inlined around `address`, innermost first.
void add_inlined_calls(const Die& scope, Dwarf_Addr address, Dwarf_Files* files,
                       std::vector<HostLines::Line>& lines) {
    for (const Die& child : scope.children()) {
        if (child.tag() != DW_TAG_namespace && dwarf_haspc(child.raw(), address) != 1) continue;
        add_inlined_calls(child, address, files, lines);
        const auto file = child.number(DW_AT_call_file);
        const char* name = child.tag() == DW_TAG_inlined_subroutine && file
                               ? dwarf_filesrc(files, *file, nullptr, nullptr)
                               : nullptr;
        if (name != nullptr)
            lines.push_back({name, static_cast<uint32_t>(child.number(DW_AT_call_line).value_or(0))});
    }
}

}  // namespace

std::vector<HostLines::Line> HostLines::lines_at(uintptr_t address) {
    if (!program_) {
        program_.reset(dwfl_begin(&kOwnProcess), dwfl_end);
        dwfl_linux_proc_report(program_.get(), getpid());
        dwfl_report_end(program_.get(), nullptr, nullptr);
    }
    Dwarf_Addr bias = 0;
    Dwarf_Die* const unit = dwfl_addrdie(program_.get(), address, &bias);
    Dwarf_Line* const line = unit != nullptr ? dwarf_getsrc_die(unit, address - bias) : nullptr;
    const char* const file = line != nullptr ? dwarf_linesrc(line, nullptr, nullptr) : nullptr;
    int number = 0;
    Dwarf_Files* files = nullptr;
    if (file == nullptr || dwarf_lineno(line, &number) != 0 || dwarf_getsrcfiles(unit, &files, nullptr) != 0)
        return {};
    std::vector<Line> lines{{file, static_cast<uint32_t>(number)}};
    add_inlined_calls(Die(*unit), address - bias, files, lines);
    return lines;
}

std::vector<HostLines::Line> HostLines::call_stack() {
    std::array<void*, 48> frames{};
    std::vector<Line> stack;
    for (const void* frame : std::span(frames).first(backtrace(frames.data(), frames.size()))) {
        // A frame has the address to return to, which may be on the next line already.
        const uintptr_t call = reinterpret_cast<uintptr_t>(frame) - 1;
        if (!known_.contains(call)) known_[call] = lines_at(call);
        stack.insert(stack.end(), known_[call].begin(), known_[call].end());
    }
    return stack;
}

}  // namespace ww::debug
