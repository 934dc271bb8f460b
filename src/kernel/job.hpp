#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "capture/launch.hpp"
#include "kernel/sites.hpp"
#include "ptx/module.hpp"

namespace ww {

using Bytes = std::vector<std::byte>;

template <class T>
Bytes bytes_of(const T& value) {
    const auto bytes = std::as_bytes(std::span(&value, 1));
    return {bytes.begin(), bytes.end()};
}

/// One kernel parameter: a value, or a buffer that the backend allocates and passes a pointer to.
struct Argument {
    std::string name;
    Bytes value;  ///< empty for a buffer

    uint64_t buffer_bytes = 0;
    uint32_t element_bytes = 1;
    bool read_only = false;
    /// Writes the initial contents from byte `offset` on, a whole number of elements; null for zeros.
    std::function<void(std::span<std::byte> piece, uint64_t offset)> fill;

    bool is_buffer() const { return value.empty(); }
};

/// What to record.
struct ProbeChoice {
    /// Nothing for "auto": the deepest level, for every block of a small launch and a sample of a large one.
    std::optional<ProbeLevel> level;
    uint64_t buffer_bytes = uint64_t{1} << 30;  ///< the most that events may take

    ProbeLevel deepest() const { return level.value_or(ProbeLevel::branches); }
    BlockSample event_sample(const LaunchShape& shape) const {
        constexpr uint64_t kWarpsInDetail = 4096;
        if (level) return {};
        return BlockSample::of_at_most(kWarpsInDetail / shape.warps_per_block(), shape.blocks());
    }
    /// The sample to use, given that `sample` yields that many events. Only "auto" ever thins it.
    BlockSample thinned(BlockSample sample, const LaunchShape& shape, uint64_t events) const {
        constexpr uint64_t kEventBudget = uint64_t{1} << 21;
        if (level || events <= kEventBudget || sample.size(shape.blocks()) <= 2) return sample;
        return BlockSample::of_at_most(sample.size(shape.blocks()) * kEventBudget / events, shape.blocks());
    }
};

/// One launch for a backend to run and record.
struct Job {
    const ptx::Module* module = nullptr;
    const ptx::Function* kernel = nullptr;
    FileMap files;
    LaunchShape shape;
    std::vector<Argument> arguments;
    ProbeChoice probes;
    uint32_t repeats = 15;
    std::chrono::duration<double> timeout{30};
    bool keep_outputs = false;
};

/// The final contents of each argument, empty for values.
using Outputs = std::vector<Bytes>;

struct JobResult {
    Launch launch;
    Outputs outputs;  ///< with Job::keep_outputs
};

}  // namespace ww
