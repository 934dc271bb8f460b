#include "views/parts/clusters.hpp"

#include <set>

namespace ww::viz {

Color cluster_color(const Theme& theme, const Launch& launch, size_t block) {
    return theme.nth(launch.shape.cluster_of(launch.blocks[block].index));
}

LegendEntry cluster_legend() { return {{}, tr("the blocks of a cluster have one colour")}; }

Message cluster_name(const Launch& launch, size_t block) {
    const Dim3 clusters = launch.shape.clusters();
    return say("view.cluster", "cluster {index}",
               index_text(clusters.index_of(launch.shape.cluster_of(launch.blocks[block].index)), clusters));
}

Message cluster_seats(const Launch& launch, size_t block) {
    const uint64_t cluster = launch.shape.cluster_of(launch.blocks[block].index);
    std::set<uint16_t> sms;
    for (uint32_t rank = 0; rank < launch.shape.blocks_per_cluster(); ++rank) {
        if (const auto member = launch.find_block(launch.shape.block_at(cluster, rank)))
            sms.insert(launch.blocks[*member].sm);
    }
    const Message name = cluster_name(launch, block);
    return sms.size() == 1
               ? say("view.cluster-sm", "{cluster} took SM {sm}", name, *sms.begin())
               : say("view.cluster-sms", "{cluster} took SMs {sms}", name, list_of(sms, List::Style::all));
}

}  // namespace ww::viz
