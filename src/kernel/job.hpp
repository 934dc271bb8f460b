#pragma once

#include <chrono>
#include <cstddef>
#include <cstring>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "capture/capture.hpp"
#include "kernel/sites.hpp"
#include "kernel/textures.hpp"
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
    // Of an array of a Python kernel, as in its Description.
    std::string type;
    std::vector<uint64_t> extents;

    bool is_buffer() const { return value.empty(); }

    /// What a buffer holds before the launch, or a value's bytes.
    Bytes initial_contents() const {
        if (!is_buffer()) return value;
        Bytes contents(buffer_bytes);
        if (fill) fill(contents, 0);
        return contents;
    }
};

/// The address at `offset` in a parameter; 0 if it is too short to hold one.
inline uint64_t pointer_in(const Bytes& parameter, size_t offset = 0) {
    uint64_t address = 0;
    if (offset + sizeof address <= parameter.size()) std::memcpy(&address, &parameter[offset], sizeof address);
    return address;
}

/// Global memory that a kernel may use.
struct Allocation {
    /// What is known of its contents before a launch, which can spare saving them.
    enum class Contents : uint8_t { anything, zeros, read_only };

    uint64_t base = 0;
    uint64_t bytes = 0;
    std::string name;  ///< of a variable; empty for what the program allocated
    Contents contents = Contents::anything;
};

/// What to record.
struct ProbeChoice {
    /// Nothing for "auto": the deepest level, for every block of a small launch and a sample of a large one.
    std::optional<ProbeLevel> level;
    uint64_t buffer_bytes = uint64_t{1} << 30;  ///< the most that events may take

    ProbeLevel automatic_level = ProbeLevel::memory;

    ProbeLevel deepest() const { return level.value_or(automatic_level); }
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

/// Which blocks get values.
struct ValueChoice {
    bool is_wanted = false;
    std::vector<uint64_t> blocks;  ///< linear indices, ascending; none for "auto"
};

/// One launch for a backend to run and record.
struct Job {
    const ptx::Module* module = nullptr;
    const ptx::Function* kernel = nullptr;
    FileMap files;
    LaunchShape shape;
    std::vector<Argument> arguments;
    ProbeChoice probes;
    ValueChoice values;
    uint32_t repeats = 15;
    std::chrono::duration<double> timeout{30};
    bool keep_outputs = false;
    bool cooperative = false;            ///< its blocks may wait for each other with a grid sync
    std::vector<Message> guesses;        ///< as in Launch
    const Textures* textures = nullptr;  ///< those of a simulated device
};

/// The kernel was stopped, as a GPU stops it: the device stays unusable afterwards.
class KernelFault : public Error {
public:
    enum class Kind : uint8_t { bad_address, misaligned, assertion, other };

    KernelFault(Kind why, SourceLine where, Message what) : Error(std::move(what)), kind(why), line(where) {}

    Kind kind;
    SourceLine line;
};

/// The kernel was left running, so the device is of no more use to this process.
class KernelTimeout : public Error {
public:
    using Error::Error;
};

/// The final contents of each argument, empty for values.
using Outputs = std::vector<Bytes>;

struct JobResult {
    Launch launch;
    Outputs outputs;  ///< with Job::keep_outputs
};

}  // namespace ww
