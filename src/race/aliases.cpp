#include "race/aliases.hpp"

#include <algorithm>

namespace ww::race {

Aliases::Aliases(const Code& code) : code_(code) {
    for (const Instruction& instruction : code.instructions) {
        if (instruction.extern_array != 0) cell_bytes_ = std::clamp<uint32_t>(instruction.bytes, 1, cell_bytes_);
    }
}

void Aliases::add(const Side& side, uint64_t address) {
    const Instruction& instruction = code_.instructions[side.instruction];
    const uint32_t name = instruction.extern_array;
    if (instruction.operation != Operation::store) read_.insert(name);
    constexpr uint64_t kMostBytes = 256 << 10;
    for (uint64_t byte = address; byte < address + instruction.bytes; byte += cell_bytes_) {
        const uint64_t offset = byte - shared_address(0);
        if (offset >= kMostBytes) return;
        if (offset / cell_bytes_ >= cells_.size()) cells_.resize(offset / cell_bytes_ + 1);
        Cell& cell = cells_[offset / cell_bytes_];
        const auto own = std::ranges::find(cell, name, [&](const Side& write) { return name_of(write); });
        if (instruction.operation != Operation::store && !cell.empty() && name_of(cell.back()) != name) {
            const uint32_t other = name_of(cell.back());
            if (own != cell.end()) {
                suspects_.try_emplace({name, other}, Alias{*own, cell.back(), side, byte});
            } else {
                views_.insert(std::minmax(name, other));
            }
        }
        if (instruction.is_load()) continue;
        if (own != cell.end()) cell.erase(own);
        cell.push_back(side);
    }
}

std::optional<Alias> Aliases::found() const {
    for (const auto& [names, alias] : suspects_) {
        if (read_.contains(names.second) && !views_.contains(std::minmax(names.first, names.second))) return alias;
    }
    return std::nullopt;
}

}  // namespace ww::race
