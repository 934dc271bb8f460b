#pragma once

#include <gelf.h>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace ww::image {

bool is_elf(std::string_view bytes);

/// The length of the ELF file that lies at `start`.
uint64_t elf_bytes(const void* start);

/// An ELF file in memory, which must outlive it. One that is damaged has no sections.
class ElfFile {
public:
    explicit ElfFile(std::string_view bytes);

    Elf* handle() const { return elf_.get(); }
    /// Empty if there is none of that name.
    std::string_view section(std::string_view name) const;
    /// Empty unless just one name begins so.
    std::string_view only_section_like(std::string_view start) const;
    /// A section, with each function's code at an address of its own: its symbol's number, in the upper half.
    std::string relocated(std::string_view name) const;

private:
    struct Section {
        std::string_view name;
        GElf_Shdr header{};
        Elf_Data* data = nullptr;
    };

    std::unique_ptr<Elf, int (*)(Elf*)> elf_;
    std::vector<Section> sections_;  ///< by their numbers
};

}  // namespace ww::image
