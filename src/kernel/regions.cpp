#include "kernel/regions.hpp"

#include <cxxabi.h>
#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "capture/note.hpp"
#include "kernel/synchronization.hpp"

namespace ww {
namespace {

using RegionsByRoot = std::map<Roots::value_type, uint32_t>;

/// An allocation takes the name of the first parameter that points into it.
void add_global_regions(Launch& launch, const Job& job, const MemoryMap& map, RegionsByRoot& by_root) {
    std::map<const Allocation*, uint32_t> numbers;
    const auto add = [&](const Allocation& allocation, const std::string& name) {
        const auto [entry, is_new] = numbers.try_emplace(&allocation, static_cast<uint32_t>(launch.regions.size()));
        if (is_new)
            launch.regions.push_back({allocation.name.empty() ? name : source_name(allocation.name),
                                      allocation.base, allocation.bytes, allocation.name.empty()});
        return entry->second;
    };
    for (size_t i = 0; i < map.parameters.size(); ++i) {
        const std::string name = i < job.arguments.size() ? job.arguments[i].name : fmt::format("arg{}", i);
        for (size_t at = 0; at < map.parameters[i].size(); at += sizeof(uint64_t)) {
            const uint64_t address = pointer_in(map.parameters[i], at);
            const auto holder = std::ranges::find_if(
                map.allocations, [&](const Allocation& one) { return address - one.base < one.bytes; });
            if (holder == map.allocations.end()) continue;
            by_root[{job.kernel->parameters[i].name, at}] =
                add(*holder, map.parameters[i].size() == sizeof(uint64_t) ? name : fmt::format("{}+{}", name, at));
        }
    }
    constexpr size_t kMostUnnamed = 1024;
    for (const Allocation& allocation : map.allocations) {
        if (!allocation.name.empty()) by_root[{allocation.name, 0}] = add(allocation, "");
        if (map.allocations.size() <= kMostUnnamed) add(allocation, "an allocation");
    }
}

void add_shared_regions(Launch& launch, const SiteTable& sites, const MemoryMap& map, RegionsByRoot& by_root) {
    for (size_t i = 0; i < map.shared_addresses.size(); ++i) {
        const ptx::Variable& variable = *sites.shared_variables()[i].variable;
        const std::optional<uint32_t> address = map.shared_addresses[i];
        if (!address) continue;
        by_root[{variable.name, 0}] = static_cast<uint32_t>(launch.regions.size());
        launch.regions.push_back({source_name(variable.name), shared_address(*address),
                                  variable.is_extern ? launch.shape.dynamic_shared : variable.bytes()});
    }
}

/// The one region among `roots`. A root in no region is an integer, unless it could be anything.
uint32_t region_among(const Roots& roots, const RegionsByRoot& by_root) {
    std::set<uint32_t> found;
    for (const auto& root : roots) {
        if (root.first.empty()) return Access::kNoRegion;
        if (const auto known = by_root.find(root); known != by_root.end()) found.insert(known->second);
    }
    return found.size() == 1 ? *found.begin() : Access::kNoRegion;
}

bool is_partial_barrier(const ptx::Statement& statement) {
    using enum ptx::Sync;
    if (statement.sync() == block) return !is_block_barrier(statement.instruction);
    return statement.sync() == block_arrive || statement.sync() == cluster || statement.sync() == mbarrier;
}

void note_the_unseen(Launch& launch, const SiteTable& sites) {
    std::set<std::string_view> addresses;
    std::set<std::string_view> texels;
    bool has_wgmma = false;
    for (const ptx::Function* function : sites.functions()) {
        for (const ptx::Statement& statement : function->body) {
            launch.has_partial_barriers |= is_partial_barrier(statement);
            has_wgmma |= statement.is(ptx::Opcode::wgmma);
            const ptx::OpcodeInfo& info = statement.instruction.info();
            if (is_unseen(statement.instruction))
                (info.memory == ptx::Memory::texture ? texels : addresses).insert(info.name);
        }
    }
    if (!addresses.empty()) launch.notes.push_back(note("note.unseen-addresses", list_of(addresses)));
    if (has_wgmma) launch.notes.push_back(note("note.unseen-tiles"));
    if (!texels.empty()) launch.notes.push_back(note("note.unseen-texels", list_of(texels)));
}

/// A fetch outside its texture reads no memory, and so loses its lane, or its event.
void find_texels(Launch& launch, const MemoryMap& map) {
    const auto is_texture = [](const Site& site) { return site.access.route == Route::texture; };
    if (std::ranges::none_of(launch.sites, is_texture)) return;
    std::map<uint64_t, Texture> known;
    const auto texture_of = [&](uint64_t handle) -> const Texture& {
        if (!known.contains(handle)) known[handle] = map.texture(handle).value_or(Texture{.size = {}});
        return known[handle];
    };
    PatternTable added;
    const auto first_added = static_cast<uint32_t>(launch.patterns.size());
    uint32_t kept = 0;
    for (Warp& warp : launch.warps) {
        const std::span<const Event> events = launch.events_of(warp);
        warp.first_event = kept;
        for (Event event : events) {
            if (Site& site = launch.sites[event.site]; is_texture(site)) {
                Addresses addresses{};
                for_each_lane(event.active, [&](uint32_t lane) {
                    const uint64_t texel = event.address() + launch.patterns[event.pattern][lane];
                    const Texture& texture = texture_of(texel >> 32);
                    const auto index = static_cast<uint32_t>(texel);
                    addresses[lane] = texture.base + uint64_t{index} * texture.texel_bytes();
                    if (index < texture.size[0]) site.access.bytes = static_cast<uint8_t>(texture.texel_bytes());
                    if (index >= texture.size[0]) event.active &= ~(1U << lane);
                });
                if (event.active == 0 || !added.describe(event, addresses)) continue;
                event.pattern += first_added;
            }
            launch.events[kept++] = event;
        }
        warp.event_count = kept - warp.first_event;
    }
    launch.events.resize(kept);
    std::ranges::copy(added.take(), std::back_inserter(launch.patterns));
}

}  // namespace

std::string source_name(const std::string& symbol) {
    // The compiler may add a suffix such as "_$_0" to a name that it has split.
    const std::string whole = symbol.substr(0, symbol.find("_$_"));
    const std::unique_ptr<char, decltype(&std::free)> text(
        whole.starts_with("_Z") ? abi::__cxa_demangle(whole.c_str(), nullptr, nullptr, nullptr) : nullptr,
        std::free);
    const std::string name = text ? text.get() : whole;
    return name.substr(name.rfind(':') + 1);
}

uint64_t footprint_of(const SiteTable& sites, const std::vector<Bytes>& parameters,
                      const std::vector<Allocation>& memory) {
    const bool reaches_all =
        std::ranges::count(sites.sites(), SiteKind::copy, &Site::kind) > 0 ||
        std::ranges::any_of(sites.roots(), [](const auto& site) { return site.second == Roots{{"", 0}}; });
    std::set<uint64_t> words;
    for (const Bytes& parameter : parameters) {
        for (size_t at = 0; at + sizeof(uint64_t) <= parameter.size(); at += sizeof(uint64_t)) {
            uint64_t word = 0;
            std::memcpy(&word, &parameter[at], sizeof word);
            words.insert(word);
        }
    }
    uint64_t bytes = 0;
    for (const Allocation& allocation : memory) {
        const auto word = words.lower_bound(allocation.base);
        if (reaches_all || !allocation.name.empty() ||
            (word != words.end() && *word - allocation.base < allocation.bytes))
            bytes += allocation.bytes;
    }
    return bytes;
}

void describe_memory(Launch& launch, const Job& job, const SiteTable& sites, const MemoryMap& map) {
    if (!sites.names_shared_memory(launch.level)) return;
    RegionsByRoot by_root;
    if (launch.level < ProbeLevel::memory) return add_shared_regions(launch, sites, map, by_root);
    find_texels(launch, map);
    add_global_regions(launch, job, map, by_root);
    add_shared_regions(launch, sites, map, by_root);
    for (const auto& [site, roots] : sites.roots()) launch.sites[site].access.region = region_among(roots, by_root);
    note_the_unseen(launch, sites);
}

}  // namespace ww
