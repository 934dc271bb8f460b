#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kernel/description.hpp"
#include "kernel/job.hpp"
#include "signature/signature.hpp"

namespace ww::session {

/// A kernel's code. Backends and sessions know it by its address, so it stays in place while they are in use.
struct Kernel {
    std::string_view text;  ///< of the module's PTX; may be empty
    const ptx::Module* module = nullptr;
    const ptx::Function* code = nullptr;
    FileMap files;
    Signature signature;
    /// Why it cannot be probed. It then has no module, and of its code only the name.
    Message why_not;
    std::vector<Message> notes;  ///< for each of its launches
    bool is_librarys = false;    ///< as far as that is known without following the host
};

/// A kernel that a backend has loaded, and that only that backend can launch.
class Function {
public:
    virtual ~Function() = default;

    /// Without blocks_per_sm, which depends on the launch.
    virtual Resources resources() const = 0;
    /// The shape must be legal.
    virtual uint32_t blocks_per_sm(const LaunchShape& shape) const = 0;
    /// The most shared memory that a block may have, static and dynamic together.
    virtual uint32_t shared_limit() const = 0;
    /// Up to the device's shared_per_block_opt_in.
    virtual void set_shared_limit(uint32_t bytes) = 0;

    /// The __device__ and __managed__ variables of its module. An exact backend need not tell these, or the next.
    virtual std::vector<Allocation> variables() const { return {}; }
    virtual std::vector<Allocation> constants() const { return {}; }
};

/// The driver's handle of a stream; null for the default one.
using Stream = void*;

/// Who sees what a launch does.
enum class Owner : uint8_t {
    warpwatch,  ///< nobody else, so it can be repeated freely
    program,    ///< a user's program, whose results must be those of one plain launch
};

/// What a program has beside one launch, which decides whether that can be repeated unnoticed.
struct Surroundings {
    /// Whether a kernel could write at an address, be it in Call::memory or not.
    std::function<bool(uint64_t)> is_memory = [](uint64_t) { return true; };
    bool has_device_heap = false;  ///< which is_memory cannot see
    bool has_other_threads = false;
    bool has_other_gpus = false;
    bool can_signal = false;  ///< it has a way to write to memory while the kernel runs
};

/// One launch that a client asks for.
struct Call {
    const Kernel& kernel;
    const Function& function;
    Job job;
    std::vector<Bytes> parameters;
    Owner owner = Owner::program;
    Stream stream = nullptr;
    Bytes attributes;  ///< the driver's launch attributes, end to end
    /// All that the client knows the kernel could reach, beside its function's variables. What is read_only is not
    /// saved, so a program's kernel that may write there runs once. An exact backend needs neither this nor the
    /// next.
    std::vector<Allocation> memory;
    Surroundings surroundings;
    /// "n = 1000", as the user gave them; otherwise they are read from `parameters`.
    std::optional<std::string> scalars;
    std::shared_ptr<const Description> description;  ///< null unless Python has given one
    /// Has the last word on its trace, if it is recorded.
    std::function<void(Launch&)> amend;
};

}  // namespace ww::session
