#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/files.hpp"

namespace ww::compile {

/// One of the user's files.
struct Source {
    Path path;
    std::string name;         ///< as messages and figures show it
    std::string text;         ///< decoded
    std::string staged_name;  ///< safe to hand to any tool
    std::string staged_text;  ///< includes by staged names, and tells the compiler its real name with #line
};

/// The files given and every header of the user's that they include. Compilers see only the staged copies, so
/// neither a file's encoding nor its name ever reaches them.
struct Sources {
    std::vector<Source> files;  ///< those given come first
    size_t given = 0;
    bool has_unseen_includes = false;  ///< a macro names a file to include

    /// Changes whenever any of the files does.
    std::string identity() const;
};

/// Throws InputError if a file is missing, too large or not text.
Sources load_sources(const std::vector<Path>& paths, const std::vector<Path>& include_directories = {});

}  // namespace ww::compile
