// A block runs in two stages. Up to its first ordered run, it cannot tell what others do, so any host thread may
// start it ahead of time. The rest it does in turns, one block at a time. With clusters, all that is said
// here of a block is true of a cluster.
#include "sim/exec/grid.hpp"

#include <fmt/core.h>

#include <condition_variable>
#include <exception>
#include <thread>
#include <utility>

#include "base/error.hpp"
#include "base/log.hpp"
#include "capture/note.hpp"
#include "sim/exec/turn_order.hpp"

namespace ww::sim {
namespace {

using Clock = std::chrono::steady_clock;

class GridRunner {
public:
    GridRunner(const LaunchState& launch, const GridOptions& options, const AudienceMaker& audience_for)
        : launch_(launch),
          options_(options),
          audience_for_(audience_for),
          order_(launch.placement, launch.shape.clusters().volume()) {}

    void run() {
        {
            std::vector<std::jthread> helpers;
            for (uint64_t i = 1; i < std::min<uint64_t>(options_.host_threads, launch_.shape.blocks()); ++i)
                helpers.emplace_back([this] { work(); });
            work();
        }
        if (printed_bytes_ > launch_.limits.printf_fifo) {
            log::warn(say("sim.printf-full",
                          "the kernel printed {size}, and printf's buffer holds {limit}. A GPU may lose the oldest "
                          "text: print less, or raise cudaLimitPrintfFifoSize.",
                          ByteSize{printed_bytes_}, ByteSize{launch_.limits.printf_fifo}));
        }
        if (failure_) std::rethrow_exception(failure_);
    }

private:
    using Lock = std::unique_lock<std::mutex>;
    using Pause = ClusterRunner::Pause;

    /// A block between two stages or turns.
    struct Paused {
        std::unique_ptr<ClusterRunner> runner;  ///< null once it has finished
        std::vector<FinishedBlock> finished;
        std::exception_ptr failure;
        Pause pause = Pause::held;
    };

    bool stopped() const { return is_over_ || (options_.interrupted != nullptr && *options_.interrupted); }

    void check_headway(const ClusterRunner& runner, Pause pause) {
        if (std::exchange(has_progressed_, false)) progressed_ = Clock::now();
        if (Clock::now() - progressed_ <= options_.timeout) return;
        const std::string seconds = fmt::format("{}", options_.timeout.count());
        fail(pause == Pause::polling
                 ? note("hang.polling", seconds, runner.whereabouts(), launch_.placement.seats())
                 : note("hang.looping", seconds, runner.whereabouts()));
    }

    /// Runs the block until it finishes, fails, or needs the others. The lock is held on entry and on return.
    void advance(Paused& block, Lock& lock) {
        const uint64_t index = block.runner->index();
        do {
            lock.unlock();
            try {
                block.pause = block.runner->run();
            } catch (const Error&) {
                block.failure = std::current_exception();
            }
            lock.lock();
            if (block.failure) return;
            if (block.pause != Pause::finished && order_.next() == index) check_headway(*block.runner, block.pause);
        } while (block.pause == Pause::out_of_turn && !stopped() && !order_.is_abandoned(index));
        if (block.pause != Pause::finished) return;
        block.finished = block.runner->take();
        spares_.push_back(std::move(block.runner));
    }

    void start(uint64_t index, Lock& lock) {
        order_.mark_started();
        ++runners_ahead_;
        Paused block;
        if (!spares_.empty()) {
            block.runner = std::move(spares_.back());
            spares_.pop_back();
        }
        lock.unlock();
        if (!block.runner) block.runner = std::make_unique<ClusterRunner>(launch_);
        block.runner->start(index, audience_for_);
        lock.lock();
        advance(block, lock);
        if (!block.runner) --runners_ahead_;
        if (!is_in_turn_ && !stopped() && order_.next() == index) return take_turn(index, std::move(block), lock);
        paused_.emplace(index, std::move(block));
    }

    void take_turn(uint64_t index, Paused block, Lock& lock) {
        is_in_turn_ = true;
        if (block.runner && block.runner->release()) --runners_ahead_;
        if (block.runner && !block.failure) advance(block, lock);
        if (block.runner) print(block.runner->take_printed());
        for (FinishedBlock& one : block.finished) print(std::exchange(one.result.printed, {}));
        order_.end_turn(index, block.runner && !block.failure);
        if (block.failure) {
            // Earlier blocks still run, so that the fault that is named does not depend on the seed.
            failure_ = block.failure;
            order_.abandon_from(index);
        } else if (block.runner) {
            paused_.emplace(index, std::move(block));
        } else {
            deliver(index, std::move(block.finished), lock);
        }
        is_in_turn_ = false;
    }

    void print(const std::string& text) {
        printed_bytes_ += text.size();
        if (options_.on_print && !text.empty()) options_.on_print(text);
    }

    void deliver(uint64_t index, std::vector<FinishedBlock> blocks, Lock& lock) {
        // A launch that is cut short keeps only its first blocks, so little work may go into others before them.
        constexpr uint64_t kMostInstructionsOutOfOrder = 20'000'000;
        for (const FinishedBlock& block : blocks) undelivered_instructions_ += block.result.instructions;
        finished_.emplace(index, std::move(blocks));
        bool wants_more = true;
        lock.unlock();
        while (wants_more && finished_.contains(delivered_)) {
            const auto next = finished_.extract(delivered_++);
            for (const auto& [result, audience] : next.mapped()) {
                undelivered_instructions_ -= result.instructions;
                wants_more &= !audience.on_finish || audience.on_finish(result);
            }
        }
        lock.lock();
        is_over_ |= !wants_more;
        has_progressed_ = true;
        if (undelivered_instructions_ > kMostInstructionsOutOfOrder) order_.straighten();
    }

    /// False if there is nothing to do for now.
    bool do_something(Lock& lock) {
        const std::optional<uint64_t> turn = order_.next();
        is_over_ |= !turn && !is_in_turn_;
        if (turn && !is_in_turn_ && paused_.contains(*turn)) {
            take_turn(*turn, std::move(paused_.extract(*turn).mapped()), lock);
            return true;
        }
        const std::optional<uint64_t> ahead = order_.next_to_start();
        // Blocks that have finished early keep all that their observers saw, until their turn.
        constexpr size_t kMostPaused = 512;
        const bool is_far_ahead =
            runners_ahead_ >= 4 * uint64_t{options_.host_threads} || paused_.size() >= kMostPaused;
        if (!ahead || (ahead != turn && is_far_ahead)) return false;
        start(*ahead, lock);
        return true;
    }

    void work() {
        Lock lock(mutex_);
        try {
            while (!stopped()) {
                if (do_something(lock)) {
                    changed_.notify_one();
                } else if (!is_over_) {
                    changed_.wait_for(lock, std::chrono::milliseconds(20));
                }
            }
        } catch (...) {
            if (!lock.owns_lock()) lock.lock();
            if (!failure_) failure_ = std::current_exception();
            is_over_ = true;
        }
        changed_.notify_all();
    }

    const LaunchState& launch_;
    const GridOptions& options_;
    const AudienceMaker& audience_for_;

    std::mutex mutex_;
    std::condition_variable changed_;
    TurnOrder order_;
    std::map<uint64_t, Paused> paused_;
    std::vector<std::unique_ptr<ClusterRunner>> spares_;
    uint64_t runners_ahead_ = 0;  ///< in use by blocks that are yet to have a turn
    Clock::time_point progressed_ = Clock::now();
    bool has_progressed_ = false;  ///< since then. Reading the clock for each block would slow small ones
    bool is_in_turn_ = false;
    bool is_over_ = false;
    std::exception_ptr failure_;

    // These belong to whoever is in a turn.
    std::map<uint64_t, std::vector<FinishedBlock>> finished_;
    uint64_t delivered_ = 0;
    uint64_t undelivered_instructions_ = 0;
    uint64_t printed_bytes_ = 0;
};

}  // namespace

void run_grid(LaunchState& launch, const GridOptions& options, const AudienceMaker& audience_for) {
    Inspector* const inspector = options.inspector;
    if (inspector == nullptr) return GridRunner(launch, options, audience_for).run();
    inspector->begin(launch);
    const AudienceMaker with_inspector = [&](uint64_t block) {
        Audience audience = audience_for(block);
        const std::shared_ptr<Observer> observer = audience.observers.emplace_back(inspector->observe(block));
        audience.on_finish = [inspector, observer,
                              rest = std::move(audience.on_finish)](const BlockResult& result) {
            inspector->finished(result, *observer);
            return !rest || rest(result);
        };
        return audience;
    };
    GridRunner(launch, options, with_inspector).run();
}

}  // namespace ww::sim
