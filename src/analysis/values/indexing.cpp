#include "analysis/values/indexing.hpp"

#include <algorithm>
#include <deque>
#include <set>

#include "base/text.hpp"

namespace ww::values {
namespace {

std::optional<Target> main_target(const Trace& trace, const Block& block, bool in_shared) {
    std::map<std::pair<uint32_t, bool>, uint32_t> users;
    for (const Warp& warp : block.warps) {
        std::map<std::pair<uint32_t, bool>, LaneMask> lanes;
        for (const Record& record : warp.records) {
            if (!record.is_access() || record.lanes == 0) continue;
            const uint64_t address = warp.read(record, first_lane(record.lanes), Column::address);
            if (is_shared(address) != in_shared) continue;
            if (const auto array = trace.array_at(address)) lanes[{*array, record.writes()}] |= record.lanes;
        }
        for (const auto& [use, mask] : lanes) users[use] += lane_count(mask);
    }
    // A result that a quarter of the threads write tells more than an input, and one sum for a block tells less.
    const auto best = std::ranges::max_element(users, {}, [&](const auto& entry) {
        const auto [array, writes] = entry.first;
        return std::pair(trace.arrays[array].elements() > 1, writes ? 4 * entry.second + 1 : entry.second);
    });
    if (best == users.end()) return std::nullopt;
    return Target{best->first.first, best->first.second};
}

/// A struct or a vector may be copied from its last field down.
size_t start_of_vector(const Warp& warp, size_t first, uint32_t lane) {
    const size_t step = warp.step_of(first);
    for (size_t next = first + 1; next < warp.records.size() && warp.step_of(next) == step; first = next++) {
        const Record& above = warp.records[first];
        const Record& below = warp.records[next];
        if (below.kind != above.kind || below.lanes != above.lanes ||
            warp.read(below, lane, Column::address) + below.type.bytes != warp.read(above, lane, Column::address))
            break;
    }
    return first;
}

/// The first time that the thread does what `like` did.
std::optional<size_t> same_assignment(const Block& block, uint32_t thread, const Record& like) {
    if (thread / kWarpSize >= block.warps.size()) return std::nullopt;
    const std::vector<Record>& records = block.warps[thread / kWarpSize].records;
    const auto found = std::ranges::find_if(records, [&](const Record& record) {
        return record.part == like.part && record.place == like.place && has_lane(record.lanes, thread % kWarpSize);
    });
    return found == records.end() ? std::nullopt : std::optional<size_t>(found - records.begin());
}

bool names_the_thread(Names& names, const Equation& equation) {
    const std::string text = names.constants().expand(equation.expression);
    return text.find("threadIdx") != std::string::npos || text.find("blockIdx") != std::string::npos ||
           text.find("cuda.grid(") != std::string::npos;
}

bool differs_by_lane(const Moment& moment) {
    bool differs = false;
    const uint64_t own = moment.warp().read(moment.what(), moment.lane());
    for_each_lane(moment.what().lanes,
                  [&](uint32_t lane) { differs |= moment.warp().read(moment.what(), lane) != own; });
    return differs;
}

/// The kernel's arguments are in every figure's heading, a parameter that keeps its argument's name adds nothing,
/// and names that start with __ are the compiler's.
bool is_worth_showing(const Trace& trace, const Equation& equation) {
    const Variable& variable = trace.variables[trace.parts[equation.moment.what().part].variable];
    if (variable.name.starts_with("__") || variable.name == "this") return false;
    if (!variable.is_parameter) return true;
    return equation.sign.empty() ? variable.scope != 0 && equation.moment.what().type.kind < Scalar::Kind::pointer
                                 : equation.sign != "=" || equation.expression != equation.name;
}

}  // namespace

Indexer::Indexer(const Capture& capture, const Launch& launch, const Block& block, std::optional<Target> target)
    : names_(capture, launch),
      trace_(launch.values),
      block_(block),
      threads_(launch.shape.threads_per_block()),
      target_(target) {
    if (!target_) target_ = main_target(trace_, block, false);
    if (!target_) target_ = main_target(trace_, trace_.blocks.front(), false);
    if (!target_) target_ = main_target(trace_, block, true);
}

std::optional<Moment> Indexer::first_access(const Block& block, uint32_t thread, size_t from) const {
    if (!target_ || thread / kWarpSize >= block.warps.size()) return std::nullopt;
    const Warp& warp = block.warps[thread / kWarpSize];
    const uint32_t lane = thread % kWarpSize;
    const bool in_shared = trace_.arrays[target_->array].space == Array::Space::shared;
    for (size_t r = from; r < warp.records.size(); ++r) {
        const Record& record = warp.records[r];
        if (!record.is_access() || record.writes() != target_->writes || !has_lane(record.lanes, lane)) continue;
        const uint64_t address = warp.read(record, lane, Column::address);
        if (is_shared(address) == in_shared && trace_.array_at(address) == target_->array &&
            (!target_->line || *target_->line == trace_.places[record.place].line.line))
            return moment_of(trace_, block, thread, start_of_vector(warp, r, lane));
    }
    return std::nullopt;
}

std::optional<Moment> Indexer::nearest_access(uint32_t thread) const {
    for (const Block* block : {&block_, &trace_.blocks.front()}) {
        for (uint32_t distance = 0; distance < threads_; ++distance) {
            for (const uint32_t other : {thread - distance, thread + distance}) {
                if (auto access = other < threads_ ? first_access(*block, other) : std::nullopt) return access;
            }
        }
    }
    return std::nullopt;
}

void Indexer::add_link(std::vector<Link>& chain, Link link) {
    if (auto inside = explain_call(names_, link.equation)) {
        link.is_own |= names_the_thread(names_, *inside);
        chain.push_back({std::move(*inside), link.depth + 1, link.is_own});
    }
    chain.push_back(std::move(link));
}

std::vector<Link> Indexer::follow(const Moment& access) {
    constexpr size_t kMostRecords = 96;
    const Warp& warp = access.warp();
    std::map<size_t, uint32_t> depths;
    std::deque<std::pair<size_t, uint32_t>> waiting{{access.record, 0}};
    for (; !waiting.empty() && depths.size() < kMostRecords; waiting.pop_front()) {
        const auto [record, depth] = waiting.front();
        const Record::Kind kind = warp.records[record].kind;
        // What was loaded or shuffled is where the chain starts, but for how that was found.
        for (const Source& from : warp.sources_of(record)) {
            if (has_lane(from.lanes & warp.records[from.record].lanes, access.lane()) &&
                (kind == Record::Kind::assign || from.is_address) && depths.try_emplace(from.record, depth).second)
                waiting.emplace_back(from.record, depth + 1);
        }
    }
    // Of a line's assignments to one variable, the first, which may start a loop, and the last.
    std::map<std::pair<uint32_t, uint32_t>, std::pair<size_t, size_t>> passes;
    for (const auto& [record, depth] : depths) {
        const Record& what = warp.records[record];
        passes.try_emplace({what.part, what.place}, record, record).first->second.second = record;
    }

    std::vector<Link> chain;
    std::set<size_t> own;
    for (const auto& [record, depth] : depths) {
        const Moment moment = moment_of(trace_, *access.block, access.thread, record);
        const Record& what = moment.what();
        if (differs_by_lane(moment) || std::ranges::any_of(warp.sources_of(record), [&](const Source& from) {
                return own.contains(from.record);
            }))
            own.insert(record);
        const auto [first, last] = passes[{what.part, what.place}];
        if (what.kind != Record::Kind::assign || (record != first && record != last)) continue;
        const Equation equation = explain_assignment(names_, moment);
        if (!is_worth_showing(trace_, equation)) continue;
        add_link(chain, {equation, depth + 1, own.contains(record) || names_the_thread(names_, equation)});
        if (chain.back().is_own) own.insert(record);
    }
    for (Equation& subscript : explain_access(names_, access).subscripts)
        add_link(chain, {std::move(subscript), 0, true});
    return chain;
}

void Indexer::add_next_pass(std::vector<Link>& chain, const Moment& access, const Moment& next) {
    const bool has_own = std::ranges::any_of(chain, [](const Link& link) { return link.is_own && link.depth > 0; });
    const std::vector<Link> later = follow(next);
    const auto step = std::ranges::find_if(later, [&](const Link& link) {
        return link.equation.moment.record > access.record && link.equation.sign.size() > 1 &&
               (link.is_own || !has_own);
    });
    if (step == later.end()) return;
    for (auto link = later.begin(); link <= step; ++link) {
        const bool is_new = std::ranges::none_of(
            chain, [&](const Link& known) { return known.equation.statement() == link->equation.statement(); });
        // Deeper than the access's own variables, which come first where there is little room.
        if (is_new) chain.push_back({link->equation, link->depth + 1, link->is_own});
    }
    std::ranges::stable_sort(chain, {}, [](const Link& link) { return link.equation.moment.record; });
}

std::vector<Link> Indexer::chain_without_access(uint32_t thread) {
    constexpr size_t kMostRecords = 64;
    std::vector<Link> chain;
    if (thread / kWarpSize >= block_.warps.size()) return chain;
    const Warp& warp = block_.warps[thread / kWarpSize];
    std::set<uint32_t> seen;
    for (size_t r = 0; r < std::min(warp.records.size(), kMostRecords); ++r) {
        const Record& record = warp.records[r];
        if (record.kind != Record::Kind::assign || record.type.is_float() ||
            !has_lane(record.lanes, thread % kWarpSize) || !seen.insert(record.part).second)
            continue;
        const Equation equation = explain_assignment(names_, moment_of(trace_, block_, thread, r));
        if (names_the_thread(names_, equation)) chain.push_back({equation, 1, true});
    }
    return chain;
}

Indexing Indexer::of(uint32_t thread) {
    const std::optional<Moment> access = nearest_access(thread);
    if (!access) return {.chain = chain_without_access(thread)};
    Indexing result{.kind = access->what().kind, .chain = follow(*access)};
    if (access->block == &block_ && access->thread == thread) {
        result.cell = cell_at(trace_, access->warp().read(access->what(), access->lane(), Column::address));
        const std::optional<Moment> next = first_access(block_, thread, access->record + 1);
        result.has_more = next.has_value();
        if (next && next->what().place == access->what().place) add_next_pass(result.chain, *access, *next);
        return result;
    }
    std::set<size_t> seen;
    for (const Link& link : std::exchange(result.chain, {})) {
        const Record& like = link.equation.moment.what();
        const auto record =
            like.kind == Record::Kind::assign ? same_assignment(block_, thread, like) : std::nullopt;
        if (record && seen.insert(*record).second)
            add_link(result.chain, {explain_assignment(names_, moment_of(trace_, block_, thread, *record)),
                                    link.depth, link.is_own});
    }
    return result;
}

std::vector<std::string> Indexer::labels(const Block& block, uint32_t thread) {
    if (!labelled_) {
        const std::optional<Moment> access = nearest_access(0);
        std::vector<Link> chain = access ? follow(*access) : chain_without_access(0);
        std::erase_if(chain, [&](const Link& link) {
            const Record& record = link.equation.moment.what();
            return !link.is_own || record.kind != Record::Kind::assign || record.type.is_address() ||
                   record.type.is_float() || link.equation.name != trace_.name_of(record.part) ||
                   trace_.variables[trace_.parts[record.part].variable].is_parameter;
        });
        labelled_.emplace();
        for (const Link& link : chain) {
            if (link.depth == std::ranges::min(chain, {}, &Link::depth).depth)
                labelled_->push_back(link.equation.moment.what());
        }
    }
    std::vector<std::string> texts;
    for (const Record& like : *labelled_) {
        const std::optional<size_t> record = same_assignment(block, thread, like);
        if (!record) continue;
        const Warp& warp = block.warps[thread / kWarpSize];
        texts.push_back(trace_.name_of(like.part) + " = " +
                        text_of(trace_, like.type, warp.read(warp.records[*record], thread % kWarpSize)));
    }
    return texts;
}

std::vector<std::pair<std::string, std::string>> last_values(const Trace& trace, const Block& block,
                                                             uint32_t thread) {
    if (thread / kWarpSize >= block.warps.size()) return {};
    const Warp& warp = block.warps[thread / kWarpSize];
    const uint32_t lane = thread % kWarpSize;
    std::vector<const Record*> lasts(trace.parts.size());
    for (const Record& record : warp.records) {
        if (record.kind == Record::Kind::assign && has_lane(record.lanes, lane)) lasts[record.part] = &record;
    }
    std::vector<std::pair<std::string, std::string>> rows;
    for (uint32_t part = 0; part < lasts.size(); ++part) {
        const Variable& variable = trace.variables[trace.parts[part].variable];
        if (lasts[part] == nullptr || variable.name.starts_with("__")) continue;
        const uint32_t function = function_scope(trace, variable.scope);
        std::string name = trace.name_of(part);
        const std::string value = text_of(trace, lasts[part]->type, warp.read(*lasts[part], lane));
        if (value == name) continue;
        if (function != 0) name.insert(0, bare_function_name(trace.scopes[function].function) + ": ");
        const auto is_namesake = [&](const Variable& other) {
            return other.name == variable.name && other.declared != variable.declared &&
                   function_scope(trace, other.scope) == function;
        };
        if (std::ranges::any_of(trace.variables, is_namesake))
            name = tr("{variable} (line {line})", name, variable.declared.line);
        rows.emplace_back(name, value);
    }
    return rows;
}

}  // namespace ww::values
