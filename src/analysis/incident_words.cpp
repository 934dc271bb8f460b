#include "analysis/incident_words.hpp"

#include "capture/value_text.hpp"

namespace ww {
namespace {

/// One array by itself, which is what the names and the values of cells are asked of.
struct LoneArray {
    LoneArray(const values::Array& array, uint64_t offset) {
        values::Array& own = trace.arrays.emplace_back(array);
        if (own.fields.empty()) own.fields.emplace_back();
        // Without values, a struct's size is not known, and its array is counted in the words that were accessed.
        if (own.type.empty() && !own.name.empty() && own.space == values::Array::Space::global)
            own.name = "((uint" + std::to_string(8 * own.element_bytes) + "_t*)" + own.name + ")";
        const int64_t size = own.element_bytes;
        const int64_t within = (static_cast<int64_t>(offset) % size + size) % size;
        cell.element = (static_cast<int64_t>(offset) - within) / size;
        while (cell.field + 1 < own.fields.size() && own.fields[cell.field + 1].offset <= within) ++cell.field;
        is_at_start = own.fields[cell.field].offset == within;
    }

    values::Trace trace;
    values::Cell cell;
    bool is_at_start = false;
};

}  // namespace

Message thread_name(const checks::Incident& incident, const checks::Witness& witness) {
    const Dim3 block = incident.shape.block;
    return say("name.thread", "thread {index}", index_text(block.index_of(witness.thread), block));
}

Message block_name(const checks::Incident& incident, const checks::Witness& witness) {
    const Dim3 grid = incident.shape.grid;
    return say("name.block", "block {index}", index_text(grid.index_of(witness.block), grid));
}

Message witness_name(const checks::Incident& incident, const checks::Witness& witness) {
    if (incident.shape.blocks() == 1) return thread_name(incident, witness);
    return say("name.thread-of-block", "{thread} of {block}", thread_name(incident, witness),
               block_name(incident, witness));
}

Message place_of(const Capture& capture, const checks::Witness& witness) {
    return capture.place_of(Site{.where = witness.line, .called_from = witness.called_from});
}

std::optional<size_t> warp_of(const Launch& launch, const checks::Witness& witness) {
    const std::optional<size_t> block = launch.find_block(witness.block);
    if (!block || witness.thread >= launch.shape.threads_per_block()) return std::nullopt;
    return *block * launch.shape.warps_per_block() + witness.thread / kWarpSize;
}

std::string element_name(const values::Array& array, uint64_t offset) {
    const LoneArray lone(array, offset);
    return values::name_of(lone.trace, lone.cell);
}

std::string whole_element_name(const values::Array& array, uint64_t offset) {
    values::Array plain = array;
    plain.fields.clear();
    return element_name(plain, offset);
}

Message extent_name(const values::Array& array, checks::Extent extent) {
    const std::string first = whole_element_name(array, extent.offset);
    const std::string last = whole_element_name(array, extent.offset + std::max<uint64_t>(extent.bytes, 1) - 1);
    if (first != last) return say("name.elements", "{first} to {last}", first, last);
    return verbatim(extent.bytes < array.element_bytes ? element_name(array, extent.offset) : first);
}

std::optional<std::string> value_text(const values::Array& array, const checks::Witness& witness) {
    constexpr int kDigits = 6;
    const LoneArray lone(array, witness.offset);
    const values::Scalar type = values::type_of(lone.trace, lone.cell);
    if (!witness.has_value || array.type.empty() || !lone.is_at_start || witness.bytes < type.bytes)
        return std::nullopt;
    return values::text_of(lone.trace, type, witness.value, kDigits);
}

}  // namespace ww
