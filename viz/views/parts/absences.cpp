#include "views/parts/absences.hpp"

#include <algorithm>

#include "scene/guides.hpp"

namespace ww::viz {

Message why_no_events(const Subject& subject, ProbeLevel needed) {
    if (subject.launch.level < needed) {
        return say("view.too-few-probes",
                   "This run has only {level} probes. Record it again with --probes {needed}.",
                   to_string(subject.launch.level), to_string(needed));
    }
    if (subject.launch.blocks[subject.block].has_events) return {};
    return say("view.block-not-sampled",
               "Events were sampled from 1 block in {stride}, and {block} is not among them. --probes {needed} "
               "records every block.",
               Count{subject.launch.event_sample.stride()}, subject.block_name(subject.block), to_string(needed));
}

Message as_far_as_known(bool is_whole, const Message& title) {
    return is_whole ? title : say("title.partial", "{statement} (in what was recorded)", title);
}

bool has_every_access(const Launch& launch) { return launch.has_every_event() && !launch.has_unseen_accesses(); }

Message no_access_title(const Subject& subject, MemorySpace space) {
    const bool is_global = space == MemorySpace::global;
    if (!subject.analysis.has_memory_data()) return say("title.no-accesses", "Memory accesses were not recorded");
    if (subject.analysis.memory.sum(subject.launch, space).requests > 0) {
        return as_far_as_known(
            has_every_access(subject.launch),
            is_global ? say("title.no-global-fits", "No access to global memory fits what was chosen")
                      : say("title.no-shared-fits", "No access to shared memory fits what was chosen"));
    }
    if (has_every_access(subject.launch)) {
        return is_global ? say("title.no-global", "This launch uses no global memory")
                         : say("title.no-shared", "This launch uses no shared memory");
    }
    return is_global ? say("title.no-global-recorded", "What was recorded uses no global memory")
                     : say("title.no-shared-recorded", "What was recorded uses no shared memory");
}

void draw_no_access(Scene& scene, const Rect& room, const Subject& subject, MemorySpace space) {
    std::string why = why_no_events(subject, ProbeLevel::memory).text();
    if (why.empty() && subject.analysis.memory.sum(subject.launch, space).requests > 0)
        why = tr("Choose another block, warp, line or buffer.");
    if (why.empty() && !has_every_access(subject.launch))
        why = tr("There may be accesses in what was not recorded.");
    if (why.empty()) {
        why = space == MemorySpace::global
                  ? tr("Its threads neither read nor write a buffer.")
                  : tr("Banks matter only for __shared__ arrays. The memory view shows its global accesses.");
    }
    draw_notice(scene, room, tr("Nothing to show"), why);
}

size_t idle_sm_count(const Subject& subject) {
    const size_t all = subject.capture.device.sm_count;
    return all - std::min(all, subject.analysis.schedule.sms.size());
}

void draw_idle_sms(Scene& scene, const Rect& band, const Subject& subject) {
    const Theme& theme = scene.theme();
    const size_t idle = idle_sm_count(subject);
    scene.box(band, {.fill = theme.panel, .stroke = theme.rule, .dashed = true});
    scene.text_in(
        band,
        subject.launch.has_every_block()
            ? tr_n("{count} other SM stayed idle", "{count} other SMs stayed idle", idle)
            : tr_n("{count} other SM ran no recorded block", "{count} other SMs ran no recorded block", idle),
        {{scene.type().body}, theme.muted, Align::center});
}

}  // namespace ww::viz
