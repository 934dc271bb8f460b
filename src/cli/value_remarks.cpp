#include "cli/value_remarks.hpp"

#include <algorithm>
#include <set>
#include <string>

#include "analysis/values/provenance.hpp"
#include "base/log.hpp"

namespace ww::cli {
namespace {

/// The first speaks for the others.
Message stopped_blocks(const Launch& launch) {
    const auto has_stopped = [](const values::Block& block) { return !block.stopped.empty(); };
    const std::vector<values::Block>& blocks = launch.values.blocks;
    const auto first = std::ranges::find_if(blocks, has_stopped);
    if (first == blocks.end()) return {};
    const auto count = static_cast<uint64_t>(std::ranges::count_if(blocks, has_stopped));
    if (count == 1)
        return say("values.block-stopped", "the values of block {block} end early: {cause}", first->index,
                   first->stopped);
    return say("values.blocks-stopped", "the values of {blocks} blocks end early. For block {block}, {cause}",
               Count{count}, first->index, first->stopped);
}

void warn_of_values(size_t launch, const Message& remark) {
    log::warn(say("values.of-launch", "launch {launch}: {remark}", launch, remark));
}

}  // namespace

std::vector<Message> remarks_on_values(const Launch& launch) {
    const values::Trace& trace = launch.values;
    if (trace.empty()) {
        const bool was_wanted = !trace.why_none.empty() && trace.why_none.id() != "values.off";
        return was_wanted ? std::vector{values::why_missing(launch)} : std::vector<Message>();
    }
    std::vector<Message> remarks = trace.notes;
    if (const Message stopped = stopped_blocks(launch); !stopped.empty()) remarks.push_back(stopped);
    return remarks;
}

void warn_of_differences(const Capture& capture) {
    std::set<std::string> kernels;
    for (const Launch& launch : capture.launches) {
        if (launch.values.agreement == values::Agreement::differs && kernels.insert(launch.kernel).second)
            log::warn(say("values.of-kernel", "{kernel}: {remark}", launch.kernel, launch.values.difference));
    }
}

void warn_of_missing_values(const Launch& launch, size_t index) {
    const values::Trace& trace = launch.values;
    if (trace.empty()) return warn_of_values(index, values::why_missing(launch));
    if (trace.blocks.size() < launch.shape.blocks()) {
        warn_of_values(index, say("export.some-blocks", "values were recorded for {some} of {blocks} blocks",
                                  Count{trace.blocks.size()}, Count{launch.shape.blocks()}));
    }
    bool has_gaps = false;
    bool is_truncated = false;
    for (const values::Block& block : trace.blocks) {
        for (const values::Warp& warp : block.warps) {
            has_gaps = has_gaps || !warp.gaps.empty();
            is_truncated = is_truncated || warp.truncated;
        }
    }
    if (has_gaps) {
        warn_of_values(index,
                       say("export.passes-left-out",
                           "the middle iterations of long loops are left out. See the column passes_left_out."));
    }
    if (is_truncated) {
        warn_of_values(index, say("export.threads-cut-short",
                                  "some threads went on after their last row. See the column truncated."));
    }
    for (const Message& remark : remarks_on_values(launch)) warn_of_values(index, remark);
    if (trace.agreement == values::Agreement::differs) warn_of_values(index, trace.difference);
}

}  // namespace ww::cli
