// A graph with something to record is not launched itself. Its nodes are run one by one on its stream, or with
// --overlap a copy is launched that has open probes.
#include <algorithm>

#include "runtime/attach/watcher.hpp"

namespace ww::runtime::attach {
namespace {

using gpu::NodeType;

/// Events slow a graph, so a large one has only its probes.
constexpr size_t kMostTimedNodes = 256;

void require_graph(Status status) { gpu::check(status, "gpu.cannot-use-graph"); }

/// Nothing for a node that is neither a copy nor a memset.
std::optional<Transfer> transfer_of(const Graph::Node& node, Handle stream) {
    const gpu::ProgramDriver& driver = gpu::program_driver();
    Transfer transfer;
    if (gpu::BoxCopy box; node.type == NodeType::copy && driver.copy_node(node.handle, &box) == gpu::kSuccess) {
        transfer = Transfer::of_box(box, stream);
    } else if (gpu::FillNode fill;
               node.type == NodeType::fill && driver.fill_node(node.handle, &fill) == gpu::kSuccess) {
        transfer = {Activity::Kind::fill, stream, fill.width * fill.height * fill.value_bytes};
    } else {
        return std::nullopt;
    }
    transfer.is_in_graph = true;
    return transfer;
}

Status copy_as(const Graph::Node& node, const Transfer& transfer) {
    const gpu::ProgramDriver& driver = gpu::program_driver();
    gpu::BoxCopy box;
    driver.copy_node(node.handle, &box);
    // A graph reads the host's memory when it comes to the node, and a call reads it at once.
    if (transfer.from != 0 && !gpu::is_allocated(transfer.from)) driver.finish_stream(transfer.stream);
    const bool is_plain = box.bytes() == box.width && transfer.to != 0 && transfer.from != 0 &&
                          box.to.y + box.to.z + box.from.y + box.from.z == 0;
    return is_plain
               ? gpu::driver().copy(transfer.to + box.to.x, transfer.from + box.from.x, box.width, transfer.stream)
               : driver.copy_box(&box, transfer.stream);
}

Status fill_as(const Graph::Node& node, Handle stream) {
    const gpu::ProgramDriver& driver = gpu::program_driver();
    gpu::FillNode fill;
    driver.fill_node(node.handle, &fill);
    return driver.fill_rows[fill.value_bytes / 2](fill.to,
                                                  fill.height > 1 ? fill.pitch : fill.width * fill.value_bytes,
                                                  fill.value, fill.width, fill.height, stream);
}

}  // namespace

void Watcher::add_graph(Handle executable, Handle graph) {
    guarded(mutex_, [&] { graphs_[executable].graph = std::make_shared<Graph>(graph); });
}

void Watcher::change_graph(Handle executable, const std::function<void(Graph&)>& change) {
    guarded(mutex_, [&] {
        if (const auto known = graphs_.find(executable); known != graphs_.end()) change(*known->second.graph);
    });
}

void Watcher::forget_graph(Handle executable) {
    guarded(mutex_, [&] { graphs_.erase(executable); });
}

/// One for each node.
std::vector<Watcher::Turn> Watcher::consider_all(const Graph& graph, Handle stream) {
    std::vector<Turn> turns;
    turns.reserve(graph.nodes().size());
    for (const Graph::Node& node : graph.nodes())
        turns.push_back(node.type == NodeType::kernel ? consider(node.launch_on(stream)) : Turn{});
    return turns;
}

Status Watcher::run_node(const Graph::Node& node, Handle stream) {
    const gpu::ProgramDriver& driver = gpu::program_driver();
    if (const auto moved = transfer_of(node, stream))
        return transfer(
            *moved, [&] { return node.type == NodeType::copy ? copy_as(node, *moved) : fill_as(node, stream); });
    if (node.type != NodeType::kernel) count_call();
    Handle event = nullptr;
    gpu::HostNode host;
    switch (node.type) {
        case NodeType::kernel: {
            const Asked asked = node.launch_on(stream);
            return launch(asked, [&] {
                return gpu::driver().launch(&asked.config, asked.function, asked.arguments, asked.extra);
            });
        }
        case NodeType::host:
            driver.host_node(node.handle, &host);
            return driver.call_host(stream, host.function, host.data);
        case NodeType::await_event:
            driver.awaited_event(node.handle, &event);
            return driver.await_event(stream, event, 0);
        case NodeType::record_event:
            driver.recorded_event(node.handle, &event);
            stopwatches_.record(event);
            return gpu::driver().record_event(event, stream);
        default: return gpu::kSuccess;
    }
}

bool Watcher::launch_open_graph(Handle executable, const Graph& graph, Handle stream, std::vector<Turn>& turns) {
    const gpu::ProgramDriver& driver = gpu::program_driver();
    const std::shared_ptr<Context> own = context();
    const Graph copy(graph.handle());
    const std::vector<Graph::Node>& nodes = copy.nodes();
    const bool has_copies = std::ranges::count(nodes, NodeType::copy, &Graph::Node::type) > 0;
    std::vector<Turn> own_turns = consider_all(copy, stream);
    std::map<size_t, Armed> armed;
    std::map<size_t, std::pair<EventClock::Event, EventClock::Event>> timed;
    gpu::Owned made;
    try {
        if (!copy.why_not().empty()) fail(copy.why_not());
        for (size_t i = 0; i < nodes.size(); ++i) {
            Turn& turn = own_turns[i];
            try {
                if (turn.is_wanted && armed.size() < session_->ledger().room()) {
                    Armed one = arm(turn);
                    if (has_copies && one.tracer->reads_constants()) fail(note("skipped.graph-constants"));
                    const gpu::KernelNode probed{one.tracer->kernel().handle(), nodes[i].kernel.grid,
                                                 nodes[i].kernel.block, nodes[i].kernel.shared,
                                                 one.arguments.data()};
                    require_graph(driver.set_kernel_node(nodes[i].handle, &probed));
                    armed.emplace(i, std::move(one));
                }
            } catch (const Error& error) {
                turn.reason = error.message();
            }
            if (!armed.contains(i) && nodes[i].type <= NodeType::fill &&
                (nodes.size() <= kMostTimedNodes || turn.needs_time))
                timed[i] = nodes[i].bracket();
        }
        uint64_t flags = 0;
        Handle handle = nullptr;
        require_graph(driver.executable_flags(executable, &flags));
        pause_for([&] { require_graph(driver.instantiate(&handle, copy.handle(), flags)); });
        made = gpu::owned(handle, driver.destroy_executable);
        const Nanoseconds asked = log_.now();
        for (Turn& turn : own_turns) turn.asked_at = asked;
        require_graph(driver.launch_graph(handle, stream));
    } catch (const Error& error) {
        for (Turn& turn : turns) turn.reason = turn.is_wanted ? error.message() : turn.reason;
        return false;
    }
    const EventClock::Event gate = own->clock.mark(stream);
    for (size_t i = 0; i < nodes.size(); ++i) {
        Turn& turn = own_turns[i];
        if (armed.contains(i)) {
            own->clock.after(gate, promise(turn, armed.at(i)));
            continue;
        }
        if (turn.kernel != nullptr) {
            plan_timing(turn);
            account_for(turn, gpu::kSuccess);
        } else if (const auto moved = transfer_of(nodes[i], stream)) {
            Deed deed = deed_for(*moved, *own);
            deed.asked = turn.asked_at.value_or(deed.asked);
            turn.deed = log_.add_work(deed);
        }
        if (turn.deed != nullptr && timed.contains(i))
            own->clock.time(*turn.deed, timed[i].first, timed[i].second, gate);
    }
    own->clock.after(gate, [made] {});
    return true;
}

Status Watcher::launch_graph(Handle executable, Handle stream, const Pass& pass) {
    count_call();
    std::vector<Turn> turns;
    std::shared_ptr<Graph> unrolled;
    const bool has_run = guarded(mutex_, [&] {
        const auto known = graphs_.find(executable);
        if (known == graphs_.end() || (captures_ > 0 && is_capturing(stream))) return false;
        Executable& own = known->second;
        turns = consider_all(*own.graph, stream);
        const bool is_wanted =
            std::ranges::any_of(turns, [](const Turn& turn) { return turn.is_wanted || turn.needs_time; });
        const bool is_replaced = is_wanted && own.graph->why_not().empty();
        // The driver keeps the launches of one graph apart, but knows nothing of what stands in for it.
        if (std::exchange(own.latest_stream, stream).value_or(stream) != stream &&
            (is_replaced || own.was_replaced))
            gpu::driver().synchronize();
        own.was_replaced = is_replaced;
        if (!is_replaced) {
            for (Turn& turn : turns) {
                if (turn.kernel != nullptr && session_->wants(*turn.kernel, turn.likeness) && turn.reason.empty())
                    turn.reason = own.graph->why_not();
            }
            return false;
        }
        if (!program_.request().overlap) unrolled = own.graph;
        if (unrolled || !launch_open_graph(executable, *own.graph, stream, turns)) return false;
        turns.clear();
        stop_if_done();
        return true;
    });
    if (has_run) return gpu::kSuccess;
    if (unrolled) {
        turns.clear();
        for (const Graph::Node& node : unrolled->nodes()) {
            if (const Status status = run_node(node, stream); status != gpu::kSuccess) return status;
        }
        return gpu::kSuccess;
    }
    const Status status = transfer({Activity::Kind::graph, stream}, pass);
    guarded(mutex_, [&] {
        for (const Turn& turn : turns) {
            if (turn.kernel != nullptr && status == gpu::kSuccess) account_for(turn, status);
        }
    });
    return status;
}

}  // namespace ww::runtime::attach
