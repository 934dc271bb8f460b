#include "check/bounds.hpp"

#include <algorithm>

namespace ww::check {
namespace {

using ptx::Space;

/// In the visit's own addresses. Nothing if its address could come from several, or from anywhere.
std::optional<checks::Extent> array_of(const Stage& stage, const Visit& visit, uint32_t frame) {
    const Script::Reach& reach = stage.script.reaches[visit.instruction];
    if (visit.space == Space::shared && reach.shared != Script::kNone)
        return checks::Extent{stage.script.shared[reach.shared].offset, stage.shared[reach.shared].bytes};
    if (visit.space == Space::local && reach.local.bytes > 0)
        return checks::Extent{frame + reach.local.offset, reach.local.bytes};
    const Contents::Buffer* buffer = stage.targets[visit.instruction].buffer;
    if (visit.space == Space::global && buffer != nullptr) return checks::Extent{buffer->base, buffer->bytes};
    return std::nullopt;
}

}  // namespace

void check_bounds(const Stage& stage, uint64_t block, const Visit& visit, uint32_t frame, Trespasses& found) {
    const std::optional<checks::Extent> array = array_of(stage, visit, frame);
    if (!array) return;
    const auto length = static_cast<int64_t>(array->bytes);
    const uint64_t kept = visit.space == Space::global ? UINT64_MAX : UINT32_MAX;
    const Script::Reach& reach = stage.script.reaches[visit.instruction];
    const int64_t room = length - (reach.end - reach.lowest);
    const uint64_t start = array->offset - static_cast<uint64_t>(reach.lowest);
    LaneMask outside = room < 0 ? kAllLanes : 0;
    for (uint32_t lane = 0; lane < kWarpSize; ++lane)
        outside |= ((visit.addresses[lane] - start) & kept) > static_cast<uint64_t>(room) ? 1U << lane : 0;

    const auto check = [&](uint32_t instruction, int64_t shift) {
        for_each_lane(outside & visit.lanes, [&](uint32_t lane) {
            const uint64_t address =
                visit.space == Space::global ? visit.addresses[lane] : static_cast<uint64_t>(visit.offset(lane));
            const int64_t offset = static_cast<int64_t>(address - array->offset) + shift;
            const int64_t end = offset + stage.script.code.instructions[instruction].bytes;
            // A pointer to the end of one buffer can look like the start of the next.
            if ((offset >= 0 && end <= length) ||
                (visit.space == Space::global && offset < 0 && stage.contents.find(address) != nullptr))
                return;
            Trespass& trespass = found[instruction];
            trespass.reach = std::max(trespass.reach, end);
            if (trespass.count++ > 0) return;
            trespass.space = visit.space;
            trespass.array = *array;
            trespass.witness = stage.witness(block, visit.thread(lane), instruction, visit.captured(lane, shift));
        });
    };
    if ((outside & visit.lanes) == 0) return;
    check(visit.instruction, 0);
    for (const auto& [instruction, shift] : stage.script.code.instructions[visit.instruction].followers)
        check(instruction, shift);
}

void add_trespasses(Trespasses& all, const Trespasses& later) {
    for (const auto& [instruction, trespass] : later) {
        const auto [entry, is_new] = all.try_emplace(instruction, trespass);
        if (is_new) continue;
        entry->second.count += trespass.count;
        entry->second.reach = std::max(entry->second.reach, trespass.reach);
    }
}

}  // namespace ww::check
