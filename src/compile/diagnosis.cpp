#include "compile/diagnosis.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <set>

#include "base/text.hpp"
#include "compile/fragment.hpp"
#include "source/paste.hpp"

namespace ww::compile {
namespace {

constexpr std::string_view kUndefined = "undefined reference to ";

bool mentions(std::string_view output, std::string_view words) {
    return output.find(words) != std::string_view::npos;
}

/// The runtime's and the driver's names are C's, so the linker prints no parameters after them.
bool is_cuda_function(std::string_view name) {
    return ((name.starts_with("cu") &&
             std::ranges::any_of(name, [](char letter) { return letter >= 'A' && letter <= 'Z'; })) ||
            name.starts_with("__cuda") || name.starts_with("nvrtc") || name.starts_with("npp") ||
            name.starts_with("nccl")) &&
           name.find_first_of("(:< ") == std::string_view::npos;
}

Message cause_of(const source::Paste& paste) {
    using enum source::Paste::Kind;
    switch (paste.kind) {
        case smart_quote:
            return say("paste.smart-quote",
                       "{found} is a word processor's quotation mark. Type {meant} in its place.", paste.found,
                       paste.meant);
        case full_width:
            return say("paste.full-width",
                       "{found} is a full-width character, as a Chinese or Japanese input method types. Type "
                       "{meant} in its place.",
                       paste.found, paste.meant);
        case look_alike:
            return say("paste.look-alike",
                       "{found} is a typesetter's sign, as in code copied from a PDF or a slide. Type {meant} in "
                       "its place.",
                       paste.found, paste.meant);
        case html_entity:
            return say("paste.html-entity", "{found} is how a web page writes '{meant}'. Type that in its place.",
                       paste.found, paste.meant);
        case fence:
            return say("paste.fence",
                       "{found} is a Markdown fence, pasted with the code. Delete the lines that start with it.",
                       paste.found);
        case line_number:
            return say(
                "paste.line-number",
                "{found} is a line number, pasted with the code. Delete the number at the start of each line.",
                paste.found);
        case invisible: break;
    }
    return say("paste.invisible",
               "there is an invisible character, {found}, as in code copied from a web page. Delete it, or type "
               "the line again.",
               paste.found);
}

/// Only what the compiler complains of can be the cause.
Message first_paste(const Sources& sources, std::string_view output) {
    for (const Source& file : sources.files) {
        const std::set<uint32_t> blamed = lines_blamed(output, file.name);
        if (blamed.empty()) continue;
        for (const source::Paste& paste : source::find_pastes(source::Index(file.text))) {
            if (blamed.contains(paste.line))
                return say("paste.place", "{file}:{line}:{column}: {cause}", file.name, paste.line, paste.column,
                           cause_of(paste));
        }
    }
    return {};
}

Message way_out(const Sources& sources, std::string_view output) {
    if (Message paste = first_paste(sources, output); !paste.empty()) return paste;
    if (mentions(output, "kernel launch from __device__") || mentions(output, "cudaLaunchDevice") ||
        mentions(output, "cudaGetParameterBuffer"))
        return say("compile.dynamic-parallelism",
                   "A kernel launches another, which is dynamic parallelism. warpwatch cannot record or simulate "
                   "that, with any flag. Launch the inner kernel from the host.");
    if (const std::string header = missing_header_in(output);
        header.starts_with("torch/") || header.starts_with("ATen/"))
        return say("compile.needs-alone", "--alone --kernel NAME launches one of its kernels without PyTorch.");
    if (mentions(output, "Unresolved extern"))
        return say("compile.needs-rdc", "Device code that calls across files needs --nvcc=-rdc=true.");
    if (mentions(output, kUndefined))
        return say("compile.needs-files",
                   "Name the program's other source files after it, and its libraries with -l.");
    return lacks_a_header(output) ? Message() : what_is_missing(sources.files[0], output);
}

}  // namespace

std::vector<std::string> missing_cuda_functions(std::string_view output) {
    std::set<std::string> names;
    for (const std::string_view line : split(output, '\n')) {
        const size_t at = line.find(kUndefined);
        if (at == std::string_view::npos) continue;
        const std::string_view quoted = line.substr(at + kUndefined.size());  // `name'
        const std::string_view name = quoted.empty() ? quoted : quoted.substr(1, quoted.find('\'', 1) - 1);
        if (is_cuda_function(name)) names.emplace(name);
    }
    return {names.begin(), names.end()};
}

std::set<uint32_t> lines_blamed(std::string_view output, const std::string& file) {
    std::set<uint32_t> lines;
    for (const std::string_view text : split(output, '\n')) {
        if (!text.starts_with(file + "(") && !text.starts_with(file + ":")) continue;
        uint32_t line = 0;
        std::from_chars(text.data() + file.size() + 1, text.data() + text.size(), line);
        lines.insert(line);
    }
    return lines;
}

bool lacks_a_header(std::string_view output) {
    // In the words of NVRTC, GCC and Clang.
    return mentions(output, "cannot open source file") || mentions(output, ": No such file or directory") ||
           mentions(output, "' file not found");
}

std::string missing_header_in(std::string_view output) {
    for (const auto& [opening, closing] :
         {std::pair<std::string_view, std::string_view>("fatal error: ", ": No such file or directory"),
          {"fatal error: '", "' file not found"}}) {
        const size_t end = output.find(closing);
        const size_t start = end == std::string_view::npos ? end : output.rfind(opening, end);
        if (start != std::string_view::npos)
            return std::string(output.substr(start + opening.size(), end - start - opening.size()));
    }
    return {};
}

bool lacks_a_host_name(std::string_view output) {
    constexpr std::array kNames{"uint", "ushort",   "ulong", "int8_t", "int16_t", "int32_t", "int64_t", "INFINITY",
                                "NAN",  "HUGE_VAL", "M_PI",  "M_E",    "M_SQRT2", "INT_MAX", "INT_MIN", "UINT_MAX"};
    return std::ranges::any_of(kNames, [&](const char* name) {
        return mentions(output, fmt::format("identifier \"{}\" is undefined", name));
    });
}

void reject_sources(const Sources& sources, std::string_view output) {
    const std::string& name = sources.files[0].name;
    const Message advice = way_out(sources, output);
    const Message message = advice.empty()
                                ? say("compile.failed", "{file} does not compile:\n{output}", name, trim(output))
                                : say("compile.failed-with-advice", "{file} does not compile:\n{output}\n{advice}",
                                      name, trim(output), advice);
    if (lacks_a_header(output)) throw MissingHeader(message);
    reject(message);
}

}  // namespace ww::compile
