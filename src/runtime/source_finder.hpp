#pragma once

#include "runtime/program.hpp"

namespace ww::runtime {

/// Ties PTX to the user's sources. For a program that came already built, it reads them where line information
/// says.
class SourceFinder {
public:
    struct Found {
        FileMap files;
        std::string missing;  ///< one of the user's that is not there
        std::string newer;    ///< one that has changed since it was built
    };

    explicit SourceFinder(Program& program) : program_(program), sources_(program.outline().sources) {}

    /// `binary` is the file that the module came in; empty if that is not known.
    Found find(const ptx::Module& module, const Path& binary);
    const std::vector<SourceFile>& sources() const { return sources_; }
    /// For when the program has begun another capture.
    void forget() { sources_ = program_.outline().sources; }

private:
    std::optional<Path> locate(const Path& named) const;

    Program& program_;
    std::vector<SourceFile> sources_;
};

}  // namespace ww::runtime
