#include "compile/nvcc_command.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "compile/toolkit.hpp"

namespace ww::compile {
namespace {

bool asks_for_device_linking(const std::string& flag) {
    return flag == "-rdc=true" || flag == "--relocatable-device-code=true" || flag == "-dc";
}

}  // namespace

void append(Words& words, const Words& more) { words.insert(words.end(), more.begin(), more.end()); }

Finished run_nvcc(const ScratchDirectory& scratch, Words arguments) {
    arguments.insert(arguments.begin(), toolkit_program("nvcc").value_or("nvcc"));
    log::debug("{}", join(arguments, " "));
    Words variables{"TMPDIR=.", "LC_ALL=C"};
    append(variables, compiler_environment());
    Finished run = run_command({.arguments = arguments, .directory = scratch.path(), .environment = variables});
    if (run.status != 0 && run.output.starts_with("gcc: No such file"))
        fail(say("compile.no-host-compiler",
                 "nvcc needs the system's C++ compiler for this. Install it, as with “sudo apt install g++”."));
    return run;
}

bool links_device_code(const UserFlags& user) {
    return std::ranges::any_of(user.other_words(), asks_for_device_linking);
}

Words user_flags(const Mirror& mirror, const UserFlags& user) {
    const ScratchDirectory& scratch = mirror.scratch();
    Words flags = user.other_words();
    std::erase_if(flags, asks_for_device_linking);
    for (const std::string& folder : mirror.include_folders()) flags.push_back("-I" + folder);
    for (const Path& folder : user.library_folders()) {
        const std::string link = fmt::format("libraries{}", flags.size());
        create_directory_symlink(folder, scratch / link);
        flags.push_back("-L" + link);
    }

    std::string header;
    for (const std::string& define : user.defines) {
        const size_t equals = std::min(define.find('='), define.size());
        if (is_plain_word(define) && define.find(',') == std::string::npos) {
            flags.push_back("-D" + define);
        } else {
            header += fmt::format("#define {} {}\n", define.substr(0, equals),
                                  equals < define.size() ? define.substr(equals + 1) : "1");
        }
    }
    write_file(scratch / "defines.h", header);
    append(flags, {"-include", "defines.h"});
    return flags;
}

}  // namespace ww::compile
