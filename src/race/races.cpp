#include "race/races.hpp"

#include <tuple>
#include <utility>

namespace ww::race {
namespace {

Race::Width width_between(const Side& a, const Side& b) {
    if (a.block != b.block) return Race::Width::blocks;
    return a.thread / kWarpSize != b.thread / kWarpSize ? Race::Width::warps : Race::Width::lanes;
}

/// Threads that update one cell in different passes lack a barrier, and not an atomic.
bool loses_update(const Race& race, const Instruction& a, const Instruction& b) {
    if (a.update == 0 || a.update != b.update || race.first.phase != race.second.phase) return false;
    return race.width == Race::Width::blocks || a.is_indirect ||
           (race.first.pass == race.second.pass && race.first.pass < Log::kManyPasses);
}

/// Puts the sides in the order in which one thread would come to them. Says whether it would go round a loop.
bool put_in_order(Race& race, const Code& code) {
    if (code.instructions[race.first.instruction].position > code.instructions[race.second.instruction].position)
        std::swap(race.first, race.second);
    const Instruction& above = code.instructions[race.first.instruction];
    const Instruction& below = code.instructions[race.second.instruction];
    if (race.first.phase != race.second.phase) {
        if (race.first.phase > race.second.phase) std::swap(race.first, race.second);
        return false;
    }
    if (above.function != below.function) return false;
    // With a barrier on the way down, the two can only meet on the way back up.
    if (above.barriers_before != below.barriers_before && above.repeated_with != 0 &&
        above.repeated_with == below.repeated_with) {
        std::swap(race.first, race.second);
        return true;
    }
    // A loop that was unrolled shows only in that its code goes back to an earlier line.
    const bool goes_back =
        above.line > below.line || (above.line == below.line && !above.is_load() && below.is_load());
    if (above.loop == below.loop && race.first.pass == race.second.pass)
        return goes_back && above.called_from == below.called_from && above.line.file == below.line.file;
    if (above.loop == 0 || above.loop != below.loop) return false;
    if (race.first.pass > race.second.pass) std::swap(race.first, race.second);
    return true;
}

/// A write that is then read shows most plainly what goes wrong, and two writes least.
int clarity_of(const Race& race, const Code& code) {
    const bool is_read = code.instructions[race.second.instruction].is_load();
    const bool has_load = is_read || code.instructions[race.first.instruction].is_load();
    const bool is_next = race.second.phase <= race.first.phase + 1 && race.second.pass <= race.first.pass + 1 &&
                         std::max(race.first.pass, race.second.pass) < Log::kManyPasses;
    return (has_load ? 4 : 0) + (is_read ? 2 : 0) + (is_next ? 1 : 0);
}

auto rank_of(const Race& race) {
    const bool is_explained = race.sort > Race::Sort::plain;
    const bool is_counted =
        race.width == Race::Width::blocks || std::max(race.first.pass, race.second.pass) < Log::kManyPasses;
    return std::tuple(race.sort == Race::Sort::not_awaited, race.width,
                      is_explained ? race.sort : Race::Sort::plain, race.clarity >= 4, is_counted, race.sort,
                      race.clarity);
}

}  // namespace

bool is_first_the_writer(const Code& code, const Race& race) {
    const Instruction& first = code.instructions[race.first.instruction];
    const Instruction& second = code.instructions[race.second.instruction];
    return !first.is_load() && (first.operation == Operation::store || second.operation != Operation::store);
}

void Races::add(const Side& a, const Side& b, uint64_t address, bool is_signalled) {
    Race race{a, b, address, Race::Sort::plain, width_between(a, b)};
    if (is_signalled) {
        race.sort = Race::Sort::no_fence;
    } else if (loses_update(race, code_->instructions[a.instruction], code_->instructions[b.instruction])) {
        race.sort = Race::Sort::lost_update;
        if (std::pair(a.block, a.thread) > std::pair(b.block, b.thread)) std::swap(race.first, race.second);
    } else if (put_in_order(race, *code_) && race.width != Race::Width::blocks) {
        race.sort = Race::Sort::next_pass;
    } else if (a.phase != b.phase) {
        race.sort = Race::Sort::block_barrier;
    }
    race.clarity = clarity_of(race, *code_);
    ++count_;
    keep(race);
}

void Races::add_unawaited(const Side& copy, const Side& access, uint64_t address) {
    keep({copy, access, address, Race::Sort::not_awaited, width_between(copy, access), false});
}

void Races::keep(const Race& race) {
    const Side& writer = is_first_the_writer(*code_, race) ? race.first : race.second;
    const auto [entry, is_new] =
        by_line_.try_emplace({is_shared(race.address), code_->instructions[writer.instruction].line}, race);
    if (!is_new && rank_of(race) > rank_of(entry->second)) entry->second = race;
}

void Races::add(const Races& others) {
    for (const auto& [line, race] : others.by_line_) keep(race);
}

void Races::take_values(const Log& log, uint64_t block) {
    for (auto& [line, race] : by_line_) {
        if (!std::exchange(race.is_new, false)) continue;
        for (Side* side : {&race.first, &race.second}) {
            if (side->block == block) side->value = log.value_stored(side->instruction, side->thread, race.address);
        }
    }
}

std::vector<Race> Races::all() const {
    std::vector<Race> all;
    all.reserve(by_line_.size());
    for (const auto& [line, race] : by_line_) all.push_back(race);
    return all;
}

}  // namespace ww::race
