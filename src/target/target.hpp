#pragma once

#include <optional>
#include <string>
#include <vector>

#include "capture/capture.hpp"
#include "compile/sources.hpp"
#include "kernel/sites.hpp"
#include "request/header.hpp"
#include "request/request.hpp"
#include "target/kernel_choice.hpp"

namespace ww {

/// What TARGET turned out to be, read but not yet compiled.
struct Target {
    enum class Kind : uint8_t {
        kernels,
        ptx,
        program,     ///< it has a main()
        solution,    ///< it has a solve() and no main(), as LeetGPU asks
        executable,  ///< it is already built, and has no sources until it runs
        script,      ///< Python, likewise
    };

    Kind kind = Kind::kernels;
    std::string gallery_name;  ///< empty for the user's own file
    compile::Sources sources;
    Header header;

    bool makes_its_own_launches() const {
        return kind == Kind::program || kind == Kind::solution || kind >= Kind::executable;
    }
    std::vector<SourceFile> source_files() const;
    /// Whether it is a gallery kernel, and no flag changes what it compiles to.
    bool runs_as_shipped(const Request& request) const;
    /// The kernel that --kernel or the header names; may be empty.
    const std::string& wanted_kernel(const Request& request) const;
    /// The same if it has template arguments, and otherwise empty.
    std::string instantiation(const Request& request) const;
    /// Its sources and headers, or its PTX and the sources beside that. Throws InputError for PTX that is
    /// malformed.
    std::vector<Path> files_read() const;
};

/// Throws InputError if the target is neither a gallery name nor a readable source.
Target open_target(const Request& request);

/// A target's PTX, and the kernel chosen from it.
struct CompiledKernel {
    std::string text;
    ptx::Module module;
    size_t function = 0;
    std::vector<SourceFile> sources;
    FileMap files;

    const ptx::Function& kernel() const { return module.functions[function]; }
};

/// Throws InputError if it does not compile, or if it is not clear which kernel is meant.
CompiledKernel compile_target(const Target& target, const Request& request, uint32_t architecture);

/// Which of `sources` a compiler means by `path`.
std::optional<uint32_t> source_at(const std::string& path, const std::vector<SourceFile>& sources);

/// Ties the PTX's .file numbers to `sources`.
FileMap map_files(const ptx::Module& module, const std::vector<SourceFile>& sources);

/// The line that launches the kernel whose PTX name is `symbol`, if it is in `call_stack` or the only one.
std::optional<SourceLine> launch_line(const std::string& symbol, const std::vector<SourceFile>& sources,
                                      const std::vector<SourceLine>& call_stack = {});

}  // namespace ww
