#include "views/parts/picks.hpp"

#include "base/text.hpp"
#include "views/parts/clusters.hpp"
#include "views/parts/thread_facts.hpp"

namespace ww::viz {

namespace {

std::string seat_text(uint16_t sm, uint32_t slot) {
    return tr("SM {sm}, hardware slot {slot} (%warpid)", sm, slot);
}

std::string life_text(Nanoseconds start, Cycles length) {
    return tr("started at {start}, ran for {cycles}", start, length);
}

}  // namespace

Pick pick_sm(const SmSchedule& sm) {
    return {
        .tooltip = tr_n("SM {sm} ran {count} block in all", "SM {sm} ran {count} blocks in all", sm.sm, sm.blocks),
        .sm = sm.sm};
}

Pick pick_block(const Subject& subject, size_t block) {
    const Launch& launch = subject.launch;
    const uint16_t sm = launch.blocks[block].sm;
    const Cycles start = launch.start_of(block);
    const Cycles length = launch.end_of(block) - start;
    return {.tooltip =
                tr("{block} on SM {sm}\nstarted at {start}\nran for {time} ({cycles})", subject.block_name(block),
                   sm, launch.wall_time(sm, start), launch.wall_time(sm, length), length) +
                (launch.shape.has_clusters() ? "\n" + cluster_seats(launch, block).text() : ""),
            .block = launch.blocks[block].index};
}

Pick pick_warp(const Subject& subject, size_t block, uint32_t warp) {
    const Launch& launch = subject.launch;
    const Warp& record = launch.warps_of(block)[warp];
    const uint16_t sm = launch.blocks[block].sm;
    return {
        .tooltip = join({tr("warp {warp} of {block}", warp, subject.block_name(block)), seat_text(sm, record.slot),
                         life_text(launch.wall_time(sm, record.start), record.end - record.start)},
                        "\n"),
        .block = launch.blocks[block].index,
        .warp = warp};
}

Pick pick_thread(const Subject& subject, size_t block, uint32_t thread) {
    const Launch& launch = subject.launch;
    const Thread facts = thread_facts(launch, block, thread);
    const Nanoseconds start = launch.wall_time(launch.blocks[block].sm, facts.start);
    const Cycles length = facts.end - facts.start;
    std::vector<std::string> lines{
        tr("thread {index} of {block}", index_text(facts.thread_idx, launch.shape.block),
           subject.block_name(block)),
        tr("linear index {index}: warp {warp}, lane {lane}", facts.linear, facts.warp, facts.lane),
        seat_text(facts.sm, facts.slot),
        launch.blocks[block].has_threads() ? life_text(start, length)
                                           : tr("its warp started at {start}, ran for {cycles}", start, length)};
    if (is_turned_away(launch, block, thread)) lines.push_back(tr("exited at the first branch"));
    return {.tooltip = join(lines, "\n"),
            .block = launch.blocks[block].index,
            .warp = thread / kWarpSize,
            .thread = thread};
}

}  // namespace ww::viz
