#include "target/gallery.hpp"

#include <fmt/core.h>

#include <array>
#include <charconv>
#include <utility>

#include "base/error.hpp"
#include "base/locations.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "compile/nvrtc.hpp"
#include "compile/pinned_build.hpp"
#include "compile/ptxas.hpp"
#include "ptx/module.hpp"

namespace ww::gallery {
namespace {

/// Turing to Hopper, which covers every profile in devices/.
constexpr std::array<uint32_t, 5> kNotedArchitectures{75, 80, 86, 89, 90};

std::string stamp_for(const Path& source) {
    return fmt::format("// Made by the gallery build target from {} with fingerprint {}.\n",
                       source.filename().string(), fingerprint(read_file(source)));
}

std::string register_note(uint32_t architecture) { return fmt::format("// Registers on sm_{}: ", architecture); }

std::optional<std::string> read_if_fresh(const std::string& name, const char* ending) {
    const Path path = data_directory() / "kernels/ptx" / (name + ending);
    if (!exists(path)) return std::nullopt;
    std::string text = read_file(path);
    if (!text.starts_with(stamp_for(source_path(name)))) return std::nullopt;
    return text;
}

/// The compiler writes the directory it ran in, which differs from machine to machine.
std::string without_folders(std::string text, const ptx::Module& module) {
    for (const auto& [number, name] : module.files)
        text = replace_all(std::move(text), fmt::format("\"{}\"", name),
                           fmt::format("\"{}\"", Path(name).filename().string()));
    return text;
}

/// Without comments and empty lines, and with each run of .b8 lines as one. A path among those bytes becomes as
/// many dots, since the debug information points into itself by offsets.
std::string packed(std::string_view ptx) {
    constexpr std::string_view kBytes = ".b8 ";
    std::string text;
    bool follows_bytes = false;
    bool in_path = false;
    for (const std::string_view line : split(ptx, '\n')) {
        if (trim(line).empty() || trim(line).starts_with("//")) continue;
        const bool is_bytes = line.starts_with(kBytes);
        in_path = is_bytes && (line.starts_with(".b8 47,") || (in_path && line != ".b8 0"));
        if (!is_bytes) {
            text.append("\n").append(line);
        } else {
            const std::string_view bytes = line.substr(kBytes.size());
            text.append(follows_bytes ? "," : "\n.b8 ");
            text.append(in_path ? join(std::vector<std::string>(split(bytes, ',').size(), "46"), ",") : bytes);
        }
        follows_bytes = is_bytes;
    }
    return text.substr(1) + "\n";
}

/// The oldest that has all the kernel's instructions.
uint32_t architecture_for(const compile::Sources& sources) {
    for (const uint32_t architecture : std::span(kNotedArchitectures).first(kNotedArchitectures.size() - 1)) {
        try {
            compile::assemble(compile::compile_kernels(sources, {{architecture}}), architecture);
            return architecture;
        } catch (const InputError& error) {
            log::debug("{}", error.what());
        }
    }
    return kNotedArchitectures.back();
}

}  // namespace

std::vector<std::string> names() { return shipped_names("kernels", ".cu"); }

std::vector<std::string> programs() { return shipped_names("kernels/programs", ".cu"); }

Path program_path(const std::string& name) { return data_directory() / "kernels/programs" / (name + ".cu"); }

Path source_path(const std::string& name) { return data_directory() / "kernels" / (name + ".cu"); }

std::optional<std::string> shipped_ptx(const std::string& name) { return read_if_fresh(name, ".ptx"); }

std::optional<std::string> shipped_debug_ptx(const std::string& name) { return read_if_fresh(name, kDebugEnding); }

std::optional<uint32_t> noted_registers(std::string_view ptx, uint32_t architecture) {
    const std::string note = register_note(architecture);
    const size_t at = ptx.find(note);
    if (at == std::string_view::npos) return std::nullopt;
    uint32_t registers = 0;
    std::from_chars(ptx.data() + at + note.size(), ptx.data() + ptx.size(), registers);
    return registers;
}

std::string make_shipped_ptx(const Path& source) {
    const compile::Sources sources = compile::load_sources({source});
    const ptx::Module module = ptx::parse(compile::compile_kernels(sources, {{architecture_for(sources)}}));
    const std::string ptx = without_folders(ptx::print(module), module);
    std::string notes = stamp_for(source);
    for (const uint32_t architecture : kNotedArchitectures) {
        if (architecture < module.architecture) continue;
        notes += fmt::format("{}{}\n", register_note(architecture),
                             compile::assemble(ptx, architecture).begin()->second);
    }
    return notes + ptx;
}

std::string make_shipped_debug_ptx(const Path& source) {
    const compile::Sources sources = compile::load_sources({source});
    const std::string ptx = compile::build_with_pins(sources, {}, true, [&](const compile::Sources& pinned) {
        return compile::compile_kernels(pinned, {{architecture_for(sources), true}});
    });
    return stamp_for(source) + packed(without_folders(ptx, ptx::parse(ptx)));
}

}  // namespace ww::gallery
