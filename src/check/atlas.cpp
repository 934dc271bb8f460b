#include "check/atlas.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "check/declared_arrays.hpp"
#include "kernel/regions.hpp"
#include "source/index.hpp"

namespace ww::check {
namespace {

using values::Array;

void give_element(Array& array, ElementType element) {
    static_assert(static_cast<int>(ElementType::Kind::brain_float) ==
                  static_cast<int>(values::Scalar::Kind::brain_float));
    const values::Scalar scalar{static_cast<values::Scalar::Kind>(element.kind),
                                static_cast<uint8_t>(element.bytes)};
    array.element_bytes = element.size();
    array.fields.clear();
    for (uint32_t i = 0; i < element.components; ++i)
        array.fields.push_back(
            {element.components > 1 ? std::string{'.', "xyzw"[i]} : "", i * element.bytes, scalar});
}

/// "float" of "const float* __restrict__".
std::string pointee_of(std::string_view type) {
    std::vector<std::string> words;
    for (const std::string_view word : split(type.substr(0, type.find('*')), ' ')) {
        if (!word.empty() && word != "const" && word != "volatile") words.emplace_back(word);
    }
    return join(words, " ");
}

/// As the source declares it, if that agrees with its size.
void give_declaration(Array& array, const std::vector<SourceFile>& sources, SourceLine kernel) {
    for (const DeclaredArray& declared : common_arrays_named(sources, array.name, kernel)) {
        Array typed = array;
        if (!give_type(typed, declared.type)) continue;
        uint64_t row = 1;
        for (size_t axis = 1; axis < declared.extents.size(); ++axis)
            row = saturating_mul(row, declared.extents[axis]);
        const bool is_sized = declared.extents.empty() || declared.extents[0] != 0;
        const uint64_t rows = declared.extents.empty() ? 1 : declared.extents[0];
        if (row != 0 && is_sized && saturating_mul(rows, row) != typed.elements()) continue;
        typed.is_single = declared.extents.empty();
        if (row != 0 && row <= typed.elements() && (is_sized || row > 1)) typed.extents = declared.extents;
        if (!typed.extents.empty()) typed.extents[0] = typed.elements() / row;
        array = std::move(typed);
        return;
    }
}

bool is_typed(const Array& array) { return !array.type.empty() || array.element_bytes > 1; }

}  // namespace

Array untyped_array(uint64_t base, uint64_t bytes, uint32_t element_bytes) {
    Array array{
        .space = is_shared(base) ? Array::Space::shared : Array::Space::global, .base = base, .bytes = bytes};
    const uint32_t size = std::has_single_bit(element_bytes) ? std::min(element_bytes, 8U) : 1;
    give_element(array, {ElementType::Kind::unsigned_integer, size});
    return array;
}

bool give_type(Array& array, std::string_view type) {
    const std::optional<ElementType> element = parse_element_type(type);
    if (!element) return false;
    give_element(array, *element);
    array.type = type;
    return true;
}

Atlas::Atlas(const Facts& facts, std::vector<Allocation> allocations, std::vector<Region> shared)
    : facts_(facts), allocations_(std::move(allocations)), shared_(std::move(shared)) {}

Array Atlas::array_of(const Region& shared, uint32_t access_bytes) const {
    // The second run's build lays shared memory out in its own way.
    if (facts_.launch != nullptr) {
        for (Array known : facts_.launch->values.arrays) {
            if (known.space != Array::Space::shared || known.name != shared.name || known.bytes != shared.bytes ||
                known.type.empty())
                continue;
            known.base = shared.base;
            return known;
        }
    }
    Array array = untyped_array(shared.base, shared.bytes, access_bytes);
    array.name = shared.name;
    give_declaration(array, facts_.sources, facts_.signature.definition);
    return array;
}

Array Atlas::own_array(checks::Extent extent, const checks::Witness& user) const {
    Array array = untyped_array(extent.offset, extent.bytes, user.bytes);
    array.space = Array::Space::local;
    if (!user.line.known()) return array;
    // The code has no names for them. So it is one of that size, but for padding, which the line mentions.
    constexpr uint64_t kMostPadding = 16;
    const source::Index text(facts_.sources[user.line.file].text);
    std::vector<Array> fitting;
    for (const DeclaredArray& declared : own_arrays_around(facts_.sources, user.line)) {
        Array typed = array;
        if (!give_type(typed, declared.type)) continue;
        typed.name = declared.name;
        typed.extents = declared.extents;
        typed.bytes = typed.element_bytes;
        for (const uint64_t length : declared.extents) typed.bytes = saturating_mul(typed.bytes, length);
        if (typed.bytes == 0) {
            typed.bytes = extent.bytes;
            typed.extents.clear();
        }
        const auto names_it = [&](const source::Token& token) {
            return token.line == user.line.line && token.is(declared.name);
        };
        if (extent.bytes - typed.bytes < kMostPadding && std::ranges::any_of(text.tokens(), names_it))
            fitting.push_back(std::move(typed));
    }
    return fitting.size() == 1 ? fitting[0] : array;
}

Array Atlas::global_array(const Allocation& allocation, uint64_t address, uint32_t access_bytes) const {
    Array array = untyped_array(allocation.base, allocation.bytes, access_bytes);
    if (!allocation.name.empty()) {
        array.name = source_name(allocation.name);
        give_declaration(array, facts_.sources, facts_.signature.definition);
        return array;
    }
    // It begins where the nearest parameter points, and ends where the next does.
    uint64_t end = allocation.base + allocation.bytes;
    const Parameter* owner = nullptr;
    for (size_t i = 0; i < std::min(facts_.signature.parameters.size(), facts_.parameters.size()); ++i) {
        const uint64_t start = pointer_in(facts_.parameters[i]);
        if (!facts_.signature.parameters[i].is_pointer || start - allocation.base >= allocation.bytes) continue;
        if (start > address) {
            end = std::min(end, start);
        } else if (owner == nullptr || start > array.base) {
            owner = &facts_.signature.parameters[i];
            array.base = start;
        }
    }
    array.bytes = end - array.base;
    if (owner == nullptr) return array;
    array.name = owner->name;
    if (owner->element) give_element(array, *owner->element);
    if (owner->element) array.type = pointee_of(owner->type);
    return array;
}

Array Atlas::array_at(uint64_t address, uint32_t access_bytes) const {
    for (const Region& region : shared_) {
        if (region.contains(address)) return array_of(region, access_bytes);
    }
    if (facts_.launch != nullptr && !is_shared(address)) {
        for (const Array& known : facts_.launch->values.arrays) {
            if (address - known.base < known.bytes && !known.name.empty() && is_typed(known)) return known;
        }
    }
    for (const Allocation& allocation : allocations_) {
        if (address - allocation.base < allocation.bytes) return global_array(allocation, address, access_bytes);
    }
    return untyped_array(address, 0, access_bytes);
}

void Atlas::place(checks::Incident& incident) const {
    if (!incident.witnesses.empty())
        place_in(incident, array_at(incident.witnesses[0].offset, incident.witnesses[0].bytes));
}

void place_in(checks::Incident& incident, Array memory) {
    for (checks::Witness& witness : incident.witnesses) witness.offset -= memory.base;
    std::vector<checks::Extent> inside;
    for (const checks::Extent& extent : incident.extents) {
        const uint64_t from = std::max(extent.offset, memory.base);
        const uint64_t to = std::min(extent.offset + extent.bytes, memory.base + memory.bytes);
        if (from < to) inside.push_back({from - memory.base, to - from});
    }
    incident.extents = std::move(inside);
    incident.memory = std::move(memory);
}

}  // namespace ww::check
