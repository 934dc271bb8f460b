#pragma once

#include <unistd.h>

#include "runtime/attach/event_clock.hpp"
#include "runtime/attach/graph.hpp"
#include "runtime/attach/loaded_code.hpp"
#include "runtime/attach/seen_memory.hpp"
#include "runtime/attach/stopwatches.hpp"
#include "runtime/attach/understudy.hpp"
#include "session/gpu_backend.hpp"

namespace ww::runtime::attach {

using gpu::Status;

/// Makes a call as the program meant it.
using Pass = std::function<Status()>;

/// A copy, a memset or a whole graph.
struct Transfer {
    Activity::Kind kind = Activity::Kind::copy;
    Handle stream = nullptr;
    uint64_t bytes = 0;
    bool blocks = false;  ///< the host waits for it
    bool is_in_graph = false;
    // Of a copy. An array's is 0.
    uint64_t to = 0;
    uint64_t from = 0;

    template <class Box>
    static Transfer of_box(const Box& box, Handle stream) {
        const auto address = [](const auto& side) {
            return side.type == gpu::MemoryType::array
                       ? 0
                       : (side.type == gpu::MemoryType::host ? side.on_host : side.on_device);
        };
        return {.stream = stream, .bytes = box.bytes(), .to = address(box.to), .from = address(box.from)};
    }
};

/// Stands between a program and the real driver. The session takes over the launches that it wants, and all else
/// goes to the driver untouched. Its lock is not held while that happens.
class Watcher {
public:
    /// The one of this process.
    static Watcher& running();

    /// Runs `action` under the lock, with the code and the memory.
    template <class Action>
    auto with_books(Action action) {
        return guarded(mutex_, [&] { return action(code_, memory_); });
    }
    Stopwatches& stopwatches() { return stopwatches_; }
    /// For any call but a launch that can hold a stream up.
    void count_call() { ++calls_; }

    // In watcher.cpp.

    /// Gets ready for work in the calling thread's context, before the program starts a stopwatch.
    void warm_up();
    Status transfer(const Transfer& transfer, const Pass& pass);
    Status wait(Activity::Object object, const Pass& pass);
    void add_stream();
    void forget_stream(Handle stream);
    /// Before a context ends, or all those of a GPU.
    void close_contexts(Handle context, std::optional<uint32_t> gpu);
    /// A stream begins (1) or has ended (-1) the capture of a graph.
    void count_captures(int change) {
        guarded(mutex_, [&] { captures_ += change; });
    }
    static bool is_capturing(Handle stream);

    // In launches.cpp.

    Status launch(const Asked& asked, const Pass& pass);

    // In graph_launches.cpp.

    void add_graph(Handle executable, Handle graph);
    /// `change` is not called for one that is not known.
    void change_graph(Handle executable, const std::function<void(Graph&)>& change);
    void forget_graph(Handle executable);
    Status launch_graph(Handle executable, Handle stream, const Pass& pass);

private:
    struct Context {
        Context(const gpu::Gpu& own, Program& program, bool leads);

        const gpu::Gpu& gpu;
        std::unique_ptr<session::ProbeArena> arena;  ///< with --overlap
        EventClock clock;
    };

    /// A launch, as far as it has been dealt with.
    struct Turn {
        Asked asked;
        LoadedCode::Function* function = nullptr;
        const session::Kernel* kernel = nullptr;  ///< null if it is none of our business
        std::vector<void*> unpacked;              ///< its arguments, if they came in one buffer
        session::Likeness likeness;
        std::shared_ptr<Context> context;  ///< null if it cannot be recorded or timed
        Message reason;                    ///< why it is left to the driver, though it was wanted
        bool is_wanted = false;
        bool needs_time = false;
        bool is_like_another = false;  ///< that has an entry, and so has run
        Deed* deed = nullptr;
        std::optional<Nanoseconds> asked_at;  ///< unless that is now

        bridge::LaunchCall call();
    };

    /// A launch that is ready to be queued with open probes.
    struct Armed {
        std::shared_ptr<session::OpenTracer> tracer;
        session::OpenTracer::Run run;
        std::vector<void*> arguments;
        std::unique_ptr<session::GpuFunction> function;
        std::unique_ptr<session::Call> call;
    };

    struct Executable {
        std::shared_ptr<Graph> graph;
        std::optional<Handle> latest_stream;
        bool was_replaced = false;  ///< in its latest launch
    };

    /// Its end is the next launch's start, if that is in the same stream and no other call has come between them.
    struct LatestLaunch {
        uint64_t call = 0;
        const Context* context = nullptr;
        Handle stream = nullptr;
        EventClock::Event end;
    };

    Watcher();
    friend Watcher* make_client<Watcher>() noexcept;

    // These need the lock.

    void open_session();
    void rejoin(const std::function<void()>& replace);
    std::shared_ptr<Context> context();
    /// Runs `work`, which holds the program up without waiting for the GPU, and keeps that off its clocks.
    void pause_for(const std::function<void()>& work);
    Deed deed_on(Handle stream, const Context& context, Activity::Kind kind);
    Deed deed_for(const Transfer& transfer, const Context& context);
    void close_all();

    Turn consider(const Asked& asked);
    /// False if the launch must be kept from the GPU.
    bool simulate(const Asked& asked);
    static Handle own_function(const Turn& turn);
    static std::unique_ptr<session::GpuFunction> function_of(const LoadedCode::Function& loaded, Handle own,
                                                             const session::Kernel& kernel);
    session::Call call_of(Turn& turn, const session::Function& function);
    session::Surroundings survey();
    /// Throws Error if holding the program up now could break it or hang it.
    void require_idle_gpu();
    /// These return false, with a reason, if the launch is left to the driver after all.
    bool take_over(Turn& turn);
    bool launch_open(Turn& turn);
    void compile_open_probes(Turn& turn);
    /// Throws Error if it cannot be.
    Armed arm(Turn& turn);
    /// Returns what is to be done once the launch has ended.
    std::function<void()> promise(const Turn& turn, const Armed& armed);
    Deed* add_deed(const Turn& turn, bool is_needed);
    /// Its deed, for a launch that the driver is to make.
    void plan_timing(Turn& turn);
    void account_for(const Turn& turn, Status status);
    void stop_if_done();

    std::vector<Turn> consider_all(const Graph& graph, Handle stream);
    Status run_node(const Graph::Node& node, Handle stream);
    /// False if the program's own graph is to be launched after all.
    bool launch_open_graph(Handle executable, const Graph& graph, Handle stream, std::vector<Turn>& turns);

    std::mutex mutex_;
    pid_t process_ = getpid();
    Program& program_ = Program::running();
    ActivityLog& log_ = program_.activity();
    session::GpuBackend backend_;
    std::unique_ptr<Understudy> understudy_;  ///< while the capture is a simulated one
    std::unique_ptr<session::Session> session_;
    LoadedCode code_{program_};
    SeenMemory memory_;
    Stopwatches stopwatches_;
    std::map<Handle, std::shared_ptr<Context>> contexts_;  ///< null for one that cannot be used
    Message why_unusable_;
    std::map<Handle, std::pair<uint64_t, bool>> streams_;  ///< its number, and whether it is a blocking one
    uint64_t latest_stream_ = 0;
    std::atomic<uint64_t> calls_ = 0;
    LatestLaunch latest_launch_;
    std::map<Handle, Executable> graphs_;
    /// By entry, how many more launches like it are to be timed for it.
    std::unordered_map<session::Sink::Entry, uint32_t> times_wanted_;
    int captures_ = 0;  ///< of graphs, which waiting for the device would spoil
    bool has_streams_ = false;
    bool is_busy_ = false;  ///< with work that may never end unless the program goes on
    bool has_ended_ = false;
};

}  // namespace ww::runtime::attach
