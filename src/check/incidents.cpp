#include "check/incidents.hpp"

#include <algorithm>

#include "capture/note.hpp"

namespace ww::check {
namespace {

using checks::Check;
using checks::Incident;
using Evidence = Examination::Evidence;
using values::Array;

constexpr size_t kMostExtents = 4096;

checks::Witness witness_at(const Stage& stage, const race::Side& side, uint64_t address) {
    checks::Witness witness = stage.witness(side.block, side.thread, side.instruction, address);
    witness.phase = side.phase;
    witness.has_value = side.value && witness.bytes <= sizeof witness.value;
    witness.value = witness.has_value ? side.value.value_or(0) : 0;
    return witness;
}

Message words_for(race::Race::Sort sort) {
    using enum race::Race::Sort;
    switch (sort) {
        case next_pass: return note("race.next-pass");
        case block_barrier: return note("race.block-barrier");
        case lost_update: return note("race.lost-update");
        case no_fence: return note("race.no-fence");
        case not_awaited: return note("race.not-awaited");
        case plain: break;
    }
    return note("race.plain");
}

/// The array that an instruction names, which tells apart several at one address.
Array array_used_by(const Stage& stage, const Atlas& atlas, uint32_t instruction, uint64_t address) {
    const uint32_t bytes = stage.script.code.instructions[instruction].bytes;
    const uint32_t shared = stage.script.reaches[instruction].shared;
    return shared != Script::kNone ? atlas.array_of(stage.shared[shared], bytes) : atlas.array_at(address, bytes);
}

Incident race_incident(const Stage& stage, const Atlas& atlas, race::Race race) {
    race.address = without_rank(race.address);
    Incident incident{
        .check = is_shared(race.address) ? Check::shared_races : Check::global_races,
        .what = words_for(race.sort),
        .witnesses = {witness_at(stage, race.first, race.address), witness_at(stage, race.second, race.address)},
        .elements = 1};
    const size_t writer = race::is_first_the_writer(stage.script.code, race) ? 0 : 1;
    incident.line = incident.witnesses[writer].line;
    incident.other_line = incident.witnesses[1 - writer].line;
    for (const race::Side& side : {race.first, race.second}) {
        if (stage.script.code.instructions[side.instruction].is_async) incident.cause = note("race.of-copy");
    }
    if (race.sort == race::Race::Sort::not_awaited &&
        stage.script.code.instructions[race.first.instruction].multiplies)
        incident.what = note("race.still-multiplying");
    incident.extents = {{race.address, std::min(incident.witnesses[0].bytes, incident.witnesses[1].bytes)}};
    const bool first_names_it = stage.script.reaches[race.first.instruction].shared != Script::kNone;
    place_in(incident,
             array_used_by(stage, atlas, (first_names_it ? race.first : race.second).instruction, race.address));
    return incident;
}

Incident alias_incident(const Stage& stage, const Atlas& atlas, race::Alias alias) {
    alias.address = without_rank(alias.address);
    const auto name = [&](const race::Side& side) {
        return stage.shared[stage.script.reaches[side.instruction].shared].name;
    };
    Incident incident{.check = Check::aliased_shared,
                      .what = note("alias.overwritten", name(alias.write), name(alias.overwrite)),
                      .elements = 1};
    for (const race::Side& side : {alias.write, alias.overwrite, alias.read})
        incident.witnesses.push_back(witness_at(stage, side, alias.address));
    incident.line = incident.witnesses[1].line;
    incident.other_line = incident.witnesses[2].line;
    incident.extents = {{alias.address, incident.witnesses[2].bytes}};
    place_in(incident, array_used_by(stage, atlas, alias.read.instruction, alias.address));
    return incident;
}

Incident trespass_incident(const Stage& stage, const Atlas& atlas, uint32_t instruction, const Trespass& trespass) {
    const checks::Witness& witness = trespass.witness;
    Incident incident{.check = Check::bounds,
                      .what = note("overrun.seen", trespass.count, trespass.reach),
                      .line = witness.line,
                      .witnesses = {witness}};
    if (trespass.space == ptx::Space::local) {
        place_in(incident, atlas.own_array(trespass.array, witness));
        return incident;
    }
    const uint32_t shared = stage.script.reaches[instruction].shared;
    if (shared != Script::kNone && stage.script.shared[shared].is_dynamic &&
        static_cast<uint64_t>(trespass.reach) > trespass.array.bytes)
        incident.cause =
            note("cause.dynamic-shared", Count{trespass.array.bytes}, Count{static_cast<uint64_t>(trespass.reach)});
    place_in(incident, array_used_by(stage, atlas, instruction, stage.targets[instruction].pointer));
    const int64_t index = static_cast<int64_t>(incident.witnesses[0].offset) / incident.memory.element_bytes;
    if (checks::has_overflowed(index)) incident.cause = note("cause.overflow", incident.memory.name, index);
    return incident;
}

uint64_t elements_in(const Incident& incident) {
    uint64_t bytes = 0;
    for (const checks::Extent& extent : incident.extents) bytes += extent.bytes;
    return ceil_div<uint64_t>(bytes, incident.memory.element_bytes);
}

void explain_global(Incident& incident, const Contents::Buffer& buffer, const Atlas& atlas) {
    for (const checks::Extent& extent : buffer.known.stretches(false, 0, buffer.bytes, kMostExtents))
        incident.extents.push_back({buffer.base + extent.offset, extent.bytes});
    const bool has_all = incident.extents.size() < kMostExtents;
    atlas.place(incident);
    incident.elements = has_all ? elements_in(incident) : incident.memory.elements();
    const MemoryChange& copy = buffer.first_write;
    incident.other_line = copy.line;
    if (copy.function.empty()) {
        incident.cause = buffer.is_touched ? note("stale.left-out") : note("stale.never-set");
    } else if (copy.bytes == incident.memory.elements() && incident.memory.element_bytes > 1) {
        incident.cause = note("stale.size-in-elements", copy.function, Count{copy.bytes});
    } else {
        incident.cause =
            note("stale.short-copy", copy.function, Count{copy.bytes * copy.rows}, Count{buffer.bytes});
    }
}

void explain_shared(Incident& incident, const Stage& stage, const StaleRead& read, const Atlas& atlas) {
    place_in(incident, array_used_by(stage, atlas, read.instruction, read.witness.offset));
    incident.elements = elements_in(incident);
    if (incident.elements == incident.memory.elements()) {
        incident.cause = note("stale.not-cleared");
        return;
    }
    incident.cause = read.early_exit.known() ? note("stale.early-return") : note("stale.part-stored");
    incident.other_line = read.early_exit;
    const uint32_t array = stage.script.reaches[read.instruction].shared;
    for (size_t i = 0; i < stage.script.reaches.size() && !incident.other_line.known(); ++i) {
        const race::Instruction& other = stage.script.code.instructions[i];
        if (other.operation == Operation::store && array != Script::kNone &&
            stage.script.reaches[i].shared == array)
            incident.other_line = other.line;
    }
}

Incident stale_incident(const Stage& stage, const Atlas& atlas, const StaleRead& read) {
    using enum StaleRead::Place;
    Incident incident{.check = Check::uninitialized_reads,
                      .what = read.place == variable ? note("stale.variable") : note("stale.memory"),
                      .line = read.witness.line,
                      .witnesses = {read.witness},
                      .extents = read.unwritten,
                      .threads = read.threads};
    if (read.place == shared) explain_shared(incident, stage, read, atlas);
    if (const Contents::Buffer* buffer = read.place == global ? stage.contents.find(read.witness.offset) : nullptr)
        explain_global(incident, *buffer, atlas);
    if (read.place == local) {
        const checks::Extent array = stage.script.reaches[read.instruction].local;
        place_in(incident,
                 atlas.own_array(array.bytes > 0 ? array : checks::Extent{read.witness.offset, read.witness.bytes},
                                 read.witness));
        incident.elements = elements_in(incident);
        incident.cause = note("stale.own-array");
    }
    return incident;
}

bool is_same_array(const Incident& a, const Incident& b) {
    return a.memory.space == b.memory.space && a.memory.base == b.memory.base &&
           (a.memory.bytes > 0 || a.line == b.line);
}

}  // namespace

bool has_incidents(const Evidence& evidence) {
    const race::Verdict verdict = evidence.detector.verdict();
    return !verdict.races.empty() || verdict.alias || !evidence.trespasses.empty() ||
           !evidence.stale_reads.empty() || !evidence.stray.what.empty();
}

Incidents incidents_in(const Evidence& evidence, const Atlas& atlas) {
    const Stage& stage = evidence.stage;
    const race::Verdict verdict = evidence.detector.verdict();
    Incidents all;
    std::map<SourceLine, std::pair<uint32_t, Trespass>> overruns;
    for (const auto& [instruction, trespass] : evidence.trespasses) {
        const auto [entry, is_new] = overruns.try_emplace(trespass.witness.line, instruction, trespass);
        Trespass& example = entry->second.second;
        if (is_new) continue;
        // A write is the example where there is one, since it does more harm.
        const uint64_t count = example.count + trespass.count;
        if (example.witness.operation == Operation::load && trespass.witness.operation != Operation::load)
            entry->second = {instruction, trespass};
        if (example.array == trespass.array) example.reach = std::max(example.reach, trespass.reach);
        example.count = count;
    }
    for (const auto& [line, overrun] : overruns)
        all.push_back(trespass_incident(stage, atlas, overrun.first, overrun.second));
    if (const Stray& stray = evidence.stray; !stray.what.empty() && !overruns.contains(stray.line))
        all.push_back({.check = Check::bounds, .what = stray.what, .line = stray.line});
    if (verdict.alias) all.push_back(alias_incident(stage, atlas, *verdict.alias));

    const auto follows_from = [&](const Incident& incident, std::initializer_list<Check> causes) {
        return std::ranges::any_of(all, [&](const Incident& earlier) {
            return std::ranges::count(causes, earlier.check) > 0 && is_same_array(earlier, incident);
        });
    };
    const auto is_outside = [](const Incident& incident) {
        return incident.memory.bytes > 0 && incident.witnesses[0].offset >= incident.memory.bytes;
    };
    for (const race::Race& race : verdict.races) {
        Incident incident = race_incident(stage, atlas, race);
        if (incident.memory.bytes > 0 && !is_outside(incident) && !follows_from(incident, {Check::aliased_shared}))
            all.push_back(std::move(incident));
    }
    for (const auto& [op, read] : evidence.stale_reads) {
        Incident incident = stale_incident(stage, atlas, read);
        // A read that comes too early finds nothing there, unless the array is not set up at all.
        const bool is_early = incident.what.id() == "stale.memory" && incident.cause.id() != "stale.never-set" &&
                              incident.cause.id() != "stale.not-cleared" &&
                              follows_from(incident, {Check::shared_races, Check::global_races});
        if (!is_outside(incident) && !is_early &&
            !follows_from(incident, {Check::uninitialized_reads, Check::aliased_shared}))
            all.push_back(std::move(incident));
    }
    return all;
}

}  // namespace ww::check
