#pragma once

#include <string>
#include <vector>

#include "base/files.hpp"
#include "compile/options.hpp"

namespace ww::compile {

inline constexpr size_t kMostSourceFiles = 1000;

/// One of the user's files.
struct Source {
    Path path;         ///< with every link followed
    std::string name;  ///< as messages and figures show it; no two are the same
    std::string text;  ///< decoded
    bool is_legacy = false;
    bool is_lossy = false;
    std::string whole_text;  ///< if `text` has had parts left out, which keeps its lines where they were
};

/// The files given, and the headers that the compiler reads for them.
struct Sources {
    std::vector<Source> files;  ///< the user's own; those given come first
    size_t given = 0;
    std::vector<Path> library_headers;  ///< found through CPATH, -isystem or the like, and read as they are
    bool is_complete = true;            ///< false if a file matters just by being there, as to __has_include
    std::string missing_header;         ///< the first that was not found, as its #include has it

    /// Reads a file, unless it is here already, and returns its place. Throws InputError if it is missing, too
    /// large or not text.
    size_t add(const Path& path, const UserFlags& user);
    /// Says once, in one line, which files were read in an encoding that was assumed or that does not fit them.
    void warn_of_encodings(const UserFlags& user) const;
};

/// Throws as Sources::add does. A header that is missing is left for the compiler to report.
Sources load_sources(const std::vector<Path>& paths, const UserFlags& user = {});

/// How PTX's line information and the compilers' messages spell a Source's name.
std::string name_for_compilers(const std::string& name);

}  // namespace ww::compile
