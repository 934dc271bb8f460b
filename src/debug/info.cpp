#include "debug/info.hpp"

#include <libelf.h>

#include <cstring>
#include <map>

#include "base/error.hpp"
#include "debug/described.hpp"
#include "debug/die.hpp"
#include "debug/image.hpp"
#include "kernel/regions.hpp"
#include "source/pins.hpp"

namespace ww::debug {
namespace {

constexpr int kMostNesting = 256;

/// NVIDIA's DW_AT_address_class for a thread's own memory and for a kernel's parameters.
constexpr uint64_t kLocalClass = 6;
constexpr uint64_t kParameterClass = 7;

/// Its number is its name in ASCII: 0x257231 is "%r1".
std::string register_name(uint64_t number) {
    std::string name;
    for (; number != 0; number >>= 8) name.insert(name.begin(), static_cast<char>(number));
    return name;
}

struct Location {
    std::optional<uint32_t> from;  ///< a statement; nothing if it holds everywhere
    std::span<const Dwarf_Op> ops;
};

std::vector<Location> locations_of(const Die& variable) {
    std::vector<Location> locations;
    std::optional<Dwarf_Attribute> attribute = variable.attribute(DW_AT_location);
    if (!attribute) return locations;
    Dwarf_Addr base = 0;
    Dwarf_Addr start = 0;
    Dwarf_Addr end = 0;
    Dwarf_Op* ops = nullptr;
    size_t count = 0;
    for (ptrdiff_t at = 0; (at = dwarf_getlocations(&*attribute, at, &base, &start, &end, &ops, &count)) > 0;) {
        if (count == 0) continue;
        locations.push_back(
            {start == 0 ? std::nullopt : std::optional(CodeAddress::unpacked(start).statement), {ops, count}});
    }
    return locations;
}

std::optional<uint64_t> constant_of(const Die& variable) {
    std::optional<Dwarf_Attribute> attribute = variable.attribute(DW_AT_const_value);
    Dwarf_Block block;
    if (!attribute || dwarf_formblock(&*attribute, &block) != 0) return variable.number(DW_AT_const_value);
    uint64_t bits = 0;
    std::memcpy(&bits, block.data, std::min<size_t>(block.length, sizeof bits));
    return bits;
}

}  // namespace

class Info::Reader {
public:
    Reader(const ptx::Module& module, const FileMap& files)
        : module_(module), files_(files), image_(image_of(module)) {
        if (image_.elf.empty()) return;
        elf_version(EV_CURRENT);
        elf_.reset(elf_memory(image_.elf.data(), image_.elf.size()));
        dwarf_.reset(dwarf_begin_elf(elf_.get(), DWARF_C_READ, nullptr));
        if (!dwarf_) reject(verbatim(dwarf_errmsg(-1)));
        Dwarf_CU* unit = nullptr;
        Dwarf_Die top;
        while (dwarf_get_units(dwarf_.get(), unit, &unit, nullptr, nullptr, &top, nullptr) == 0) index(Die(top), 0);
    }

    bool empty() const { return functions_.empty(); }

    std::vector<Scope> scopes_of(const ptx::Function& function) const {
        std::vector<Scope> scopes;
        const auto found = functions_.find(static_cast<uint32_t>(&function - module_.functions.data()));
        if (found != functions_.end()) read_scope(found->second, {.is_kernel = function.is_kernel}, scopes);
        return scopes;
    }

    std::optional<Static> find_static(const ptx::Variable& variable) const {
        const auto found = statics_.find(variable.name);
        if (found == statics_.end()) return find_witness(variable);
        const std::optional<Die> type = found->second.type();
        return type ? std::optional(Static{found->second.name(), element_layout(*type)}) : std::nullopt;
    }

private:
    struct Around {
        uint32_t scope = values::kNone;
        bool is_users = false;
        bool is_kernel = false;
        int depth = 0;
    };

    struct Witness {
        std::string function;  ///< its symbol, without the _Z
        Die pointer;
    };

    /// A static variable's symbol begins with its function's.
    std::optional<Static> find_witness(const ptx::Variable& variable) const {
        const std::string name = source_name(variable.name);
        std::optional<Static> found;
        for (auto [entry, end] = witnesses_.equal_range(name); entry != end; ++entry) {
            const std::optional<Die> pointer = entry->second.pointer.type();
            const std::optional<Die> type = pointer ? pointer->type() : std::nullopt;
            if (!type || layout_of(*type, false).bytes != variable.bytes()) continue;
            if (!found || variable.name.find(entry->second.function) != std::string::npos)
                found = Static{name, element_layout(*type)};
        }
        return found;
    }

    std::string symbol_in(const Location& location) const {
        const Dwarf_Op& op = location.ops.front();
        return op.atom == DW_OP_addr && op.number - 1 < image_.symbols.size() ? image_.symbols[op.number - 1] : "";
    }

    static bool is_static(const Die& variable) {
        const uint64_t space = variable.number(DW_AT_address_class).value_or(0);
        const std::vector<Location> locations = locations_of(variable);
        return space != kLocalClass && space != kParameterClass && !locations.empty() &&
               locations.front().ops.front().atom == DW_OP_addr;
    }

    void index(const Die& die, int depth, std::string_view function = {}) {
        Dwarf_Addr start = 0;
        if (die.tag() == DW_TAG_subprogram && dwarf_lowpc(die.raw(), &start) == 0) {
            const uint32_t number = CodeAddress::unpacked(start).function;
            functions_.emplace(number, die);
            if (number < module_.functions.size()) function = module_.functions[number].name;
        }
        if (const std::string name = die.name(); name.starts_with(source::kWitnessPrefix))
            witnesses_.emplace(name.substr(source::kWitnessPrefix.size()),
                               Witness{std::string(function.substr(function.starts_with("_Z") ? 2 : 0)), die});
        if (die.tag() == DW_TAG_variable && is_static(die))
            statics_.emplace(symbol_in(locations_of(die).front()), die);
        if (depth == kMostNesting) return;
        for (const Die& child : die.children()) index(child, depth + 1, function);
    }

    SourceLine line_in(const Die& die, unsigned file_attribute, unsigned line_attribute) const {
        const auto file = files_.find(static_cast<uint32_t>(die.number(file_attribute).value_or(0)));
        if (file == files_.end()) return {};
        return {file->second, static_cast<uint32_t>(die.number(line_attribute).value_or(0))};
    }

    Variable read_variable(const Die& die, const Die& type, bool is_kernels) const {
        const bool is_parameter = die.tag() == DW_TAG_formal_parameter;
        Variable variable{.name = die.name(),
                          .declared = line_in(die, DW_AT_decl_file, DW_AT_decl_line),
                          .is_parameter = is_parameter,
                          .layout = layout_of(type, is_parameter && is_kernels),
                          .constant = constant_of(die)};
        for (const Location& location : locations_of(die)) {
            const std::span<const Dwarf_Op> ops = location.ops;
            if (ops[0].atom == DW_OP_regx && ops.size() == 1)
                variable.holders.push_back({register_name(ops[0].number), location.from});
            if (ops[0].atom != DW_OP_addr) continue;
            variable.symbol = symbol_in(location);
            if (ops.size() > 1 && ops[1].atom == DW_OP_plus_uconst) variable.offset = ops[1].number;
        }
        return variable;
    }

    void read_scope(const Die& die, Around around, std::vector<Scope>& scopes) const {
        const bool is_function = die.tag() != DW_TAG_lexical_block;
        if (is_function) around.is_users = line_in(die, DW_AT_decl_file, DW_AT_decl_line).known();
        Dwarf_Addr start = 0;
        Dwarf_Addr end = 0;
        if (around.is_users && dwarf_lowpc(die.raw(), &start) == 0 && dwarf_highpc(die.raw(), &end) == 0) {
            scopes.push_back(
                {{around.scope, is_function ? die.name() : "", line_in(die, DW_AT_call_file, DW_AT_call_line)},
                 CodeAddress::unpacked(start).statement,
                 CodeAddress::unpacked(end).statement});
            around.scope = static_cast<uint32_t>(scopes.size() - 1);
        }
        if (++around.depth == kMostNesting) return;
        for (const Die& child : die.children()) {
            const int tag = child.tag();
            if (tag == DW_TAG_lexical_block || tag == DW_TAG_inlined_subroutine) read_scope(child, around, scopes);
            if (tag != DW_TAG_variable && tag != DW_TAG_formal_parameter) continue;
            const std::optional<Die> type = child.type();
            if (!around.is_users || around.scope == values::kNone || !type || child.name().empty() ||
                is_static(child))
                continue;
            scopes[around.scope].variables.push_back(
                read_variable(child, *type, around.is_kernel && around.depth == 1));
        }
    }

    const ptx::Module& module_;
    const FileMap& files_;
    Image image_;
    std::unique_ptr<Elf, int (*)(Elf*)> elf_{nullptr, elf_end};
    std::unique_ptr<Dwarf, int (*)(Dwarf*)> dwarf_{nullptr, dwarf_end};
    std::map<uint32_t, Die> functions_;  ///< by their position in the module
    std::map<std::string, Die> statics_;
    std::multimap<std::string, Witness> witnesses_;
};

Info::Info(const ptx::Module& module, const FileMap& files, const Description::Twin* twin)
    : reader_(std::make_unique<Reader>(module, files)), files_(files), twin_(twin) {}

Info::~Info() = default;

bool Info::empty() const { return twin_ == nullptr && reader_->empty(); }

std::vector<Scope> Info::scopes_of(const ptx::Function& function) const {
    return twin_ != nullptr ? described_scopes(*twin_, function, files_) : reader_->scopes_of(function);
}

std::optional<Static> Info::find_static(const ptx::Variable& variable) const {
    if (twin_ == nullptr || !twin_->shared.contains(variable.name)) return reader_->find_static(variable);
    const Description::Item& array = twin_->shared.at(variable.name);
    return Static{array.name, described_layout(array.type, array.extents)};
}

}  // namespace ww::debug
