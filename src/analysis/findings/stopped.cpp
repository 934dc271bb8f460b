// Launches that never ran to their end.
#include <algorithm>
#include <sstream>

#include "analysis/analysis.hpp"
#include "analysis/findings/kinds.hpp"
#include "analysis/findings/overruns.hpp"
#include "base/message_parts.hpp"

namespace ww {
namespace {

std::string call_text(const Unrecorded& launch) { return launch.kernel + to_string(launch.shape); }

bool knows_thread(const Unrecorded& launch) { return find_part(launch.reason, "fault.stopped") != nullptr; }

/// The reverse of index_text().
Dim3 index_in(const Value& written) {
    std::string text = written.text();
    std::ranges::replace_if(text, [](char letter) { return letter < '0' || letter > '9'; }, ' ');
    Dim3 index{0, 0, 0};
    std::istringstream(text) >> index.x >> index.y >> index.z;
    return index;
}

Finding stopped_finding(const Unrecorded& launch, const Message& advice) {
    Finding finding{
        .line = launch.line,
        .message = say("finding.stopped", "{launch} was stopped: {reason}", call_text(launch), launch.reason),
        .advice = sentences({advice, knows_thread(launch)
                                         ? Message()
                                         : say("advice.simulate", "--backend sim names the thread and the line.")}),
        .headline = say("headline.stopped", "{kernel} was stopped before it had finished", launch.kernel),
        .launch = call_text(launch)};
    const Message* named = find_part(launch.reason, "fault.culprit");
    if (named == nullptr) return finding;
    finding.headline = say(
        "headline.stopped-by", "{kernel} was stopped by thread {thread} of block {block}, at {place}",
        launch.kernel, argument_of(*named, "thread"), argument_of(*named, "block"), argument_of(*named, "place"));
    // A GPU does not say which thread it was, and it need not be the simulator's.
    if (find_part(launch.reason, "stop.simulated") != nullptr)
        finding.headline =
            say("headline.stopped-rehearsed", "{kernel} was stopped; a simulated run puts the fault at {place}",
                launch.kernel, argument_of(*named, "place"));
    const Culprit culprit{launch.shape, index_in(argument_of(*named, "block")),
                          index_in(argument_of(*named, "thread"))};
    if (launch.shape.grid.contains(culprit.block) && launch.shape.block.contains(culprit.thread))
        finding.culprit = culprit;
    return finding;
}

/// A block that is too large, in a grid that would make a good block.
bool looks_swapped(const LaunchShape& shape) {
    constexpr uint64_t kMostThreads = 1024;
    return shape.block.volume() > kMostThreads && shape.blocks() <= kMostThreads && shape.blocks() % kWarpSize == 0;
}

Message launch_advice(const Unrecorded& launch) {
    const LaunchShape& shape = launch.shape;
    if (looks_swapped(shape))
        return say("advice.swap", "The two look swapped: the grid comes first, and then the block. Write {launch}.",
                   to_string(LaunchShape{shape.block, shape.grid, shape.dynamic_shared}));
    if (launch.reason.id() == "refused.not-opted-in") {
        return say("advice.opt-in",
                   "Before the launch, call cudaFuncSetAttribute({kernel}, "
                   "cudaFuncAttributeMaxDynamicSharedMemorySize, {bytes}).",
                   launch.kernel, shape.dynamic_shared);
    }
    if (shape.threads() == 0)
        return say("advice.round-up-grid",
                   "If that came from a division, round it up, as in (n + block - 1) / block.");
    const bool is_block = launch.reason.id().find("block") != std::string::npos ||
                          launch.reason.id().find("registers") != std::string::npos;
    return is_block ? say("advice.larger-grid", "A smaller block needs a larger grid to cover the same elements.")
                    : Message();
}

}  // namespace

std::optional<Finding> find_bad_address(const Capture& capture, const Unrecorded& launch) {
    if (launch.cause != Unrecorded::Cause::bad_address) return std::nullopt;
    // A GPU can refuse an access that the rehearsal only noted. That one has the thread, and so comes first.
    const auto rehearsed = std::ranges::find_if(capture.checks.incidents, [&](const checks::Incident& one) {
        return one.check == checks::Check::bounds && one.kernel == launch.kernel && one.shape == launch.shape;
    });
    if (knows_thread(launch) || rehearsed == capture.checks.incidents.end())
        return stopped_finding(launch, address_advice(capture, launch.reason));
    Finding finding = stopped_finding(launch, {});
    finding.line = rehearsed->line;
    finding.cost = -1;
    finding.advice = trespass_finding(capture, *rehearsed, nullptr).advice;
    return finding;
}

std::optional<Finding> find_kernel_fault(const Capture& /*capture*/, const Unrecorded& launch) {
    const auto has = [&](std::string_view id) { return find_part(launch.reason, id) != nullptr; };
    if (launch.cause != Unrecorded::Cause::fault) return std::nullopt;
    if (has("memory.misaligned") || has("gpu.misaligned")) {
        return stopped_finding(launch, say("advice.align",
                                           "A wide load or store must be aligned to its own size. Pad each row to "
                                           "a multiple of that, or use one element at a time."));
    }
    if (has("fault.assertion"))
        return stopped_finding(
            launch, say("advice.assertion",
                        "Find out why that does not hold for that thread, from the launch's shape and arguments."));
    if (has("hang.deadlock"))
        return stopped_finding(
            launch,
            say("advice.deadlock", "Let all the threads that are waited for reach the same barrier or shuffle."));
    if (!has("fault.stopped") && !has("gpu.fault")) return std::nullopt;
    return stopped_finding(
        launch, say("advice.after-fault", "The launch's results are lost, and every later CUDA call fails."));
}

Finding unrecorded_fault_finding(const Capture& capture, const checks::Incident& incident,
                                 const Analysis* /*analysis*/) {
    return {.message = say("finding.unrecorded-fault", "At {place}, {fault}", capture.place_of(incident.line),
                           incident.what),
            .advice = say("advice.simulate", "--backend sim names the thread and the line.")};
}

std::optional<Finding> find_invalid_launch(const Capture& /*capture*/, const Unrecorded& launch) {
    if (launch.cause != Unrecorded::Cause::invalid) return std::nullopt;
    // The nearest legal block would run, and cover only a part of the work.
    const Message reason = looks_swapped(launch.shape)
                               ? say("finding.block-too-large", "a block has at most 1,024 threads")
                               : launch.reason;
    return Finding{
        .line = launch.line,
        .message = say_n("finding.invalid-launch", "{launch} never ran: {reason}",
                         "{launch} never ran ({count} times): {reason}", call_text(launch), launch.count, reason),
        .advice =
            sentences({launch_advice(launch),
                       say("advice.check-launches",
                           "A refused launch says nothing by itself. Call cudaGetLastError() after each one.")}),
        .headline = say("headline.invalid-launch", "{kernel} never ran: its launch was refused", launch.kernel),
        .launch = call_text(launch)};
}

}  // namespace ww
