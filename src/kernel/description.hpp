#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace ww {

/// What a Python framework knows of a kernel, and its PTX does not say. shims/python writes it.
struct Description {
    /// A parameter, a variable or a shared array.
    struct Item {
        std::string name;
        std::string type;  ///< NumPy's name, of a number or of an array's elements; empty for anything else
        bool is_array = false;
        bool is_hidden = false;  ///< a parameter that the framework has added
        bool is_parameter = false;
        uint32_t line = 0;
        std::vector<uint64_t> extents;  ///< if it is known to be laid out row by row
        /// Of an array that may lie in a pool: the whole of its own memory, and how far into that it starts.
        uint64_t bytes = 0;
        uint64_t offset = 0;
    };

    /// An unoptimized build, in which each assignment to variable N goes through the register kHolder + N.
    struct Twin {
        static constexpr std::string_view kHolder = "%ww";

        std::string ptx;
        std::string kernel;                            ///< its symbol
        std::map<std::string, std::string> functions;  ///< the names of the user's own, by symbol
        std::vector<Item> variables;
        std::map<std::string, Item> shared;  ///< by symbol
    };

    std::string name;
    uint32_t line = 0;
    std::vector<Item> parameters;  ///< as the PTX has them. Any after these are hidden
    std::string constants;         ///< "BLOCK = 128": arguments that were compiled in
    Twin twin;                     ///< may have no PTX
    std::string why_no_twin;
};

}  // namespace ww
