#include "image/elf_file.hpp"

#include <algorithm>
#include <cstring>

namespace ww::image {
namespace {

Elf* open_elf(std::string_view bytes) {
    elf_version(EV_CURRENT);
    return elf_memory(const_cast<char*>(bytes.data()), bytes.size());  // it only reads
}

}  // namespace

bool is_elf(std::string_view bytes) { return bytes.starts_with(ELFMAG); }

uint64_t elf_bytes(const void* start) {
    Elf64_Ehdr header;
    std::memcpy(&header, start, sizeof header);
    uint64_t end = std::max(header.e_shoff + uint64_t{header.e_shnum} * header.e_shentsize,
                            header.e_phoff + uint64_t{header.e_phnum} * header.e_phentsize);
    for (size_t i = 0; i < header.e_shnum; ++i) {
        Elf64_Shdr section;
        std::memcpy(&section, static_cast<const char*>(start) + header.e_shoff + i * header.e_shentsize,
                    sizeof section);
        if (section.sh_type == SHT_PROGBITS || section.sh_type == SHT_STRTAB)
            end = std::max(end, section.sh_offset + section.sh_size);
    }
    return end;
}

ElfFile::ElfFile(std::string_view bytes) : elf_(open_elf(bytes), elf_end), sections_(1) {
    size_t names = 0;
    if (elf_getshdrstrndx(handle(), &names) != 0) return;
    for (Elf_Scn* one = nullptr; (one = elf_nextscn(handle(), one)) != nullptr;) {
        Section& section = sections_.emplace_back();
        if (gelf_getshdr(one, &section.header) == nullptr) continue;
        const char* name = elf_strptr(handle(), names, section.header.sh_name);
        section.name = name != nullptr ? name : "";
        section.data = elf_getdata(one, nullptr);
    }
}

std::string_view ElfFile::section(std::string_view name) const {
    const auto found = std::ranges::find(sections_, name, &Section::name);
    if (found == sections_.end() || found->data == nullptr || found->data->d_buf == nullptr) return {};
    return {static_cast<const char*>(found->data->d_buf), found->data->d_size};
}

std::string_view ElfFile::only_section_like(std::string_view start) const {
    const auto is_like = [&](const Section& one) { return one.name.starts_with(start); };
    return std::ranges::count_if(sections_, is_like) == 1 ? section(std::ranges::find_if(sections_, is_like)->name)
                                                          : std::string_view();
}

std::string ElfFile::relocated(std::string_view name) const {
    std::string bytes(section(name));
    const auto target = static_cast<size_t>(std::ranges::find(sections_, name, &Section::name) - sections_.begin());
    const auto relocate = [&](uint64_t offset, uint64_t info, uint64_t addend) {
        const uint64_t address = (GELF_R_SYM(info) << 32) + addend;
        if (bytes.size() >= sizeof address && offset <= bytes.size() - sizeof address)
            std::memcpy(&bytes[offset], &address, sizeof address);
    };
    for (const Section& table : sections_) {
        if (table.header.sh_info != target) continue;
        GElf_Rela with_addend;
        GElf_Rel plain;
        for (int i = 0; table.header.sh_type == SHT_RELA && gelf_getrela(table.data, i, &with_addend) != nullptr;
             ++i)
            relocate(with_addend.r_offset, with_addend.r_info, static_cast<uint64_t>(with_addend.r_addend));
        for (int i = 0; table.header.sh_type == SHT_REL && gelf_getrel(table.data, i, &plain) != nullptr; ++i)
            relocate(plain.r_offset, plain.r_info, 0);
    }
    return bytes;
}

}  // namespace ww::image
