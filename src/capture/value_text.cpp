#include "capture/value_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/half.hpp"

namespace ww::values {
namespace {

std::string float_text(Scalar type, uint64_t bits, std::optional<int> digits) {
    const double number = type.number(bits);
    if (std::isnan(number)) return "nan";
    if (digits) {
        // 12,345 is shorter whole than as 1.23e+04.
        constexpr double kLongestWhole = 1e7;
        const bool is_whole = std::abs(number) >= std::pow(10.0, *digits) && std::abs(number) < kLongestWhole;
        return is_whole ? fmt::format("{:.0f}", number) : fmt::format("{:.{}g}", number, *digits);
    }
    if (type.bytes == 8) return fmt::format("{}", number);
    if (type.bytes == 4) return fmt::format("{}", static_cast<float>(number));
    const FloatFormat format = type.kind == Scalar::Kind::brain_float ? kBrainFloat : kHalf;
    for (int fewest = 1;; ++fewest) {
        const std::string text = float_text(type, bits, fewest);
        if (narrow_float(std::stod(text), format) == narrow_float(number, format)) return text;
    }
}

std::string pointer_text(const Trace& trace, uint64_t address, bool is_reference) {
    const std::string address_of_it = is_reference ? "" : "&";
    if (address == 0) return "nullptr";
    if (points_to_part(address)) {
        const uint32_t part = static_cast<uint32_t>(address) & ~kWholeVariable;
        if (part >= trace.parts.size()) return tr("(local memory)");
        const bool is_whole = (address & kWholeVariable) != 0;
        return address_of_it + (is_whole ? trace.variables[trace.parts[part].variable].name : trace.name_of(part));
    }
    const std::optional<Cell> cell = cell_at(trace, address);
    if (!cell) return fmt::format("{:#x}", address);
    const Array& array = trace.arrays[cell->array];
    if (const uint64_t odd = address - address_of(trace, *cell); odd != 0)
        return fmt::format("(char*)&{} + {}", name_of(trace, *cell), odd);
    if (is_reference || array.is_single || array.extents.size() > 1 || cell->field != 0)
        return address_of_it + name_of(trace, *cell);
    if (cell->element == 0) return name_of(array);
    return fmt::format("{} {} {}", name_of(array), cell->element < 0 ? '-' : '+', std::abs(cell->element));
}

}  // namespace

std::optional<Cell> cell_at(const Trace& trace, uint64_t address) {
    const std::optional<uint32_t> number = trace.array_at(address);
    if (!number) return std::nullopt;
    const Array& array = trace.arrays[*number];
    const auto offset = static_cast<int64_t>(address - array.base);
    const int64_t size = array.element_bytes;
    const int64_t within = (offset % size + size) % size;
    const auto after = std::ranges::upper_bound(array.fields, within, {}, &Field::offset);
    const auto field = static_cast<uint32_t>(std::max<ptrdiff_t>(after - array.fields.begin() - 1, 0));
    return Cell{*number, (offset - within) / size, field};
}

uint64_t address_of(const Trace& trace, const Cell& cell) {
    const Array& array = trace.arrays[cell.array];
    return array.base + static_cast<uint64_t>(cell.element) * array.element_bytes + array.fields[cell.field].offset;
}

Scalar type_of(const Trace& trace, const Cell& cell) { return trace.arrays[cell.array].fields[cell.field].type; }

bool is_inside(const Trace& trace, const Cell& cell) {
    const Array& array = trace.arrays[cell.array];
    return cell.element >= -static_cast<int64_t>(array.bytes_before / array.element_bytes) &&
           cell.element < static_cast<int64_t>(array.elements());
}

double rounding_of(Scalar type) {
    if (type.bytes == 2) return type.kind == Scalar::Kind::brain_float ? 3e-2 : 4e-3;
    return type.bytes == 4 ? 1e-4 : 1e-10;
}

std::string name_of(const Array& array) {
    if (!array.name.empty()) return array.name;
    return array.ordinal > 0 ? tr("(buffer {number})", array.ordinal) : tr("(unnamed)");
}

std::string name_of(const Trace& trace, const Cell& cell) {
    const Array& array = trace.arrays[cell.array];
    std::string indices = array.fields[cell.field].path;
    int64_t rest = cell.element;
    for (size_t axis = array.extents.size(); axis-- > 1;) {
        const auto extent = static_cast<int64_t>(array.extents[axis]);
        indices.insert(0, fmt::format("[{}]", rest % extent));
        rest /= extent;
    }
    if (!array.is_single || rest != 0) indices.insert(0, fmt::format("[{}]", rest));
    return name_of(array) + indices;
}

std::string text_of(const Trace& trace, Scalar type, uint64_t bits, std::optional<int> digits) {
    using enum Scalar::Kind;
    if (type.is_float()) return float_text(type, bits, digits);
    if (type.is_address()) return pointer_text(trace, bits, type.kind == reference);
    if (type.kind == boolean) return type.integer(bits) != 0 ? "true" : "false";
    return type.kind == signed_integer ? std::to_string(type.integer(bits))
                                       : std::to_string(static_cast<uint64_t>(type.integer(bits)));
}

}  // namespace ww::values
