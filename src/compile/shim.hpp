#pragma once

#include <string>
#include <vector>

#include "base/files.hpp"

namespace ww::compile {

/// The code that stands between a program and warpwatch, for one backend.
class Shim {
public:
    /// What can be followed of the program's host code.
    struct Sight {
        bool accesses = false;  ///< its loads and stores
        bool all_calls = true;
    };

    Shim(bool simulated, Sight sight);

    /// Changes whenever the code does.
    std::string identity() const;
    /// Puts its sources in `scratch` as shims/, and its object files.
    void install(const ScratchDirectory& scratch) const;
    /// For the command that compiles and links the program, those objects among them.
    std::vector<std::string> flags() const;

private:
    /// One folder, which becomes one object file.
    struct Part {
        std::string name;
        std::string text;  ///< of all its files, and those that the folders share
        std::string unit;  ///< includes each .cpp file
    };

    Part read_part(const std::string& name) const;

    bool simulated_;
    Sight sight_;
    Path root_;
    Part runtime_;  ///< the simulator's; empty for a GPU
    Part host_;
};

}  // namespace ww::compile
