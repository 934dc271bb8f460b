#pragma once

#include <string>
#include <vector>

#include <map>
#include "ptx/module.hpp"

// PTX has its DWARF as lists of numbers and labels. A DWARF library wants an object file.
namespace ww::debug {

/// The address that a label stands for.
struct CodeAddress {
    uint32_t function = 0;   ///< in Module::functions
    uint32_t statement = 0;  ///< in that function's body

    uint64_t packed() const { return (uint64_t{function} + 1) << 32 | statement; }
    static CodeAddress unpacked(uint64_t address) {
        return {static_cast<uint32_t>(address >> 32) - 1, static_cast<uint32_t>(address)};
    }
};

struct Image {
    std::string elf;  ///< empty if the module has no debug information
    /// Every name that is not a label, such as a variable's. Its address is its position here plus 1.
    std::vector<std::string> symbols;
};

/// An ELF file with those sections, by name.
std::string object_file(const std::map<std::string, std::string>& sections);

/// Throws InputError for a malformed section.
Image image_of(const ptx::Module& module);

}  // namespace ww::debug
