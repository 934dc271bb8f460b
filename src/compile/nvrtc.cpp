#include "compile/nvrtc.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "base/error.hpp"
#include "base/locations.hpp"
#include "base/log.hpp"
#include "base/shared_library.hpp"
#include "base/text.hpp"
#include "compile/diagnosis.hpp"
#include "compile/mirror.hpp"
#include "compile/nvcc.hpp"
#include "compile/toolkit.hpp"
#include "source/index.hpp"

namespace ww::compile {
namespace {

struct Nvrtc {
    int (*version)(int* major, int* minor);
    int (*architecture_count)(int* count);
    int (*architectures)(int* list);
    int (*create)(void** program, const char* source, const char* name, int headers, const char* const* texts,
                  const char* const* names);
    int (*destroy)(void** program);
    int (*instantiate)(void* program, const char* expression);
    int (*compile)(void* program, int count, const char* const* options);
    int (*log_size)(void* program, size_t* size);
    int (*log)(void* program, char* text);
    int (*ptx_size)(void* program, size_t* size);
    int (*ptx)(void* program, char* text);
};

std::optional<Nvrtc> load_nvrtc() {
    const auto root = toolkit_root();
    if (!root) return std::nullopt;
    std::vector<std::string> names;
    for (const Path& folder : {*root / "lib64", *root / "lib", Path()}) {
        for (const char* name : {"libnvrtc.so.13", "libnvrtc.so.12"}) names.push_back(folder / name);
    }
    const auto library = SharedLibrary::open(names);
    if (!library) return std::nullopt;
    Nvrtc api{};
    library->bind(api.version, "nvrtcVersion");
    library->bind(api.architecture_count, "nvrtcGetNumSupportedArchs");
    library->bind(api.architectures, "nvrtcGetSupportedArchs");
    library->bind(api.create, "nvrtcCreateProgram");
    library->bind(api.destroy, "nvrtcDestroyProgram");
    library->bind(api.instantiate, "nvrtcAddNameExpression");
    library->bind(api.compile, "nvrtcCompileProgram");
    library->bind(api.log_size, "nvrtcGetProgramLogSize");
    library->bind(api.log, "nvrtcGetProgramLog");
    library->bind(api.ptx_size, "nvrtcGetPTXSize");
    library->bind(api.ptx, "nvrtcGetPTX");
    // NVRTC looks for its companion by bare name, which fails unless the toolkit is on the loader's path.
    int major = 0;
    int minor = 0;
    api.version(&major, &minor);
    const std::string builtins = fmt::format("libnvrtc-builtins.so.{}.{}", major, minor);
    SharedLibrary::open({*root / "lib64" / builtins, *root / "lib" / builtins});
    return api;
}

const std::optional<Nvrtc>& nvrtc() {
    static const std::optional<Nvrtc> api = load_nvrtc();
    return api;
}

std::string text_from(void* program, int (*size_of)(void*, size_t*), int (*get)(void*, char*)) {
    size_t size = 0;
    size_of(program, &size);
    std::string text(size + 1, '\0');
    get(program, text.data());
    text.resize(text.find('\0'));
    return text;
}

std::vector<const char*> c_strings(const std::vector<std::string>& words) {
    std::vector<const char*> pointers(words.size());
    std::ranges::transform(words, pointers.begin(), &std::string::c_str);
    return pointers;
}

/// NVRTC puts the working directory before the names in its line information, and ptxas cannot read every one.
std::string without_working_directory(std::string ptx) {
    std::error_code ignored;
    const std::string folder = std::filesystem::current_path(ignored);
    if (folder.empty()) return ptx;
    return replace_all(std::move(ptx), '"' + replace_all(replace_all(folder, "\\", "\\\\"), "\"", "\\\"") + "/",
                       "\"");
}

std::string run_nvrtc(const Mirror& mirror, const KernelOptions& options) {
    const Source& main = mirror.sources().files.front();
    const auto& api = nvrtc();
    const auto root = toolkit_root();
    if (!api || !root)
        fail(say("compile.no-nvrtc",
                 "compiling {file} needs the CUDA Toolkit's NVRTC, which was not found. {advice}", main.name,
                 toolkit_advice()));
    log::debug("compiling {} with NVRTC", main.name);
    std::vector<std::string> flags{fmt::format("-arch=compute_{}", target_for(mirror.sources(), options)),
                                   options.as_written ? "-G" : "-lineinfo", "-default-device",
                                   "-I" + toolkit_headers(*root).string(),
                                   "-I" + (toolkit_headers(*root) / "cccl").string()};
    for (const std::string& define : options.user.defines) flags.push_back("-D" + define);
    for (const std::string& folder : mirror.include_folders())
        flags.push_back("-I" + (mirror.scratch() / folder).string());
    for (const std::string& flag : options.user.other_words()) {
        if (!flag.starts_with("-O") && !flag.starts_with("-l")) flags.push_back(flag);  // those are for host code
    }
    // It looks for headers beside the name that it is given.
    const Path unit = mirror.scratch() / mirror.write_unit(0, ".cu");
    void* program = nullptr;
    if (api->create(&program, read_file(unit).c_str(), unit.c_str(), 0, nullptr, nullptr) != 0) {
        fail(say("compile.nvrtc-stuck", "NVRTC cannot start on {file}", main.name));
    }
    const std::unique_ptr<void*, int (*)(void**)> owner(&program, api->destroy);
    if (!options.instantiation.empty()) api->instantiate(program, options.instantiation.c_str());
    if (api->compile(program, static_cast<int>(flags.size()), c_strings(flags).data()) != 0) {
        const std::string messages = text_from(program, api->log_size, api->log);
        // NVRTC has none of the host's headers, and cannot launch.
        const bool needs_host = lacks_a_header(messages) || lacks_a_host_name(messages) ||
                                source::contains(source::Index(main.text).tokens(), "<<<");
        if (needs_host && toolkit_program("nvcc")) return compile_with_nvcc(mirror, options);
        reject_sources(mirror.sources(),
                       mirror.with_real_names(replace_all(messages, '"' + unit.string() + '"', main.name)));
    }
    return without_working_directory(text_from(program, api->ptx_size, api->ptx));
}

}  // namespace

std::string compile_kernels(const Sources& sources, const KernelOptions& options) {
    const std::string purpose =
        fmt::format("nvrtc {} {} {}\n", target_for(sources, options), options.as_written, options.instantiation);
    return build_in_mirror(sources, options.user, purpose,
                           [&](const Mirror& mirror) { return run_nvrtc(mirror, options); });
}

uint32_t nearest_architecture(uint32_t wanted) {
    const auto& api = nvrtc();
    if (!api) return wanted;
    int count = 0;
    api->architecture_count(&count);
    std::vector<int> known(static_cast<size_t>(count));
    api->architectures(known.data());
    const auto after = std::ranges::upper_bound(known, static_cast<int>(wanted));
    return static_cast<uint32_t>(after == known.begin() ? known.front() : *(after - 1));
}

std::string target_for(const Sources& sources, const CompileOptions& options) {
    constexpr uint32_t kHopper = 90;
    const auto is_hoppers_own = [](const std::string& text) {
        return std::ranges::any_of(
            std::array{"wgmma.", "setmaxnreg", "tensormap_replace", "tensormap.replace", "_90a", "SM90"},
            [&](const char* sign) { return text.find(sign) != std::string::npos; });
    };
    const uint32_t nearest = nearest_architecture(options.architecture);
    const bool needs_letter =
        nearest == kHopper && (std::ranges::any_of(sources.files, is_hoppers_own, &Source::text) ||
                               std::ranges::any_of(options.user.others, is_hoppers_own));
    return std::to_string(nearest) + (needs_letter ? "a" : "");
}

std::optional<std::string> nvrtc_version() {
    const auto& api = nvrtc();
    if (!api) return std::nullopt;
    int major = 0;
    int minor = 0;
    api->version(&major, &minor);
    return fmt::format("{}.{}", major, minor);
}

}  // namespace ww::compile
