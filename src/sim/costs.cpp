#include "sim/costs.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

namespace ww::sim {
namespace {

struct Cost {
    double issue = 0;
    double latency = 0;
};

bool among(const std::string& opcode, std::initializer_list<std::string_view> names) {
    return std::ranges::find(names, opcode) != names.end();
}

bool reads_clock(const ptx::Instruction& instruction) {
    return instruction.opcode == "mov" && (instruction.operands[1].name.starts_with("%clock") ||
                                           instruction.operands[1].name.starts_with("%globaltimer"));
}

Cost access_cost(const Op& op, const Speeds& speeds) {
    if (op.space == ptx::Space::param) return {};
    if (op.output_count == 0) return {1, 1};
    const bool far = op.space == ptx::Space::global || op.space == ptx::Space::generic;
    return {op.merged ? 0.0 : 1.0, far ? speeds.dram_latency : speeds.shared_latency};
}

/// PTX is not what the GPU runs: some instructions vanish into their neighbours, and some become sequences.
Cost cost_of(const Op& op, const Speeds& speeds) {
    const ptx::Instruction& instruction = op.statement->instruction;
    const std::string& opcode = instruction.opcode;
    const double alu = speeds.alu_latency;
    const double wide = op.type.bits == 64 ? 2 : 1;
    if (among(opcode, {"ld", "ldu", "st", "atom", "red"})) return access_cost(op, speeds);
    if (opcode == "mov")
        return op.input_count == 1 && instruction.operands[1].name.find("id") != std::string::npos
                   ? Cost{1, speeds.special_latency}
                   : Cost{};
    if (opcode == "cvta" || (op.type.is_float() && among(opcode, {"neg", "abs"})) ||
        op.type.kind == Type::Kind::predicate)
        return {};
    if (among(opcode, {"shfl", "match", "redux"})) return {2, speeds.shared_latency};
    if (among(opcode, {"bra", "brx", "call", "ret"})) return {1, speeds.branch_latency};
    const bool exact = !instruction.has("approx");
    if (among(opcode, {"div", "rem"}) || (exact && among(opcode, {"sqrt", "rcp"}))) {
        const double steps =
            op.type.is_float() ? (op.type.bits == 64 ? 8 * speeds.f64_issue : 8) : 20 * wide * wide;
        return {steps, speeds.special_latency + steps * alu};
    }
    const bool converts_float = opcode == "cvt" && (op.type.is_float() || op.source_type.is_float());
    if (converts_float || among(opcode, {"sqrt", "rcp", "rsqrt", "sin", "cos", "lg2", "ex2", "tanh", "popc", "clz",
                                         "brev", "bfind"})) {
        return {4, speeds.special_latency};
    }
    if (op.type.is_float())
        return op.type.bits == 64 ? Cost{speeds.f64_issue, alu + 2 * speeds.f64_issue}
                                  : Cost{speeds.f32_issue, alu};
    return {wide, alu};
}

/// Shared accesses that differ only by a constant offset conflict alike, and neighbouring loads become one.
void note_shared_patterns(Run& run) {
    struct Seen {
        uint8_t pattern = 0;
        std::set<int64_t> loaded;
    };
    std::map<uint32_t, Seen> by_base;
    uint8_t patterns = 1;  // 0 is for those that are not remembered
    for (Op& op : run.ops) {
        const bool is_load = op.statement->is("ld");
        if (op.space == ptx::Space::shared && (is_load || op.statement->is("st")) && !op.guarded &&
            op.type.bits == 32 && op.output_count + op.input_count == 2) {
            const auto [entry, is_new] = by_base.try_emplace(op.inputs[0].offset);
            if (is_new && patterns < Context().patterns.size()) entry->second.pattern = patterns++;
            op.pattern = entry->second.pattern;
            op.repeats_pattern = !is_new && op.pattern != 0;
            op.merged = is_load && op.offset % 16 != 0 && entry->second.loaded.contains(op.offset - 4);
            if (is_load) entry->second.loaded.insert(op.offset);
        }
        for (size_t i = 0; i < op.output_count; ++i) by_base.erase(op.outputs[i].offset);
    }
}

}  // namespace

void price_run(Run& run, const Speeds& speeds) {
    note_shared_patterns(run);
    std::map<uint32_t, double> ready;  // by slot
    double issue = 0;
    double longest = 0;
    double earliest = 0;
    const auto add = [&](Op& op) {
        const ptx::Instruction& instruction = op.statement->instruction;
        Cost cost = cost_of(op, speeds);
        double start = std::max(earliest, op.guarded ? ready[op.guard.offset] : 0);
        for (size_t i = 0; i < op.input_count; ++i) start = std::max(start, ready[op.inputs[i].offset]);
        if (reads_clock(instruction)) {  // nothing moves across it
            cost = {2, 7};
            start = std::max(longest, issue);
            earliest = start + cost.latency;
            op.offset = static_cast<int64_t>(start);
        }
        for (size_t i = 0; i < op.output_count; ++i) ready[op.outputs[i].offset] = start + cost.latency;
        op.start = static_cast<float>(start);
        issue += cost.issue;
        longest = std::max(longest, start + cost.latency);
        run.polls |= among(instruction.opcode, {"atom", "nanosleep", "mbarrier"}) ||
                     (instruction.opcode == "ld" &&
                      (instruction.has("volatile") || instruction.has("acquire") || instruction.has("relaxed")));
        run.stores |= instruction.opcode == "st" && op.space != ptx::Space::local;
        ++run.instructions;
    };
    for (Op& op : run.ops) add(op);
    if (run.end != Run::End::next) add(run.last);
    run.demand = {.latency = static_cast<float>(std::ceil(std::max({longest, issue, 1.0}))),
                  .issue = static_cast<float>(issue)};
}

}  // namespace ww::sim
