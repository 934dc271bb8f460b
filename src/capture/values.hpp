#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "capture/fragments.hpp"
#include "capture/trace.hpp"

// What a launch's threads computed. It comes from a second run, of an unoptimized build in the simulator, so its
// steps are the source's own and have no times.
namespace ww::values {

inline constexpr uint32_t kNone = UINT32_MAX;

/// How up to 64 bits are read.
struct Scalar {
    enum class Kind : uint8_t {
        signed_integer,
        unsigned_integer,
        floating,
        brain_float,
        boolean,
        pointer,
        reference
    };

    Kind kind = Kind::unsigned_integer;
    uint8_t bytes = 4;  ///< 1, 2, 4 or 8

    bool operator==(const Scalar&) const = default;
    bool is_float() const { return kind == Kind::floating || kind == Kind::brain_float; }
    bool is_address() const { return kind >= Kind::pointer; }
    /// Extended by its sign, if it has one.
    int64_t integer(uint64_t bits) const;
    double number(uint64_t bits) const;
};

/// One scalar within a variable or an array's element.
struct Field {
    std::string path;  ///< what follows the name: "", ".low" or "[2].x"
    uint32_t offset = 0;
    Scalar type;

    bool operator==(const Field&) const = default;
};

/// A function's body, or a pair of braces in it.
struct Scope {
    uint32_t parent = kNone;  ///< the one around it, or that it was inlined into; always an earlier one
    std::string function;     ///< of a function's outermost scope, beyond which names are not seen
    SourceLine called_from;   ///< if that function was inlined

    bool operator==(const Scope&) const = default;
};

/// One of the user's own. Each inlined copy of a function has its own.
struct Variable {
    std::string name;
    std::string type;  ///< as C++ writes it
    uint32_t scope = 0;
    SourceLine declared;
    bool is_parameter = false;
    bool has_more_parts = false;  ///< it is too large to be recorded whole

    bool operator==(const Variable&) const = default;
};

/// What is given a value: a scalar variable, or one field or element of a larger one. A variable's are adjacent.
struct Part {
    uint32_t variable = 0;
    Field field;

    bool operator==(const Part&) const = default;
};

/// Global and constant addresses are the device's own, and shared ones are as shared_address() makes them. A
/// pointer to a thread's own variable holds this plus the number of the Part, or plus kNone if that is not known.
inline constexpr uint64_t kPartBase = uint64_t{3} << 61;
constexpr bool points_to_part(uint64_t address) { return address >> 32 == kPartBase >> 32; }

/// Memory that threads share: what a parameter points to, or a __shared__, __device__ or __constant__ variable.
struct Array {
    enum class Space : uint8_t { global, shared, constant, local };

    std::string name;  ///< "out" or "m.elements"; empty if it was reached only through a stored pointer
    std::string type;  ///< of an element, as C++ writes it; empty if not known
    Space space = Space::global;
    uint64_t base = 0;  ///< of element 0
    uint64_t bytes = 0;
    uint64_t bytes_before = 0;  ///< of its allocation, if the kernel was given a pointer into the middle of that
    uint32_t element_bytes = 1;
    std::vector<Field> fields;      ///< of an element; at least one
    std::vector<uint64_t> extents;  ///< as declared, outermost first; none for a pointer or an unsized array
    bool is_single = false;         ///< a variable that is no array, and takes no index
    uint32_t ordinal = 0;           ///< among those that have no name, from 1

    bool operator==(const Array&) const = default;
    uint64_t elements() const { return bytes / element_bytes; }
    bool holds(uint64_t address) const { return address - (base - bytes_before) < bytes_before + bytes; }
};

/// A line of the user's own, and the innermost scope there.
struct Place {
    SourceLine line;
    uint32_t scope = 0;

    bool operator==(const Place&) const = default;
};

/// One call of a function of the user's that was not inlined. A warp's frame 0 is the kernel's.
struct Frame {
    uint32_t caller = kNone;  ///< always an earlier one
    uint32_t place = kNone;   ///< of the call

    bool operator==(const Frame&) const = default;
};

/// The middle passes of a long loop, which ran and were not kept.
struct Gap {
    uint64_t first_pass = 0;  ///< counted from 0
    uint64_t passes = 0;
    std::vector<uint32_t> arrays_written;  ///< ascending

    bool operator==(const Gap&) const = default;
};

/// Some lanes of a warp on one line, from when they come to it until they leave it or wait at a barrier.
struct Step {
    uint32_t place = 0;
    uint32_t frame = 0;
    LaneMask lanes = 0;
    uint32_t phase = 0;         ///< how many times a barrier of the block had opened
    uint32_t first_record = 0;  ///< they end where the next step's begin
    /// With a gap, the step stands for those passes at the loop's first line, and its records are the last
    /// assignments in them.
    uint32_t gap = kNone;
    bool waits = false;       ///< it ends at a barrier
    bool syncs_warp = false;  ///< it has a __syncwarp(), or a tile's sync()

    bool operator==(const Step&) const = default;
};

/// An earlier record of the same warp, whose value went into a later one.
struct Source {
    uint32_t record = 0;
    LaneMask lanes = 0;       ///< in which it did. For a shuffle, those are the lanes that send
    bool is_address = false;  ///< it decided where, and not what

    bool operator==(const Source&) const = default;
};

/// What a record holds for each lane. Each kind has the first few.
enum class Column : uint8_t {
    value,    ///< assigned, read, written or received; what an atomic left
    address,  ///< for a shuffle, the lane that it came from, or the lane's own if it kept its value
    operand,  ///< what an atomic or a shuffle was given
    before,   ///< what an atomic found
};

/// One scalar that some lanes assign, read, write or exchange together. A vector access makes several.
struct Record {
    enum class Kind : uint8_t { assign, load, store, shuffle, atomic };

    Kind kind = Kind::assign;
    Scalar type;  ///< of the Part, or else as the instruction has it, which an Array's fields know better
    uint8_t linear_columns = 0;     ///< bit c: column c is two words, lane 0's and the step from lane to lane
    bool has_more_sources = false;  ///< some were left out, with a gap or for their number
    LaneMask lanes = 0;
    uint32_t place = 0;
    uint32_t frame = 0;     ///< for an assignment, that which the variable is in
    uint32_t part = kNone;  ///< that is assigned
    uint32_t order = 0;     ///< rises through the block's records, as they ran
    uint32_t first_word = 0;
    uint32_t first_source = 0;  ///< they end where the next record's begin

    bool operator==(const Record&) const = default;
    bool is_access() const { return kind == Kind::load || kind == Kind::store || kind == Kind::atomic; }
    bool writes() const { return kind == Kind::store || kind == Kind::atomic; }
    uint32_t columns() const;
    /// How many words its first `count` columns take.
    uint32_t words_in(uint32_t count) const;
};

/// What one warp did, in order.
struct Warp {
    std::vector<Frame> frames;
    std::vector<Gap> gaps;
    std::vector<Step> steps;
    std::vector<Record> records;
    std::vector<Source> sources;
    std::vector<uint64_t> words;
    bool truncated = false;  ///< it went on after its last step

    bool operator==(const Warp&) const = default;
    std::span<const Record> records_of(size_t step) const;
    std::span<const Source> sources_of(size_t record) const;
    size_t step_of(size_t record) const;
    /// `lane` must be one of the record's.
    uint64_t read(const Record& record, uint32_t lane, Column column = Column::value) const;
    /// The last record before `end` that assigns that part of that frame in that lane.
    std::optional<size_t> latest_assignment(uint32_t part, uint32_t frame, uint32_t lane, size_t end) const;
};

struct Block {
    uint64_t index = 0;  ///< linear, in the grid
    std::vector<Warp> warps;
    Message stopped;  ///< why it did not run to its end; empty if it did

    bool operator==(const Block&) const = default;
};

/// How what the second run wrote to global memory compares with what the launch left there.
enum class Agreement : uint8_t { unchecked, same, within_rounding, differs };

struct Trace {
    std::vector<Block> blocks;   ///< by ascending index; none if values were not recorded
    Message why_none;            ///< may be empty even then, as in a capture of version 1
    std::vector<Message> notes;  ///< what the reader should know about these values
    Agreement agreement = Agreement::unchecked;
    Message difference;  ///< with Agreement::differs

    std::vector<Scope> scopes;  ///< the kernel's first
    std::vector<Variable> variables;
    std::vector<Part> parts;
    std::vector<Array> arrays;
    std::vector<Place> places;
    std::vector<MatrixUse> matrices;  ///< of the first block that was run

    bool operator==(const Trace&) const = default;
    bool empty() const { return blocks.empty(); }
    /// Null if that block has no values.
    const Block* find_block(uint64_t index) const;
    /// "i" or "p.low".
    std::string name_of(uint32_t part) const;
    /// The array that holds `address`, or else that which it lies just outside.
    std::optional<uint32_t> array_at(uint64_t address) const;
};

}  // namespace ww::values
