#include "debug/image.hpp"

#include <elf.h>

#include <cstdlib>
#include <map>
#include <unordered_map>

#include "base/text.hpp"
#include "ptx/lexer.hpp"

namespace ww::debug {
namespace {

using ptx::Token;

template <class T>
void append_raw(std::string& bytes, const T& value, size_t size = sizeof(T)) {
    bytes.append(reinterpret_cast<const char*>(&value), size);
}

class Assembler {
public:
    explicit Assembler(const ptx::Module& module) {
        for (uint32_t f = 0; f < module.functions.size(); ++f) {
            const std::vector<ptx::Statement>& body = module.functions[f].body;
            for (uint32_t s = 0; s < body.size(); ++s) {
                const std::string_view text = body[s].text;
                if (body[s].kind == ptx::Statement::Kind::label)
                    addresses_[trim(text.substr(0, text.find(':')))] = CodeAddress{f, s}.packed();
            }
        }
        for (const ptx::Module::Item& item : module.items) {
            if (item.text.starts_with(".section")) read_section(item.text);
        }
        // A section's own labels may come after their use.
        for (const Reference& reference : references_) {
            const uint64_t value = address_of(reference.name) + reference.offset;
            reference.section->replace(reference.at, reference.bytes, reinterpret_cast<const char*>(&value),
                                       reference.bytes);
        }
    }

    const std::map<std::string, std::string>& sections() const { return sections_; }
    std::vector<std::string> take_symbols() { return std::move(symbols_); }

private:
    struct Reference {
        std::string* section = nullptr;
        size_t at = 0;
        size_t bytes = 0;
        std::string_view name;
        uint64_t offset = 0;
    };

    static uint64_t number_in(const Token& token) {
        return std::strtoull(std::string(token.text).c_str(), nullptr, 0);
    }

    uint64_t address_of(std::string_view name) {
        if (name.starts_with(".debug")) return 0;
        const auto [entry, is_new] = addresses_.try_emplace(name, symbols_.size() + 1);
        if (is_new) symbols_.emplace_back(name);
        return entry->second;
    }

    void read_value(ptx::Lexer& lexer, std::string& section, size_t bytes) {
        const bool is_negative = lexer.accept("-");
        const Token token = lexer.take();
        uint64_t value = 0;
        if (token.kind == Token::Kind::number) {
            value = is_negative ? 0 - number_in(token) : number_in(token);
        } else if (lexer.accept("-")) {
            lexer.take();  // a length, which only the tables of names have
        } else {
            references_.push_back(
                {&section, section.size(), bytes, token.text, lexer.accept("+") ? number_in(lexer.take()) : 0});
        }
        append_raw(section, value, bytes);
    }

    void read_section(std::string_view text) {
        static const std::map<std::string_view, size_t> kWidths{{".b8", 1}, {".b16", 2}, {".b32", 4}, {".b64", 8}};
        ptx::Lexer lexer(text);
        lexer.expect(".section");
        std::string& section = sections_[std::string(lexer.take().text)];
        lexer.expect("{");
        while (!lexer.accept("}")) {
            const Token first = lexer.take();
            const auto width = kWidths.find(first.text);
            if (width == kWidths.end()) {
                lexer.expect(":");
                addresses_[first.text] = section.size();
                continue;
            }
            read_value(lexer, section, width->second);
            while (lexer.accept(",")) read_value(lexer, section, width->second);
        }
    }

    std::unordered_map<std::string_view, uint64_t> addresses_;
    std::vector<std::string> symbols_;
    std::map<std::string, std::string> sections_;
    std::vector<Reference> references_;
};

}  // namespace

std::string object_file(const std::map<std::string, std::string>& sections) {
    std::string contents;
    std::string names(1, '\0');
    std::vector<Elf64_Shdr> table(1);
    const auto add = [&](std::string_view name, Elf64_Word type, const std::string& bytes) {
        const auto name_at = static_cast<Elf64_Word>(names.size());
        names.append(name).push_back('\0');
        table.push_back({.sh_name = name_at,
                         .sh_type = type,
                         .sh_offset = sizeof(Elf64_Ehdr) + contents.size(),
                         .sh_size = bytes.size(),
                         .sh_addralign = 1});
        contents += bytes;
    };
    for (const auto& [name, bytes] : sections) add(name, SHT_PROGBITS, bytes);
    add(".shstrtab", SHT_STRTAB, names);
    contents.append(alignof(Elf64_Shdr) - contents.size() % alignof(Elf64_Shdr), '\0');

    std::string file;
    append_raw(file,
               Elf64_Ehdr{.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
                          .e_type = ET_EXEC,
                          .e_machine = EM_CUDA,
                          .e_version = EV_CURRENT,
                          .e_shoff = sizeof(Elf64_Ehdr) + contents.size(),
                          .e_ehsize = sizeof(Elf64_Ehdr),
                          .e_shentsize = sizeof(Elf64_Shdr),
                          .e_shnum = static_cast<Elf64_Half>(table.size()),
                          .e_shstrndx = static_cast<Elf64_Half>(table.size() - 1)});
    file += contents;
    for (const Elf64_Shdr& header : table) append_raw(file, header);
    return file;
}

Image image_of(const ptx::Module& module) {
    Assembler assembler(module);
    if (!assembler.sections().contains(".debug_info")) return {};
    return {object_file(assembler.sections()), assembler.take_symbols()};
}

}  // namespace ww::debug
