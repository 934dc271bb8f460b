#include "support/counters.hpp"

#include <fmt/core.h>

#include "analysis/analysis.hpp"
#include "base/text.hpp"
#include "support/gallery_reference.hpp"
#include "support/hardware.hpp"
#include "target/gallery.hpp"

namespace ww::test {

std::vector<std::pair<std::string, Request>> counted_requests() {
    std::vector<std::pair<std::string, Request>> requests;
    for (const std::string& name : gallery::names()) {
        requests.emplace_back(name, Request{.target = name, .launch = {.n = modest_size_of(name)}});
    }
    for (const std::string& kernel : kernels_in("hazards")) {
        if (kernel.starts_with("racy") || kernel.starts_with("sound"))
            requests.emplace_back(kernel, Request{.target = test_kernel("hazards"), .launch = {.kernel = kernel}});
    }
    for (const std::string type : {"int2", "int4"}) {
        for (int kind = 0; kind < 22; ++kind) {
            requests.emplace_back(
                fmt::format("{} pattern {}", type, kind),
                Request{.target = test_kernel("wide_patterns"),
                        .launch = {.kernel = "wide<" + type + ">", .arguments = {fmt::format("kind={}", kind)}}});
        }
    }
    return requests;
}

std::map<std::string, Counters> recorded_counters() {
    std::map<std::string, Counters> counters;
    const std::string text = read_file(recording_path("counters.csv"));
    for (const std::string_view line : split(trim(text).substr(text.find('\n') + 1), '\n')) {
        const auto cells = split(line, ',');
        std::vector<uint64_t>& row = counters[std::string(cells[0])];
        for (size_t i = 1; i < cells.size() && !cells[i].empty(); ++i)
            row.push_back(std::stoull(std::string(cells[i])));
    }
    return counters;
}

Counters counters_of(const Capture& capture) {
    const Analysis analysis(capture, 0);
    const auto sum = [&](MemorySpace space, Operation operation) {
        return analysis.memory.sum(analysis.launch, space, operation);
    };
    const Traffic loads = sum(MemorySpace::global, Operation::load);
    const Traffic stores = sum(MemorySpace::global, Operation::store);
    return {loads.requests,
            loads.units,
            stores.requests,
            stores.units,
            sum(MemorySpace::shared, Operation::load).units,
            sum(MemorySpace::shared, Operation::store).units,
            analysis.finding_of(kind_named("shared-race")) != nullptr ? 1U : 0U};
}

}  // namespace ww::test
