#pragma once

#include "../bridge.hpp"

// The part of the bridge that only the simulator has.
namespace ww::bridge {

enum class MemoryKind : uint8_t {
    none,      ///< null, or an address on the device at which nothing is allocated
    pageable,  ///< the host's own, which CUDA has not been told of
    device,
    managed,
    pinned,
    registered,
};

/// The allocation or variable that a pointer lies in. Only its kind is known if that is `none` or `pageable`.
struct Region : Span {
    MemoryKind kind = MemoryKind::none;
};

/// Rows of bytes, in slices of rows.
struct Extent {
    size_t width = 0;
    size_t height = 1;
    size_t depth = 1;
};

/// Where an Extent lies.
struct Pitched {
    void* start = nullptr;
    size_t row_pitch = 0;
    size_t slice_pitch = 0;
};

enum class Outcome : uint8_t {
    success,
    invalid_value,
    invalid_shape,
    too_many_registers,
    too_many_blocks,
    invalid_cluster,
    // These leave the device unusable.
    bad_address,
    misaligned,
    assertion,
    fault,
};

struct DeviceFacts {
    const char* name = nullptr;
    int architecture = 0;
    int sm_count = 0;
    int max_blocks_per_sm = 0;
    int max_threads_per_sm = 0;
    int registers_per_sm = 0;
    int shared_per_sm = 0;
    int shared_per_block = 0;
    int shared_per_block_opt_in = 0;
    int shared_reserved_per_block = 0;
    int shared_unit = 0;
    int clock_khz = 0;
    int l2_bytes = 0;
    int bus_bits = 0;
    int f64_slowdown = 0;
    double bandwidth_gbs = 0;
    size_t memory = 0;
    size_t free_memory = 0;
};

struct KernelFacts {
    const char* name = nullptr;  ///< mangled
    const Place* parameters = nullptr;
    size_t parameter_count = 0;
    int registers = 0;
    size_t static_shared = 0;
    size_t constant_bytes = 0;
    size_t local_bytes = 0;
    int max_dynamic_shared = 0;
    int max_threads_per_block = 0;
    int ptx_version = 0;
    std::array<uint32_t, 3> cluster{};  ///< zeros unless it has __cluster_dims__
    bool prints = false;
    bool allocates = false;
};

/// In bytes. The stack is each thread's.
struct Limits {
    size_t stack = 0;
    size_t printf_fifo = 0;
    size_t heap = 0;
};

/// A texture or a surface.
struct TextureFacts {
    void* start = nullptr;
    std::array<uint32_t, 3> size{};  ///< in texels
    size_t pitch = 0;
    uint8_t kind = 0;  ///< a cudaChannelFormatKind
    uint8_t channels = 0;
    uint8_t channel_bytes = 0;
    bool is_array = false;
    std::array<uint8_t, 3> edges{};  ///< each a cudaTextureAddressMode
    std::array<uint32_t, 4> border{};
    bool filters = false;
    bool has_normalized_coordinates = false;
    bool normalizes_values = false;
};

/// The arguments of cuTensorMapEncodeTiled.
struct TensorFacts {
    unsigned type = 0;
    unsigned rank = 0;
    void* address = nullptr;
    const uint64_t* sizes = nullptr;
    const uint64_t* strides = nullptr;
    const uint32_t* box = nullptr;
    const uint32_t* steps = nullptr;
    unsigned interleave = 0;
    unsigned swizzle = 0;
    unsigned promotion = 0;
    unsigned fill = 0;
};

/// c = alpha × a × b + beta × c, for each of a batch, as cuBLAS takes it.
struct Gemm {
    enum class Number : uint8_t { f64, f32, f16, bf16, s32, s8 };
    struct Matrix {
        void* start = nullptr;
        Number number = Number::f32;
        int leading = 0;
        long long stride = 0;  ///< to the next of the batch
    };

    bool flips_a = false;
    bool flips_b = false;
    int m = 0;
    int n = 0;
    int k = 0;
    int batches = 1;
    Matrix alpha;
    Matrix a;
    Matrix b;
    Matrix beta;
    Matrix c;
};

/// When the work would run, in nanoseconds. It decides nothing about results.
class Timeline {
public:
    enum class Awaited : uint8_t { device, stream, event, copy };

    virtual ~Timeline() = default;

    /// The work that follows is that stream's.
    virtual void turn_to(uint64_t stream, bool is_legacy, bool is_blocking) = 0;
    /// When the stream's next work could start.
    virtual double position() = 0;
    /// An earlier time than that begins another branch of a graph.
    virtual void move_to(double time) = 0;
    virtual double record_event() = 0;
    /// All the work between these is one call of the host's.
    virtual void begin_graph() = 0;
    virtual void end_graph() = 0;
    /// The host waits: for a stream or a copy until position(), and for an event until its time.
    virtual void wait(Awaited awaited, double event_time = 0) = 0;
};

/// The simulated GPU. Work is done when it is asked for, whenever its Timeline puts it. The caller checks what the
/// program asks for: a `function` must be a kernel, and an Extent must lie within its region.
class SimulatedGpu {
public:
    virtual ~SimulatedGpu() = default;

    /// A module is known by any pointer of the caller's choosing. `image` is what nvcc registers.
    virtual void add_module(const void* module, const void* image) = 0;
    virtual void add_kernel(const void* module, const void* function, const char* name) = 0;
    virtual void add_variable(const void* module, const void* symbol, const char* name) = 0;
    /// A __device__, __constant__ or __managed__ variable; empty if there is none.
    virtual Span variable(const void* symbol) = 0;

    /// The words of the toolkit's own runtime for one of its codes.
    virtual const char* error_name(int status) = 0;
    virtual const char* error_string(int status) = 0;

    virtual DeviceFacts device() = 0;
    virtual Limits limits() = 0;
    virtual void set_limits(const Limits& limits) = 0;

    virtual bool is_kernel(const void* function) = 0;
    virtual KernelFacts kernel(const void* function) = 0;
    virtual int blocks_per_sm(const void* function, int threads, size_t shared) = 0;
    /// The most shared memory that a block may have, static and dynamic together.
    virtual void set_shared_limit(const void* function, size_t bytes) = 0;
    /// How much of an SM's shared memory the kernel would rather not leave to L1.
    virtual void set_carveout(const void* function, uint32_t percent) = 0;

    /// Null if there is no room.
    virtual void* allocate(size_t bytes, MemoryKind kind) = 0;
    /// False if some of it is known already.
    virtual bool register_memory(Span memory) = 0;
    /// False unless `start` is where an allocation starts.
    virtual bool release(void* start) = 0;
    virtual Region region_of(const void* pointer) = 0;
    virtual void copy(Pitched to, Pitched from, Extent extent) = 0;
    /// With the low `value_bytes` of `value`, over and over.
    virtual void fill(Pitched to, Extent extent, uint32_t value, size_t value_bytes) = 0;

    /// Returns its handle.
    virtual uint64_t add_texture(const TextureFacts& facts) = 0;
    virtual void forget_texture(uint64_t handle) = 0;
    // These three do what libraries would. False is a refusal of the arguments.
    virtual bool encode_tensor_map(void* map, const TensorFacts& facts) = 0;
    virtual bool multiply(const Gemm& gemm) = 0;
    virtual void* curand_function(const char* name) = 0;
    /// Ends the program, which has come to something that the simulator does not have.
    virtual void lacks(const char* name) = 0;
    /// Only warns of it, once, since the program is told too.
    virtual void refuses(const char* name) = 0;

    /// Whether the launch's shape is legal for its kernel. One that is not is noted in the capture.
    virtual Outcome check(const LaunchCall& call) = 0;
    virtual Outcome launch(const LaunchCall& call) = 0;
    /// Whether the device works again once the program has been told of a fault, as it does in a notebook.
    virtual bool recovers() = 0;
    /// Prints what kernels have printed, as a GPU does when the host waits for it.
    virtual void flush() = 0;
    virtual Timeline& timeline() = 0;
    /// Frees all that the program allocated, and gives its variables their first values.
    virtual void reset() = 0;
};

}  // namespace ww::bridge
