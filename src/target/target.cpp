#include "target/target.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "compile/alone.hpp"
#include "compile/demangle.hpp"
#include "compile/nvrtc.hpp"
#include "signature/signature.hpp"
#include "source/definitions.hpp"
#include "source/launches.hpp"
#include "target/executable.hpp"
#include "target/gallery.hpp"
#include "target/ptx_sources.hpp"

namespace ww {
namespace {

[[noreturn]] void no_such_target(const std::string& target) {
    const std::string near = closest(Path(target).stem().string(), gallery::names());
    const Message advice = near.empty() ? say("target.see-list", "“warpwatch list” shows the gallery.")
                                        : say("target.did-you-mean", "Did you mean {kernel}?", near);
    reject(say("target.unknown", "'{target}' is neither a file nor a gallery kernel. {advice}", target, advice));
}

/// The template kernels that the sources define, as "flip<int Side, int Pitch>".
std::vector<std::string> template_kernels(const Target& target) {
    std::vector<std::string> names;
    if (target.kind == Target::Kind::ptx) return names;
    for (const compile::Source& file : target.sources.files) {
        for (const source::Definition& found : source::find_definitions(source::Index(file.text))) {
            if (!found.is_kernel || found.template_parameters.empty()) continue;
            names.push_back(found.name + "<" + found.template_parameters + ">");
        }
    }
    return names;
}

/// "flip" of "ns::flip<32, 33>".
std::string bare_name_of(const std::string& kernel) {
    const source::Index index(kernel);
    const source::Token* name = source::last_name(index.tokens());
    return std::string(name != nullptr ? name->text : "");
}

/// Whether `kernel` is a template that has a default for each of its parameters.
bool has_all_defaults(const compile::Sources& sources, const std::string& kernel) {
    for (const compile::Source& file : sources.files) {
        for (const source::Definition& found : source::find_definitions(source::Index(file.text))) {
            const source::Index parameters(found.template_parameters);
            const std::vector<source::Tokens> items = source::list_items(parameters.tokens());
            if (found.name == kernel && !items.empty()) return source::contains(items[0], "=");
        }
    }
    return false;
}

Target::Kind kind_of(const compile::Sources& sources) {
    const auto has_main = [](const compile::Source& file) {
        return source::defines_main(source::Index(file.text));
    };
    if (std::ranges::any_of(sources.files, has_main)) return Target::Kind::program;
    return find_solve(sources.files[0].text) ? Target::Kind::solution : Target::Kind::kernels;
}

std::string ptx_of(const Target& target, const Request& request, uint32_t architecture) {
    if (target.kind == Target::Kind::ptx) return target.sources.files.front().text;
    if (target.runs_as_shipped(request) && !request.as_written) {
        if (auto shipped = gallery::shipped_ptx(target.gallery_name)) return *shipped;
    }
    return compile::compile_kernels(
        target.sources, {{architecture, request.as_written, request.flags}, target.instantiation(request)});
}

ptx::Module parsed_ptx(const Target& target, const std::string& text) {
    try {
        return ptx::parse(text);
    } catch (const InputError& error) {
        reject(say("target.bad-ptx", "{file}: {cause}", target.sources.files.front().name, error.message()));
    }
}

}  // namespace

std::vector<SourceFile> Target::source_files() const { return shown_sources(sources); }

bool Target::runs_as_shipped(const Request& request) const {
    return !gallery_name.empty() && request.flags.defines.empty() && request.flags.others.empty();
}

const std::string& Target::wanted_kernel(const Request& request) const {
    return request.launch.kernel.empty() ? header.defaults.kernel : request.launch.kernel;
}

std::string Target::instantiation(const Request& request) const {
    const std::string& kernel = wanted_kernel(request);
    if (kernel.empty() || kernel.ends_with('>')) return kernel;
    // Launches in the file's host code are what would have chosen its arguments.
    const bool is_cut_out = !sources.files[0].whole_text.empty();
    return is_cut_out && has_all_defaults(sources, bare_name_of(kernel)) ? kernel + "<>" : "";
}

std::vector<Path> Target::files_read() const {
    std::vector<Path> paths = sources.library_headers;
    for (const compile::Source& file : sources.files) paths.push_back(file.path);
    if (kind != Kind::ptx) return paths;
    for (const auto& [number, path] :
         sources_beside(parsed_ptx(*this, sources.files[0].text), sources.files[0].path))
        paths.push_back(path);
    return paths;
}

Target open_target(const Request& request) {
    Target target;
    Path path = request.target;
    std::error_code ignored;
    const std::vector<std::string> names = gallery::names();
    if (std::ranges::find(names, request.target) != names.end()) {
        target.gallery_name = request.target;
        path = gallery::source_path(request.target);
    } else if (std::ranges::count(gallery::programs(), request.target) > 0 && !exists(path, ignored)) {
        path = gallery::program_path(request.target);
    } else if (!exists(path, ignored)) {
        no_such_target(request.target);
    } else if (extension_of(path) == ".py") {
        return {.kind = Target::Kind::script};
    } else if (is_executable(path)) {
        return {.kind = Target::Kind::executable};
    }
    if (extension_of(path) == ".wwcap") {
        reject(say("target.is-capture", "{file} is a capture, not a kernel. Try “warpwatch view {file}”.",
                   shell_quoted(request.target)));
    }
    std::vector<Path> paths{path};
    paths.insert(paths.end(), request.sources.begin(), request.sources.end());
    for (const Path& folder : request.flags.include_directories) {
        if (!is_directory(folder, ignored))
            reject(say("target.no-include-folder", "-I {folder}: there is no such directory", folder));
    }
    target.sources = compile::load_sources(paths, request.flags);
    if (target.gallery_name.empty())
        target.kind = extension_of(path) == ".ptx"
                          ? Target::Kind::ptx
                          : (request.alone ? Target::Kind::kernels : kind_of(target.sources));
    if (request.alone && (!request.sources.empty() || !request.program_arguments.empty()))
        reject(say("target.alone-is-alone", "--alone takes one source file, and no arguments after --"));
    if (!target.makes_its_own_launches() && (!request.sources.empty() || !request.program_arguments.empty())) {
        reject(say("target.no-main",
                   "{file} has no main(), so it takes no other source files and no arguments after --",
                   target.sources.files[0].name));
    }
    target.header = parse_header(target.sources.files.front().text, target.sources.files.front().name);
    if (request.alone && target.kind == Target::Kind::kernels) {
        const std::vector<std::string> headers =
            compile::cut_out_kernel(target.sources, request.flags, bare_name_of(target.wanted_kernel(request)));
        if (!headers.empty())
            log::info(say("target.headers-left-out",
                          "leaving out {headers}, which cannot be found, and the host's code",
                          list_of(headers, List::Style::all)));
    }
    return target;
}

CompiledKernel compile_target(const Target& target, const Request& request, uint32_t architecture) {
    CompiledKernel compiled{.text = ptx_of(target, request, architecture), .sources = target.source_files()};
    compiled.module = parsed_ptx(target, compiled.text);
    compiled.function = choose_kernel(compiled.module, target.wanted_kernel(request), template_kernels(target),
                                      target.sources.files.front().name);
    if (target.kind == Target::Kind::ptx) {
        compiled.files =
            attach_sources(compiled.module, target.sources.files.front().path, request.flags, compiled.sources);
    } else {
        compiled.files = map_files(compiled.module, compiled.sources);
    }
    return compiled;
}

std::optional<uint32_t> source_at(const std::string& path, const std::vector<SourceFile>& sources) {
    if (path.find("/include/") != std::string::npos) return std::nullopt;  // the toolkit's, whatever it is called
    // Compilers put their working directory in front, and the longest match tells "1/a.h" from "a.h".
    std::optional<uint32_t> found;
    for (uint32_t i = 0; i < sources.size(); ++i) {
        const std::string name = compile::name_for_compilers(sources[i].name);
        if (path != name && !path.ends_with("/" + name)) continue;
        if (!found || sources[i].name.size() > sources[*found].name.size()) found = i;
    }
    return found;
}

FileMap map_files(const ptx::Module& module, const std::vector<SourceFile>& sources) {
    FileMap files;
    for (const auto& [number, path] : module.files) {
        if (const auto source = source_at(path, sources)) files[number] = *source;
    }
    return files;
}

std::optional<SourceLine> launch_line(const std::string& symbol, const std::vector<SourceFile>& sources,
                                      const std::vector<SourceLine>& call_stack) {
    const std::string kernel = compile::demangle(symbol).bare_name;
    std::vector<SourceLine> lines;
    for (uint32_t file = 0; file < sources.size(); ++file) {
        for (const uint32_t line : source::lines_launching(source::Index(sources[file].text), kernel))
            lines.push_back({file, line});
    }
    if (const auto made = std::ranges::find_first_of(call_stack, lines); made != call_stack.end()) return *made;
    return lines.size() == 1 ? std::optional(lines[0]) : std::nullopt;
}

}  // namespace ww
