#include "session/checks.hpp"

#include <algorithm>

#include "base/log.hpp"
#include "capture/note.hpp"
#include "check/faults.hpp"
#include "check/incidents.hpp"
#include "check/unread.hpp"
#include "compile/demangle.hpp"
#include "replay/rehearsal.hpp"
#include "session/host.hpp"

namespace ww::session {
namespace {

using check::MemoryChange;
using checks::Check;

// Warp instructions, of which a core rehearses a few million a second.
constexpr uint64_t kUsualRehearsal = 4'000'000;
constexpr uint64_t kUsualRehearsals = 16'000'000;  ///< for a whole program. After that, each launch has a tenth
constexpr uint64_t kInsistentRehearsal = 400'000'000;

checks::Incident placed_at(checks::Incident incident, const checks::Incident& launch) {
    incident.ordinal = launch.ordinal;
    incident.kernel = launch.kernel;
    incident.shape = launch.shape;
    return incident;
}

void place_at_call(checks::Incident& incident, SourceLine call) {
    if (!incident.line.known()) incident.line = call;
    for (checks::Witness& witness : incident.witnesses) {
        if (!witness.line.known()) witness.line = call;
    }
}

}  // namespace

Checks::Checks(Backend& backend, const Terms& terms, Sink& sink) : backend_(backend), terms_(terms), sink_(sink) {
    if (terms.host != nullptr) terms.host->tell_changes_to([this](const MemoryChange& change) { tell(change); });
}

void Checks::tell(const MemoryChange& change) {
    const std::scoped_lock lock(mutex_);
    is_in_turn_ ? waiting_.push_back(change) : apply(change);
}

void Checks::missed(const Kernel& kernel, const Likeness& launch) {
    const std::scoped_lock lock(mutex_);
    // One that is like a launch that was followed leaves the same gaps.
    const auto followed = rehearsed_launches_.find(&kernel);
    if (followed == rehearsed_launches_.end() || std::ranges::count(followed->second, launch) == 0) gaps_.apply({});
    if (!terms_.is_attached) contents_.apply({});
    has_unseen_writers_ = true;
}

void Checks::apply(const MemoryChange& change) {
    MemoryChange whole = change;
    if (const auto* buffer = contents_.find(change.address);
        buffer != nullptr && change.kind == MemoryChange::Kind::released)
        whole.bytes = buffer->bytes;
    gaps_.apply(whole);
    contents_.apply(change);
    if (change.is_managed) untouched_.push_back({change.address, change.bytes});
    has_unseen_writers_ |= change.kind == MemoryChange::Kind::anything;
}

void Checks::look_at_managed_memory() {
    constexpr uint64_t kMostLookedAt = 1 << 20;
    std::erase_if(untouched_, [&](checks::Extent extent) {
        check::Contents::Buffer* const buffer = contents_.find(extent.offset);
        if (buffer == nullptr || buffer->is_whole() || buffer->is_touched) return true;
        Bytes bytes(std::min(buffer->bytes, kMostLookedAt));
        backend_.download(buffer->base, bytes);
        if (std::ranges::count(bytes, std::byte{}) < std::ssize(bytes)) buffer->first_unknown = buffer->bytes;
        return buffer->is_whole();
    });
}

Checks::Turn::Turn(Checks& checks, const Call& call, uint64_t ordinal)
    : checks_(checks),
      call_(call),
      subject_{
          .ordinal = ordinal, .kernel = compile::brief_name(call.kernel.signature.name), .shape = call.job.shape},
      is_librarys_(checks.terms_.is_librarys(call.kernel)),
      memory_(checks.backend_.reachable_memory(call)),
      examination_(call.job, call.parameters, memory_, checks.contents_, checks.scripts_) {
    {
        const std::scoped_lock lock(checks_.mutex_);
        checks_.is_in_turn_ = true;
    }
    if (call.job.probes.deepest() < ProbeLevel::memory) {
        why_not_ = note("gap.too-light");
        return;
    }
    try {
        checks_.look_at_managed_memory();
        checks_.backend_.is_exact() ? checks_.backend_.inspect_with(&examination_) : rehearse();
    } catch (const Error& error) {
        log::debug("no checks: {}", error.what());
        why_not_ = note("gap.no-rehearsal");
    }
}

Checks::Turn::~Turn() {
    checks_.backend_.inspect_with(nullptr);
    examination_.settle();
    const std::scoped_lock lock(checks_.mutex_);
    checks_.is_in_turn_ = false;
    for (const MemoryChange& change : std::exchange(checks_.waiting_, {})) checks_.apply(change);
}

void Checks::Turn::rehearse() {
    const uint64_t usual = checks_.rehearsed_ < kUsualRehearsals ? kUsualRehearsal : kUsualRehearsal / 10;
    Backend& backend = checks_.backend_;
    replay::Rehearsal rehearsal =
        replay::rehearse({call_.job, call_.parameters, backend.device(), memory_,
                          [&](uint64_t from, std::span<std::byte> bytes) { backend.download(from, bytes); },
                          call_.job.probes.level ? kInsistentRehearsal : usual},
                         examination_);
    checks_.rehearsed_ += rehearsal.instructions;
    checks_.rehearsed_launches_[&call_.kernel].push_back(likeness_of(call_));
    rehearsed_fault_ = std::move(rehearsal.fault);
    // It has used memory that the GPU may well have, and of which there is no copy.
    if (const auto* seen = examination_.evidence();
        !seen->stray.what.empty() && seen->trespasses.empty() && seen->stray.what.id() != "fault.rank-exited") {
        examination_.discard();
        why_not_ = note("gap.no-rehearsal");
    }
}

check::Atlas Checks::Turn::atlas(const Launch* launch) const {
    const auto* evidence = examination_.evidence();
    return {{call_.kernel.signature, call_.parameters, checks_.terms_.sources, launch},
            memory_,
            evidence != nullptr ? evidence->stage.shared : std::vector<Region>{}};
}

std::vector<checks::Coverage> Checks::Turn::coverage() const {
    const auto* evidence = examination_.evidence();
    const bool is_rehearsed = !checks_.backend_.is_exact();
    std::vector<checks::Coverage> all{{Check::faults}};
    const Count blocks{evidence != nullptr ? evidence->blocks : 0};
    const Count grid{subject_.shape.blocks()};
    Message gap = why_not_;
    if (gap.empty() && blocks != grid) {
        const bool could_take_more = is_rehearsed && !call_.job.probes.level && !rehearsed_fault_;
        gap = could_take_more ? note("gap.rehearsal-budget", blocks, grid) : note("gap.some-blocks", blocks, grid);
    }
    const bool was_made = evidence != nullptr && blocks.value > 0;
    const race::Verdict verdict = was_made ? evidence->detector.verdict() : race::Verdict{};
    const auto add = [&](Check check, bool has_own_gap = false, const Message& own = {}) {
        all.push_back({check, was_made, gap.empty() && has_own_gap ? own : gap, is_rehearsed && was_made});
    };
    // Without these two, the analysis looks at the launch's events.
    const bool is_attached = checks_.terms_.is_attached;
    if (was_made) add(Check::bounds, is_attached, note("gap.pooled"));
    if (was_made) add(Check::shared_races, verdict.shared_is_cut_short, note("gap.race-room"));
    add(Check::global_races, verdict.global_is_cut_short, note("gap.race-room"));
    add(Check::uninitialized_reads, checks_.has_unseen_writers_ || is_attached,
        is_attached ? note("gap.attached") : note("gap.unseen-writers"));
    add(Check::aliased_shared);
    if (checks_.terms_.host != nullptr && !gap.empty()) all.push_back({Check::host_sync, true, gap});
    add(Check::unwritten_outputs, is_attached, note("gap.attached"));
    all.back().was_made &= blocks == grid && !is_attached;
    return all;
}

void Checks::Turn::look_for_gaps(const check::Atlas& atlas) {
    const auto& evidence = *examination_.evidence();
    std::set<check::Contents::Buffer*> buffers;
    for (const auto& [pointer, footprint] : evidence.footprints) {
        check::Contents::Buffer& buffer = *footprint.buffer;
        if (!footprint.read.empty() && footprint.read.from > buffer.base) {
            buffer.is_read_in_parts = true;
            checks_.gaps_.read_on(buffer);
        }
        if (footprint.written.empty()) continue;
        if (buffers.insert(&buffer).second) checks_.gaps_.fill(buffer);
        for (const check::Bitmap* bits : {&buffer.stored, &buffer.updated})
            buffer.partial.add(*bits, footprint.written.from - buffer.base, footprint.written.end - buffer.base);
    }
    if (evidence.has_every_block() && !is_librarys_ && checks_.gaps_.wants_more(subject_.kernel)) {
        std::vector<check::Gap> gaps = check::gaps_left_by(examination_, call_.job, atlas);
        if (gaps.empty()) gaps = check::outputs_never_reached(examination_, atlas);
        if (auto unread = gaps.empty() ? check::input_left_unread(examination_, call_.job, atlas) : std::nullopt)
            gaps.push_back(std::move(*unread));
        for (check::Gap& gap : gaps)
            checks_.gaps_.add({placed_at(std::move(gap.incident), subject_), gap.needs_reader});
    }
    for (check::Gap& gap : checks_.terms_.host != nullptr ? check::gaps_of_short_copies(examination_, atlas)
                                                          : std::vector<check::Gap>{})
        checks_.gaps_.expect_short_copy({placed_at(std::move(gap.incident), subject_)});
    for (check::Contents::Buffer* buffer : buffers) {
        if (buffer->partial.find(false, 0, buffer->bytes) == buffer->bytes) buffer->partial.clear(0, buffer->bytes);
    }
}

void Checks::Turn::tell_host() {
    Host& host = *checks_.terms_.host;
    const auto* evidence = examination_.evidence();
    LaunchEffects effects{subject_};
    if (evidence != nullptr && evidence->has_printed) host.kernel_printed();
    if (evidence != nullptr && host.follows_reads() && !evidence->stage.script.signals_to_host) {
        constexpr size_t kMostStretches = 256;
        for (const auto& [pointer, footprint] : evidence->footprints) {
            const check::Contents::Buffer& buffer = *footprint.buffer;
            for (const check::Bitmap* bits : footprint.written.empty()
                                                 ? std::vector<const check::Bitmap*>{}
                                                 : std::vector{&buffer.stored, &buffer.updated}) {
                for (const checks::Extent& extent :
                     bits->stretches(true, footprint.written.from - buffer.base,
                                     footprint.written.end - buffer.base, kMostStretches))
                    effects.writes.push_back({{buffer.base + extent.offset, extent.bytes}, footprint.highest.line});
            }
        }
        effects.array_at = [&kernel = call_.kernel, &sources = checks_.terms_.sources,
                            parameters = call_.parameters, memory = memory_](uint64_t address, uint32_t bytes) {
            return check::Atlas({kernel.signature, parameters, sources}, memory).array_at(address, bytes);
        };
    }
    host.kernel_ran(std::move(effects));
}

checks::Results Checks::Turn::results(const Launch* launch) {
    constexpr uint32_t kMostFaultyLaunches = 16;
    checks::Results results{.coverage = coverage()};
    if (checks_.terms_.host != nullptr) tell_host();
    const auto* evidence = examination_.evidence();
    if (evidence == nullptr || !evidence->has_every_block()) checks_.gaps_.apply({});
    if (evidence == nullptr) return results;
    const check::Atlas names = atlas(launch);
    if (!checks_.terms_.is_attached) look_for_gaps(names);
    if (!check::has_incidents(*evidence) ||
        (launch == nullptr && ++checks_.faulty_launches_[subject_.kernel] > kMostFaultyLaunches))
        return results;
    for (checks::Incident& incident : check::incidents_in(*evidence, names)) {
        // A library has its own ways to order its threads. What it is given can still be too short, or unset.
        if (is_librarys_ && incident.check != Check::bounds &&
            incident.memory.space != values::Array::Space::global)
            continue;
        if (is_librarys_ && incident.check == Check::global_races) continue;
        if (is_librarys_) place_at_call(incident, checks_.terms_.calling_line());
        const bool is_new = checks_.reported_.emplace(incident.check, subject_.kernel, incident.line).second;
        if (is_new || launch != nullptr) results.incidents.push_back(placed_at(std::move(incident), subject_));
    }
    return results;
}

void Checks::Turn::conclude() {
    checks::Results all = results(nullptr);
    std::erase_if(all.coverage, [&](const checks::Coverage& one) {
        return !checks_.reported_coverage_.emplace(one.check, one.gap.id()).second;
    });
    if (!all.empty()) checks_.sink_.add(std::move(all));
}

KernelFault Checks::Turn::conclude(const KernelFault& fault) {
    conclude();
    if (checks_.terms_.host != nullptr) checks_.terms_.host->kernel_faulted();
    if (const auto* own = dynamic_cast<const sim::ThreadFault*>(&fault))
        return {fault.kind, fault.line, check::explain(*own, examination_, call_.job, atlas(nullptr))};
    if (rehearsed_fault_ && (rehearsed_fault_->kind == fault.kind || fault.kind == KernelFault::Kind::other)) {
        return {rehearsed_fault_->kind, rehearsed_fault_->line,
                note("stop.simulated", fault.message(),
                     check::explain(*rehearsed_fault_, examination_, call_.job, atlas(nullptr)))};
    }
    return fault;
}

}  // namespace ww::session
