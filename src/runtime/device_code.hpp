#pragma once

#include <map>

#include "runtime/source_finder.hpp"

namespace ww::runtime {

/// The modules and kernels that a simulated program has loaded, by its own pointers. PTX is parsed on
/// first use.
class DeviceCode {
public:
    explicit DeviceCode(Program& program) : outline_(program.outline()), finder_(program) {}

    /// Throws Error if it has no PTX.
    void add_module(const void* module, const void* start);
    void add_kernel(const void* module, const void* function, const char* name);

    /// Null, as is the next, for code that came without PTX.
    const ptx::Module* module(const void* key);
    const session::Kernel* kernel(const void* function);
    const std::vector<SourceFile>& sources() const { return finder_.sources(); }
    /// For when the program has begun another capture. The modules stay where they are.
    void forget_sources();

private:
    struct Module {
        std::string text;
        std::optional<ptx::Module> parsed;
        std::optional<FileMap> files;
    };

    struct Registered {
        const void* module = nullptr;
        std::string name;
    };

    const Capture& outline_;
    SourceFinder finder_;
    std::map<const void*, Module> modules_;
    std::map<const void*, Registered> registered_;
    std::map<const void*, session::Kernel> kernels_;
};

}  // namespace ww::runtime
