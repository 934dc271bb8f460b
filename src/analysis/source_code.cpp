#include "analysis/source_code.hpp"

#include "source/flow_graph.hpp"

namespace ww {

const source::Index& SourceCode::index_of(uint32_t file) {
    const SourceFile& text = capture_.sources[file];
    return indexes_.try_emplace(file, std::string_view(text.text), source::language_of(text.name)).first->second;
}

bool SourceCode::has_if_statement(SourceLine line) {
    return line.known() && index_of(line.file).has_if_statement(line.line);
}

bool SourceCode::has_loop(SourceLine line) {
    return line.known() && (index_of(line.file).has_keyword(line.line, "for") ||
                            index_of(line.file).has_keyword(line.line, "while"));
}

bool SourceCode::can_skip(const Site& branch, const Site& barrier, const Site& target) {
    const auto [entry, is_new] = skips_.try_emplace({&branch, &barrier, &target});
    if (is_new) entry->second = find_way_round(branch, barrier, target);
    return entry->second;
}

bool SourceCode::find_way_round(const Site& branch, const Site& barrier, const Site& target) {
    using source::FlowGraph;
    for (const SourceLine start : {branch.where, branch.called_from}) {
        const auto graph = start.known() ? FlowGraph::around(index_of(start.file), start.line) : std::nullopt;
        if (!graph) continue;
        // A site's own line in this function, or that of the call that it was inlined through; else 0.
        const auto line_of = [&](const Site& site) {
            for (const SourceLine line : {site.where, site.called_from}) {
                if (line.file == start.file && graph->has_line(line.line)) return line.line;
            }
            return 0U;
        };
        if (line_of(barrier) == 0) continue;
        const std::vector<bool> reached = graph->reachable(start.line, line_of(barrier));
        if (line_of(target) != 0) return graph->any_on(reached, line_of(target));
        const bool returns_to_caller = !graph->is_kernel() || (start == branch.where && branch.called_from.known());
        return reached[FlowGraph::kEnd] || (returns_to_caller && reached[FlowGraph::kEarlyReturn]);
    }
    return true;
}

}  // namespace ww
