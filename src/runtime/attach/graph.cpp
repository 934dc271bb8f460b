#include "runtime/attach/graph.hpp"

#include <algorithm>

namespace ww::runtime::attach {
namespace {

using gpu::Handle;

void check_graph(gpu::Status status) { gpu::check(status, "gpu.cannot-use-graph"); }

std::vector<Handle> listed_by(gpu::Status (*list)(Handle, Handle*, size_t*), Handle owner) {
    size_t count = 0;
    check_graph(list(owner, nullptr, &count));
    std::vector<Handle> nodes(count);
    if (count > 0) check_graph(list(owner, nodes.data(), &count));
    return nodes;
}

Graph::Node node_of(Handle graph, Handle handle) {
    const gpu::ProgramDriver& driver = gpu::program_driver();
    Graph::Node node{handle, graph, {}, listed_by(driver.dependencies, handle)};
    check_graph(driver.node_type(handle, &node.type));
    if (node.type != gpu::NodeType::kernel) return node;
    check_graph(driver.kernel_node(handle, &node.kernel));
    for (const auto id : {gpu::LaunchAttribute::Id::cooperative, gpu::LaunchAttribute::Id::cluster}) {
        gpu::LaunchAttribute attribute{id};
        if (driver.node_attribute(handle, id, attribute.value.data()) == gpu::kSuccess && attribute.value[0] != 0)
            node.attributes.push_back(attribute);
    }
    return node;
}

}  // namespace

Asked Graph::Node::launch_on(Handle stream) const {
    return {.function = kernel.function != nullptr ? kernel.function : kernel.library_kernel,
            .config = {kernel.grid, kernel.block, kernel.shared, stream, attributes.data(),
                       static_cast<unsigned>(attributes.size())},
            .arguments = kernel.arguments,
            .extra = kernel.extra,
            .is_in_graph = true};
}

std::pair<gpu::Owned, gpu::Owned> Graph::Node::bracket() const {
    const gpu::ProgramDriver& driver = gpu::program_driver();
    const std::vector<Handle> earlier = listed_by(driver.dependencies, handle);
    const std::vector<Handle> later = listed_by(driver.dependents, handle);
    std::pair events(gpu::make_event(), gpu::make_event());
    Handle start = nullptr;
    Handle end = nullptr;
    check_graph(driver.add_event_node(&start, graph, earlier.data(), earlier.size(), events.first.get()));
    check_graph(driver.add_edges(graph, &start, &handle, 1));
    check_graph(driver.add_event_node(&end, graph, &handle, 1, events.second.get()));
    for (Handle next : later) check_graph(driver.add_edges(graph, &end, &next, 1));
    return events;
}

Graph::Graph(Handle original) {
    const gpu::ProgramDriver& driver = gpu::program_driver();
    if (Handle copy = nullptr; driver.clone_graph(&copy, original) == gpu::kSuccess)
        copy_ = gpu::owned(copy, driver.destroy_graph);
    try {
        read(copy_ ? handle() : original);
        for (Handle node : copy_ ? listed_by(driver.graph_nodes, original) : std::vector<Handle>())
            check_graph(driver.find_in_clone(&twins_[node], node, handle()));
    } catch (const Error& error) {
        why_not_ = error.message();
    }
    if (!copy_ ||
        std::ranges::any_of(nodes_, [](const Node& node) { return node.type > gpu::NodeType::record_event; }))
        why_not_ = note("skipped.graph-nodes");
    for (Node& node : copy_ ? std::span<Node>() : nodes_) node.kernel.arguments = node.kernel.extra = nullptr;
}

void Graph::read(Handle graph) {
    std::vector<Node> own;
    std::map<Handle, std::vector<size_t>> dependents;
    std::vector<size_t> unmet;
    std::vector<size_t> order;
    for (Handle handle : listed_by(gpu::program_driver().graph_nodes, graph)) {
        const Node& node = own.emplace_back(node_of(graph, handle));
        for (Handle earlier : node.dependencies) dependents[earlier].push_back(unmet.size());
        if (node.dependencies.empty()) order.push_back(unmet.size());
        unmet.push_back(node.dependencies.size());
    }
    for (size_t next = 0; next < order.size(); ++next) {
        Node& node = own[order[next]];
        for (const size_t later : dependents[node.handle]) {
            if (--unmet[later] == 0) order.push_back(later);
        }
        if (node.type != gpu::NodeType::graph) {
            nodes_.push_back(std::move(node));
            continue;
        }
        Handle child = nullptr;
        check_graph(gpu::program_driver().child_graph(node.handle, &child));
        read(child);
    }
}

void Graph::update(Handle original) {
    // A node that has been turned off stays so.
    const bool has_lost_track = why_not_.id() == "skipped.graph-changed";
    *this = Graph(original);
    if (has_lost_track) lose_track();
}

void Graph::set_kernel(Handle node, const gpu::KernelNode& parameters) {
    const gpu::ProgramDriver& driver = gpu::program_driver();
    const auto own = std::ranges::find(nodes_, twins_[node], &Node::handle);
    if (own == nodes_.end() || driver.set_kernel_node(own->handle, &parameters) != gpu::kSuccess ||
        driver.kernel_node(own->handle, &own->kernel) != gpu::kSuccess) {
        lose_track();
        if (own != nodes_.end()) own->kernel.arguments = own->kernel.extra = nullptr;
    }
}

}  // namespace ww::runtime::attach
