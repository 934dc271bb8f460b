#include "replay/replay.hpp"

#include <algorithm>
#include <list>

#include "base/signals.hpp"
#include "capture/note.hpp"
#include "debug/described.hpp"
#include "replay/agreement.hpp"
#include "replay/block_choice.hpp"
#include "replay/fragment_taker.hpp"
#include "replay/private_launch.hpp"
#include "replay/recorder.hpp"
#include "sim/exec/cluster.hpp"

namespace ww::replay {
namespace {

constexpr size_t kMostVariablesNamed = 6;
/// Runs blocks one at a time, each with the rest of its cluster. One that waits for another lets the next begin.
class Scheduler {
public:
    Scheduler(const Setting& setting, const sim::LaunchState& state, const Stage& stage)
        : setting_(setting), state_(state), stage_(stage) {}

    std::vector<values::Block> run(const std::vector<uint64_t>& blocks) {
        first_block_ = blocks.front();
        std::vector<uint64_t> clusters;
        std::set<uint64_t> taken;
        for (const uint64_t block : blocks) {
            const uint64_t cluster = state_.shape.cluster_of(block);
            if (taken.insert(cluster).second) clusters.push_back(cluster);
        }
        auto next = clusters.begin();
        for (; next != clusters.end() && (next == clusters.begin() || has_budget()); ++next) {
            begin(*next);
            take_turn(std::prev(running_.end()));
        }
        // If some block never began, a wait that outlasts this many turns is taken to be for that one.
        constexpr int kPatience = 16;
        const bool has_all = next == clusters.end() && clusters.size() == state_.shape.clusters().volume();
        const uint64_t limit = effort_.instructions + setting_.block_instructions;
        for (int idle = 0; !running_.empty() && (has_all ? effort_.instructions < limit : idle < kPatience);) {
            const size_t before = done_.size();
            for (auto block = running_.begin(); block != running_.end();) take_turn(block++);
            idle = done_.size() > before ? 0 : idle + 1;
        }
        while (!running_.empty())
            end(running_.begin(), has_all ? why_stopped(running_.front()) : note("values.waiting"));
        std::ranges::sort(done_, {}, &values::Block::index);
        return std::move(done_);
    }

    Effort effort() const { return effort_; }
    std::vector<values::MatrixUse> take_matrices() { return std::move(matrices_); }

private:
    struct Running {
        explicit Running(const sim::LaunchState& state) : runner(state) {}

        uint64_t instructions() const {
            uint64_t all = 0;
            for (const auto& [block, recorder] : recorders) all += recorder->instructions();
            return all;
        }

        sim::ClusterRunner runner;
        std::map<uint64_t, std::shared_ptr<Recorder>> recorders;  ///< by block
    };
    using Turn = std::list<Running>::iterator;

    bool has_budget() const {
        return effort_.instructions < setting_.budget.instructions && effort_.bytes < setting_.budget.bytes &&
               !must_stop();
    }

    bool must_stop() const {
        return stop_requested() || std::chrono::steady_clock::now() - began_ > setting_.job.timeout;
    }

    void begin(uint64_t index) {
        Running& block = running_.emplace_back(state_);
        block.runner.start(index, [&](uint64_t member) {
            const auto& recorder = block.recorders[member] =
                std::make_shared<Recorder>(stage_, state_.shape.warps_per_block());
            sim::Audience audience{.observers = {recorder}, .clock = recorder.get()};
            if (member == first_block_)
                audience.observers.push_back(std::make_shared<FragmentTaker>(*recorder, member, matrices_));
            return audience;
        });
        block.runner.release();
    }

    void end(Turn block, const Message& stopped) {
        for (const auto& [index, recorder] : block->recorders) {
            done_.push_back({index, recorder->take(), stopped});
            effort_.bytes += bytes_in(done_.back());
        }
        running_.erase(block);
    }

    Message why_stopped(const Running& block) const {
        const Count most{setting_.block_instructions};
        if (stop_requested()) return note("values.interrupted");
        if (must_stop()) return note("values.timed-out", Brief{setting_.job.timeout.count()});
        return setting_.job.values.blocks.empty() ? note("values.too-long", most, block.recorders.begin()->first)
                                                  : note("values.far-too-long", most);
    }

    /// Until it ends or waits.
    void take_turn(Turn block) {
        using Pause = sim::ClusterRunner::Pause;
        for (Pause pause = Pause::out_of_turn; pause == Pause::out_of_turn;) {
            const uint64_t before = block->instructions();
            try {
                pause = block->runner.run();
            } catch (const Error& error) {
                return end(block, note("values.faulted", error.message()));
            }
            effort_.instructions += block->instructions() - before;
            if (pause == Pause::finished) return end(block, {});
            if (block->instructions() >= setting_.block_instructions || must_stop())
                return end(block, why_stopped(*block));
        }
    }

    const Setting& setting_;
    const sim::LaunchState& state_;
    const Stage& stage_;
    std::list<Running> running_;
    std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
    std::vector<values::Block> done_;
    uint64_t first_block_ = 0;
    std::vector<values::MatrixUse> matrices_;
    Effort effort_;
};

/// For when the debug information does not say which parameters are pointers.
std::vector<Outline::Pointer> pointers_by_name(const Job& job, const sim::Program& program) {
    std::vector<Outline::Pointer> pointers;
    for (size_t i = 0; i < std::min(job.arguments.size(), program.parameter_offsets.size()); ++i) {
        if (program.routines.front().function->parameters[i].bytes() != sizeof(uint64_t)) continue;
        const Argument& argument = job.arguments[i];
        // As a pointer to its rows.
        const auto inner = argument.extents.begin() + (argument.extents.empty() ? 0 : 1);
        pointers.push_back({argument.name, program.parameter_offsets[i],
                            std::make_shared<debug::Layout>(
                                debug::described_layout(argument.type, {inner, argument.extents.end()}))});
    }
    return pointers;
}

std::vector<Message> notes_on(const Setting& setting, const sim::Program& program, const Outline& outline) {
    std::vector<Message> notes;
    if (setting.code.info() == nullptr) notes.push_back(note("values.no-variables", setting.why_no_variables));
    if (!outline.in_registers.empty()) {
        const std::span names(outline.in_registers);
        List named = list_of(names.first(std::min(names.size(), kMostVariablesNamed)));
        if (names.size() > kMostVariablesNamed) named.items.emplace_back("…");
        if (names.size() <= kMostVariablesNamed) named.style = List::Style::all;
        notes.push_back(note("values.in-registers", named));
    }
    if (program.reads_clock || program.reads_placement) notes.push_back(note("values.clocks"));
    return notes;
}

}  // namespace

uint64_t bytes_in(const values::Block& block) {
    uint64_t bytes = 0;
    for (const values::Warp& warp : block.warps)
        bytes += std::span(warp.steps).size_bytes() + std::span(warp.records).size_bytes() +
                 std::span(warp.sources).size_bytes() + std::span(warp.words).size_bytes();
    return bytes;
}

Replay::Replay(const Setting& setting) : download_(setting.download), replica_(setting.memory, setting.download) {
    const Code& code = setting.code;
    const Job& job = setting.job;
    std::vector<uint64_t> blocks = blocks_for_values(job);
    if (blocks.empty()) fail(note("values.no-such-blocks", job.shape.blocks() - 1));

    Job twin = job;
    twin.module = &code.module();
    twin.kernel = &setting.kernel;
    twin.files = code.files();
    PrivateLaunch launch(twin, setting.parameters, setting.device, setting.memory, replica_);
    auto& [parameters_at, globals, sites, program, parameters, state] = launch;

    const Outline outline = outline_of(code, program, setting.name, trace_);
    trace_.notes = notes_on(setting, program, outline);
    Arrays arrays(trace_, replica_);
    arrays.add_pointers(outline.pointers.empty() ? pointers_by_name(job, program) : outline.pointers, parameters);
    arrays.add_shared(code, sites, program, job.shape.dynamic_shared);
    arrays.add_globals(code, sites, globals);

    Recorder::watch(program, state.watchlist);
    blocks_meet_ = blocks_meet(job);
    if (blocks_meet_) std::ranges::sort(blocks);
    const Stage stage{program, outline, trace_, replica_, arrays, parameters};
    Scheduler scheduler(setting, state, stage);
    trace_.blocks = scheduler.run(blocks);
    effort_ = scheduler.effort();
    trace_.matrices = scheduler.take_matrices();
    arrays.settle_types();
    if (!job.values.blocks.empty() && trace_.blocks.size() < blocks.size())
        trace_.notes.push_back(note("values.blocks-left-out", blocks.size() - trace_.blocks.size()));
}

values::Trace Replay::finish(const Launch& launch, bool has_run_all) {
    const bool has_every_block = trace_.blocks.size() == launch.shape.blocks();
    const bool is_alone = blocks_meet_ && !has_every_block;
    if (is_alone) trace_.notes.push_back(note("values.others-not-run"));
    const bool have_ended = std::ranges::all_of(trace_.blocks, &Message::empty, &values::Block::stopped);
    const size_t unrecorded =
        std::erase_if(trace_.blocks, [&](const values::Block& block) { return !launch.find_block(block.index); });
    std::erase_if(trace_.matrices, [&](const values::MatrixUse& use) { return !launch.find_block(use.block); });
    if (have_ended && !is_alone && (unrecorded == 0 || has_run_all))
        compare_outputs(replica_, download_, has_every_block, trace_);
    if (trace_.blocks.empty()) return {.why_none = note("values.blocks-not-recorded")};
    return std::move(trace_);
}

}  // namespace ww::replay
