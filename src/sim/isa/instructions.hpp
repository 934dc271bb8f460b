#pragma once

#include <initializer_list>
#include <mutex>
#include <span>
#include <string_view>

#include "ptx/matrix.hpp"
#include "sim/exec/context.hpp"
#include "sim/program/operands.hpp"

// The instruction set. Each family's file carries out its instructions, and ends in a table of them.
namespace ww::sim {

/// One instruction on its way to becoming an Op. Whatever does not fit throws Unsupported.
struct Decoding {
    const ptx::Instruction& instruction;
    Operands& operands;
    Op& op;                 ///< as op_for() made it
    std::vector<Op> steps;  ///< that come before it

    const ptx::Operand& operand(size_t index) const;
    /// Refuses the instruction's form unless `is_modelled`.
    static void require(bool is_modelled);
    /// Sets Op::mode to the one of `choices` that the instruction must have.
    void choose_mode(std::initializer_list<Modifier> choices);

    void add_input(const ptx::Operand& source, Type type);
    void add_constant(uint64_t value, Type type) { op.inputs.push_back(operands.constant(value, type)); }
    /// Makes `address` inputs[0] and Op::offset.
    void add_address(const ptx::Operand& address, Type type);
    /// For a load, store or atomic: binds the result, if there is one, and the address. Returns the position of the
    /// operand after them.
    size_t bind_access();
    /// Adds the parts of `source`, which must fill the access.
    void add_values(const ptx::Operand& source);
    /// Adds each of its parts.
    void add_output(const ptx::Operand& target);
    /// Takes each operand by its role. The sources are of `types`, the last of which repeats.
    void bind(std::initializer_list<Type> types);
    /// The same, for an instruction that Op::scalar computes lane by lane.
    void bind_scalar(std::initializer_list<Type> types);
    /// For one whose operands are bound already.
    void use_scalar();

    // For an instruction that is taken in several steps.

    /// Only the lanes of `within` take it, of those whose guard holds.
    void add_step(Op step, std::optional<Slot> within = std::nullopt);
    void add_scalar_step(Slot output, std::vector<Slot> inputs, Scalar scalar);
    /// A load or a store of words, which has yet to be given them.
    Op access_step(ptx::Memory effect, ptx::Space space, const ptx::Operand& address, uint8_t bytes, Route route);
    /// The registers of the operand at `position`, which must be as many as the fragment takes.
    std::vector<Slot> fragment_at(size_t position, const ptx::Fragment& fragment);
};

/// Decodes the most common kind: Op::scalar, on sources of the instruction's own type.
void decode_scalar(Decoding& d);

/// How the simulator runs one opcode.
struct Definition {
    Opcode opcode = Opcode::unknown;
    Scalar scalar = nullptr;                    ///< becomes Op::scalar
    void (*decode)(Decoding&) = decode_scalar;  ///< binds the operands, and sets Op::run
};

using Family = std::span<const Definition>;

Family integer_instructions();
Family float_instructions();
Family bit_instructions();
Family video_instructions();
Family comparison_instructions();
Family conversion_instructions();
Family move_instructions();
Family address_instructions();
Family access_instructions();
Family atomic_instructions();
Family barrier_instructions();
Family mbarrier_instructions();
Family copy_instructions();
Family bulk_copy_instructions();
Family matrix_move_instructions();
Family matrix_product_instructions();
Family texture_instructions();
/// Those that wait for other lanes of the warp: shuffles, votes and the like. Op::run is called once they have
/// come.
Family rendezvous_instructions();

/// An op with its guard, types, rounding and flags, which every instruction gives in the same way.
Op op_for(const ptx::Statement& statement, Operands& operands);

/// Finishes the op of any instruction but a jump, a call or an exit.
void decode_instruction(Decoding& d);

/// The lanes that the active ones wait for. Puts their own values into the warp's Exchange.
LaneMask arrive_at_rendezvous(const Op& op, const Context& context);

/// Gives a common form a handler that works on all lanes at once; the results are the same.
void vectorize(const ptx::Instruction& instruction, Op& op, bool allow_avx2);

bool has_avx2();

/// Null if the device provides no function of that name.
Builtin builtin_named(std::string_view name);

/// A floating-point value of any width, with subnormals flushed if `flush`.
double to_double(uint64_t bits, Type type, bool flush);
uint64_t from_double(double value, const ResultFormat& format);
/// The lesser or, if `greater`, the greater of two, as the op's .NaN says.
double float_extreme(const Op& op, bool greater, double a, double b);
/// Whether a comparison such as Modifier::lt holds.
bool integers_related(Modifier relation, int64_t a, int64_t b);
/// The nearest value that an integer type of at most 32 bits has.
int64_t saturated(int64_t value, Type type);

inline uint64_t first_input(const Op& /*op*/, const Inputs& in) { return in[0]; }

/// Applies `One` to a value, or to both halves of a packed pair.
template <Scalar One>
uint64_t each_half(const Op& op, const Inputs& in) {
    if (!op.type.packed) return One(op, in);
    const int bits = op.type.bits;
    return op.type.truncate(One(op, in)) | One(op, {in[0] >> bits, in[1] >> bits, in[2] >> bits}) << bits;
}

/// Combines an element at `to` with that at `from`, as the op's mode and type say.
void update_atomically(const Op& op, std::byte* to, const std::byte* from);

/// Op::run of st.async and red.async, whose plain access is Op::careful.
void signal_after_store(const Op& op, Context& context);

/// Held for a 128-bit access that must be indivisible, which the host cannot make so by itself.
std::unique_lock<std::mutex> lock_wide_access();

/// Op::run for an instruction that changes nothing here.
inline void do_nothing(const Op& /*op*/, Context& /*context*/) {}
inline void decode_hint(Decoding& d) { d.op.run = do_nothing; }

}  // namespace ww::sim
