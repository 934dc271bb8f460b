#pragma once

#include <deque>
#include <unordered_map>

#include "runtime/source_finder.hpp"
#include "session/open_tracer.hpp"

namespace ww::runtime::attach {

using gpu::Handle;

/// The modules and libraries that a program has loaded, and the kernels that it has taken from them. Their code is
/// read when one is first launched.
class LoadedCode {
public:
    /// Some PTX. It lasts, and so do its kernels, however often it is loaded and unloaded.
    struct Unit {
        std::string text;
        ptx::Module module;
        Path binary;
        std::optional<SourceFinder::Found> sources;
        std::map<std::string, session::Kernel> kernels;
    };

    struct Image {
        Handle library = nullptr;  ///< null for a module
        Path binary;               ///< the file that it lies in, if it is known to
        std::vector<std::string_view> parts;
        std::deque<std::string> copies;  ///< of those that the program may free
        std::optional<std::vector<Unit*>> units;
        Message problem;  ///< if they cannot be read
        /// By context and kernel. A message says why there is none.
        std::map<std::pair<Handle, std::string>, std::variant<std::shared_ptr<session::OpenTracer>, Message>>
            tracers;
    };

    struct Function {
        std::shared_ptr<Image> image;
        std::string name;
        Handle library_kernel = nullptr;  ///< its CUkernel, which has a CUfunction in each context
        gpu::CachePreference cache = gpu::CachePreference::none;
        const session::Kernel* kernel = nullptr;  ///< once it has been read
    };

    explicit LoadedCode(Program& program) : finder_(program) {}

    void load(Handle module, const void* image, bool is_library);
    void load_file(Handle module, const Path& path, bool is_library);
    void unload(Handle module);
    void name(Handle function, Handle module, const char* name, bool is_library_kernel);
    /// `own` is the CUfunction of a CUkernel, or the CUmodule of a CUlibrary.
    void alias(Handle own, Handle general);
    void add_to_link(Handle link, std::string_view ptx) {
        links_[link].emplace_back(ptx.substr(0, ptx.find('\0')));
    }
    void complete_link(Handle link, const void* cubin);
    void close_context(Handle context);
    /// For when the program has begun another capture.
    void forget_sources();

    /// Null if the driver knows no such kernel either.
    Function* find(Handle function);
    /// Gives it its kernel.
    void read(Function& function, uint32_t architecture);
    const session::Kernel& kernel_in(Unit& unit, const ptx::Function& code);

    const std::vector<SourceFile>& sources() const { return finder_.sources(); }
    // Of the code that has been read.
    bool names_malloc() const { return names_malloc_; }
    bool has_managed_variables() const { return has_managed_variables_; }

private:
    struct Unprobed {
        ptx::Function code;
        session::Kernel kernel;
    };

    Function* discover(Handle function);
    Unit& unit_of(std::string text, const Path& binary);

    SourceFinder finder_;
    std::unordered_map<Handle, std::shared_ptr<Image>> images_;
    std::unordered_map<Handle, std::shared_ptr<Function>> functions_;
    std::map<Handle, std::vector<std::string>> links_;        ///< the PTX that each has been given
    std::map<std::string, std::vector<std::string>> linked_;  ///< the same, by the fingerprint of its cubin
    std::map<std::string, Unit> units_;                       ///< by fingerprint
    std::map<std::string, Unprobed> unprobed_;                ///< by name
    bool names_malloc_ = false;
    bool has_managed_variables_ = false;
};

}  // namespace ww::runtime::attach
