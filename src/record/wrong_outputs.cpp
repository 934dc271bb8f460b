#include "record/wrong_outputs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <map>

#include "base/log.hpp"
#include "capture/amounts.hpp"
#include "capture/note.hpp"
#include "capture/value_text.hpp"
#include "check/atlas.hpp"

namespace ww {
namespace {

constexpr size_t kMostWriters = 1024;
constexpr size_t kMostWrongExtents = 1 << 14;

/// Finds, in a capture's events, who wrote the wrong elements of an array.
class WriterSearch {
public:
    WriterSearch(const Capture& capture, const values::Array& array, const Mismatch& mismatch)
        : array_(array), is_unwritten_(mismatch.is_wrong), mismatch_(mismatch) {
        for (const Launch& launch : capture.launches) {
            for (size_t warp = 0; warp < launch.warps.size(); ++warp) {
                for (const Event& event : launch.events_of(launch.warps[warp])) add(launch, warp, event);
            }
        }
    }

    uint64_t unwritten() const { return static_cast<uint64_t>(std::ranges::count(is_unwritten_, true)); }
    /// The last to write the first wrong element that any did; null if none did.
    const Launch* launch() const { return writers_.empty() ? nullptr : writers_.begin()->second.first; }

    /// Of that launch, by ascending element.
    std::vector<checks::Witness> witnesses() const {
        std::vector<checks::Witness> all;
        for (const auto& [element, writer] : writers_) {
            if (writer.first == launch()) all.push_back(writer.second);
        }
        return all;
    }

private:
    void add(const Launch& launch, size_t warp, const Event& event) {
        if (launch.site_of(event).kind != SiteKind::access) return;
        for (uint32_t site = event.site; site <= event.site + launch.site_of(event).access.followers; ++site) {
            const Access& access = launch.sites[site].access;
            if (access.operation == Operation::load) continue;
            for_each_lane(event.active, [&](uint32_t lane) {
                const uint64_t offset =
                    event.address() + launch.patterns[event.pattern][lane] + access.offset - array_.base;
                if (offset >= array_.bytes) return;
                const uint64_t end = std::min(offset + access.bytes, array_.bytes);
                for (uint64_t element = offset / array_.element_bytes; element * array_.element_bytes < end;
                     ++element) {
                    if (!mismatch_.is_wrong[element]) continue;
                    is_unwritten_[element] = false;
                    if (writers_.size() == kMostWriters && element > writers_.rbegin()->first) continue;
                    const uint32_t warps = launch.shape.warps_per_block();
                    const checks::Witness witness{.block = launch.blocks[warp / warps].index,
                                                  .thread = static_cast<uint32_t>(warp % warps) * kWarpSize + lane,
                                                  .line = launch.sites[site].where,
                                                  .called_from = launch.sites[site].called_from,
                                                  .operation = access.operation,
                                                  .offset = std::max(offset, element * array_.element_bytes),
                                                  .bytes = std::min<uint32_t>(access.bytes, array_.element_bytes)};
                    writers_[element] = {&launch, witness};
                    if (writers_.size() > kMostWriters) writers_.erase(std::prev(writers_.end()));
                }
            });
        }
    }

    const values::Array& array_;
    std::vector<bool> is_unwritten_;
    const Mismatch& mismatch_;
    std::map<uint64_t, std::pair<const Launch*, checks::Witness>> writers_;  ///< of the first wrong elements
};

bool has_every_store(const Capture& capture) {
    return std::ranges::all_of(
               capture.unrecorded,
               [](const Unrecorded& launch) { return launch.cause == Unrecorded::Cause::invalid; }) &&
           std::ranges::all_of(capture.launches, [](const Launch& launch) {
               return launch.level == ProbeLevel::memory && launch.has_every_event() &&
                      launch.later_launches == 0 && !launch.has_unseen_accesses();
           });
}

std::vector<checks::Extent> wrong_extents(const Mismatch& mismatch, uint64_t element_bytes) {
    std::vector<checks::Extent> extents;
    for (uint64_t element = 0; element < mismatch.is_wrong.size(); ++element) {
        if (!mismatch.is_wrong[element]) continue;
        if (element > 0 && mismatch.is_wrong[element - 1]) {
            extents.back().bytes += element_bytes;
        } else if (extents.size() < kMostWrongExtents) {
            extents.push_back({element * element_bytes, element_bytes});
        } else {
            break;
        }
    }
    return extents;
}

Message first_difference(const values::Array& array, const Path& file, const Mismatch& mismatch) {
    const values::Trace trace{.arrays = {array}};
    const std::string element =
        values::name_of(trace, values::cell_at(trace, array.base + mismatch.first_offset).value_or(values::Cell{}));
    Message first = note("expect.differs", element, mismatch.value, file.filename(), mismatch.expected);
    if (mismatch.elements == 1 || mismatch.largest == 0) return first;
    return note("expect.largest", first, fmt::format("{:.3g}", static_cast<double>(mismatch.largest)));
}

checks::Incident wrong_output(const Capture& capture, const OutputFiles::Expectation& expectation,
                              const Mismatch& mismatch, const Bytes& output, uint64_t address) {
    const auto& [file, reference] = expectation;
    checks::Incident incident{.check = checks::Check::expected_outputs,
                              .memory = check::untyped_array(address, output.size(), file.type.size()),
                              .extents = wrong_extents(mismatch, file.type.size()),
                              .elements = mismatch.elements};
    check::give_type(incident.memory, file.type.name());
    incident.memory.name = file.buffer;
    incident.memory.extents = reference.extents();
    incident.what = first_difference(incident.memory, file.path, mismatch);

    const WriterSearch search(capture, incident.memory, mismatch);
    if (search.unwritten() > 0)
        incident.cause =
            has_every_store(capture) ? note("expect.unwritten", search.unwritten()) : note("expect.untraced");
    incident.witnesses = search.witnesses();
    for (checks::Witness& witness : incident.witnesses) {
        // What an atomic left is the work of many.
        witness.has_value = witness.operation == Operation::store;
        if (witness.has_value)
            std::memcpy(&witness.value, &output[witness.offset],
                        std::min<uint64_t>({witness.bytes, sizeof witness.value, output.size() - witness.offset}));
    }
    if (capture.launches.empty()) return incident;
    const Launch& launch = search.launch() != nullptr ? *search.launch() : capture.launches.back();
    incident.line = incident.witnesses.empty() ? launch.definition : incident.witnesses[0].line;
    incident.ordinal = launch.ordinal;
    incident.kernel = launch.kernel;
    incident.shape = launch.shape;
    return incident;
}

}  // namespace

void check_expectations(const OutputFiles& files, const Outputs& outputs, const std::vector<Bytes>& parameters,
                        Capture& capture) {
    for (const OutputFiles::Expectation& expectation : files.expectations()) {
        const OutputFiles::File& file = expectation.file;
        const Bytes& output = outputs.at(file.argument);
        capture.checks.add({.coverage = {{checks::Check::expected_outputs}}});
        if (const auto mismatch = expectation.reference.compare(output)) {
            capture.checks.incidents.push_back(
                wrong_output(capture, expectation, *mismatch, output, pointer_in(parameters.at(file.argument))));
        } else {
            log::info(say("expect.agrees", "{buffer} agrees with {file}: {elements} compared", file.buffer,
                          file.path, amount::elements(output.size() / file.type.size())));
        }
    }
}

}  // namespace ww
