#include <algorithm>

#include "capture/validate.hpp"

namespace ww {
namespace {

using values::kNone;

bool is_scalar(values::Scalar type) {
    return type.kind <= values::Scalar::Kind::reference && std::has_single_bit(type.bytes) && type.bytes <= 8 &&
           (!type.is_float() || type.bytes >= 2);
}

void validate_tables(const Capture& capture, const values::Trace& trace) {
    for (size_t s = 0; s < trace.scopes.size(); ++s) {
        require(trace.scopes[s].parent == kNone || trace.scopes[s].parent < s, "scope");
        validate_line(capture, trace.scopes[s].called_from);
    }
    for (const values::Variable& variable : trace.variables) {
        require(variable.scope < trace.scopes.size(), "variable");
        validate_line(capture, variable.declared);
    }
    require(std::ranges::is_sorted(trace.parts, {}, &values::Part::variable), "order of parts");
    for (const values::Part& part : trace.parts)
        require(part.variable < trace.variables.size() && is_scalar(part.field.type), "part");
    for (const values::Place& place : trace.places) {
        require(place.scope < trace.scopes.size(), "place");
        validate_line(capture, place.line);
    }
    std::ranges::for_each(trace.arrays, validate_array);
}

void validate_steps(const values::Trace& trace, const values::Warp& warp, LaneMask lanes) {
    require(!warp.frames.empty() && warp.frames[0] == values::Frame{}, "first frame");
    for (size_t f = 1; f < warp.frames.size(); ++f)
        require(warp.frames[f].caller < f && warp.frames[f].place < trace.places.size(), "frame");
    for (const values::Gap& gap : warp.gaps) {
        require(gap.passes > 0 && (gap.passes | gap.first_pass) >> 48 == 0, "gap");
        for (const uint32_t array : gap.arrays_written) require(array < trace.arrays.size(), "gap");
    }
    require(warp.steps.empty() ? warp.records.empty() : warp.steps[0].first_record == 0, "first step");
    values::Step previous;
    for (const values::Step& step : warp.steps) {
        require(step.place < trace.places.size() && step.frame < warp.frames.size() && step.lanes != 0 &&
                    (step.lanes & ~lanes) == 0 && (step.gap == kNone || step.gap < warp.gaps.size()),
                "step");
        require(previous.first_record <= step.first_record && step.first_record <= warp.records.size() &&
                    previous.phase <= step.phase,
                "order of steps");
        previous = step;
    }
}

void validate_records(const values::Trace& trace, const values::Warp& warp, LaneMask lanes) {
    using Kind = values::Record::Kind;
    require(std::ranges::is_sorted(warp.records, {}, &values::Record::first_source) &&
                std::ranges::is_sorted(warp.records, {}, &values::Record::order) &&
                (warp.records.empty() || warp.records.back().first_source <= warp.sources.size()),
            "order of records");
    for (size_t r = 0; r < warp.records.size(); ++r) {
        const values::Record& record = warp.records[r];
        require(record.kind <= Kind::atomic && is_scalar(record.type) && record.lanes != 0 &&
                    (record.lanes & ~lanes) == 0 && record.place < trace.places.size() &&
                    record.frame < warp.frames.size(),
                "record");
        require(record.kind == Kind::assign ? record.part < trace.parts.size() : record.part == kNone,
                "assignment");
        for (const values::Source& source : warp.sources_of(r))
            require(source.record < r && (source.lanes & ~warp.records[source.record].lanes) == 0, "source");
        if (record.kind != Kind::shuffle) continue;
        for_each_lane(record.lanes, [&](uint32_t lane) {
            require(warp.read(record, lane, values::Column::address) < kWarpSize, "shuffle");
        });
    }
}

}  // namespace

void validate_array(const values::Array& array) {
    constexpr uint64_t kMostBytes = uint64_t{1} << 48;
    require(array.bytes <= kMostBytes && array.base < uint64_t{1} << 63 && array.element_bytes > 0, "array");
    require(array.bytes_before <= std::min(array.base, kMostBytes), "array");
    require(!array.fields.empty() && std::ranges::is_sorted(array.fields, {}, &values::Field::offset), "element");
    for (const values::Field& field : array.fields)
        require(is_scalar(field.type) && field.offset < array.element_bytes, "field");
    uint64_t elements = 1;
    for (const uint64_t extent : array.extents) elements = saturating_mul(elements, extent);
    require(elements > 0 && elements <= kMostBytes, "extent");
}

void validate_values(const Capture& capture, const Launch& launch) {
    const values::Trace& trace = launch.values;
    validate_tables(capture, trace);
    for (const values::MatrixUse& use : trace.matrices) {
        require(use.fragments.size() == (use.kind == values::MatrixUse::Kind::product ? 4 : 1) &&
                    std::ranges::all_of(use.fragments, &values::Fragment::is_sound) &&
                    trace.find_block(use.block) != nullptr && use.warp < launch.shape.warps_per_block() &&
                    (!use.line.known() || use.line.file < capture.sources.size()),
                "matrix");
    }
    for (size_t b = 0; b < trace.blocks.size(); ++b) {
        const values::Block& block = trace.blocks[b];
        require(launch.find_block(block.index) && (b == 0 || trace.blocks[b - 1].index < block.index),
                "block of values");
        for (uint32_t w = 0; w < block.warps.size(); ++w) {
            validate_steps(trace, block.warps[w], launch.shape.lanes_of(w));
            validate_records(trace, block.warps[w], launch.shape.lanes_of(w));
        }
    }
}

}  // namespace ww
