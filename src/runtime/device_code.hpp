#pragma once

#include <map>

#include "session/call.hpp"

namespace ww::runtime {

/// The modules and kernels that a simulated program registers as it starts, by its own pointers. PTX is parsed on
/// first use.
class DeviceCode {
public:
    explicit DeviceCode(const std::vector<SourceFile>& sources) : sources_(sources) {}

    /// Its fat binary has one PTX text and nothing else, as warpwatch builds it for the simulator.
    void add_module(const void* module, const void* wrapper);
    void add_kernel(const void* module, const void* function, const char* name);

    /// Null, as is the next, for code that came without PTX.
    const ptx::Module* module(const void* key);
    const session::Kernel* kernel(const void* function);

private:
    struct Module {
        std::string text;
        std::optional<ptx::Module> parsed;
        FileMap files;
    };

    struct Registered {
        const void* module = nullptr;
        std::string name;
    };

    const std::vector<SourceFile>& sources_;
    std::map<const void*, Module> modules_;
    std::map<const void*, Registered> registered_;
    std::map<const void*, session::Kernel> kernels_;
};

}  // namespace ww::runtime
