#pragma once

#include <initializer_list>
#include <string_view>

#include "sim/operands.hpp"

// The instruction set. Each family's file both decodes and carries out its instructions.
namespace ww::sim {

/// One instruction on its way to becoming an Op.
struct Decoding {
    const ptx::Instruction& instruction;
    Operands& operands;
    Op& op;  ///< with its guard, types, rounding and flags already set

    bool is(std::string_view opcode) const { return instruction.opcode == opcode; }
    bool has(std::string_view modifier) const { return instruction.has(modifier); }
    /// The position in `choices` of the first modifier that is among them; choices.size() if none is.
    uint8_t choice(std::initializer_list<std::string_view> choices) const;
    const ptx::Operand& operand(size_t index) const;

    void add_input(const ptx::Operand& source, Type type);
    /// A register, or both halves of "a|b".
    void add_output(const ptx::Operand& target);
    /// Takes operand 0 as the result and the rest as inputs of `types`, the last of which repeats.
    void bind(std::initializer_list<Type> types);
    /// The same, for an instruction that `scalar` computes lane by lane.
    bool bind(Scalar scalar, std::initializer_list<Type> types);
};

// Each returns false if the instruction is not of its family, and throws Unsupported for a form that it lacks.
bool decode_moves(Decoding& decoding);
bool decode_integer(Decoding& decoding);
bool decode_bits(Decoding& decoding);
bool decode_float(Decoding& decoding);
bool decode_comparison(Decoding& decoding);
bool decode_conversion(Decoding& decoding);
bool decode_access(Decoding& decoding);
bool decode_mbarrier(Decoding& decoding);

/// Instructions that wait for other lanes of the warp: shuffles, votes and the like.
bool decode_rendezvous(Decoding& decoding);

/// What the lanes at a rendezvous have put in.
struct Exchange {
    std::array<uint64_t, kWarpSize> values{};
    LaneMask present = 0;
};

/// The lanes that the active ones wait for. Puts their own values into `exchange`.
LaneMask arrive_at_rendezvous(const Op& op, const Context& context, Exchange& exchange);
void finish_rendezvous(const Op& op, const Context& context, const Exchange& exchange);

/// Gives a common form a handler that works on all lanes at once; the results are the same.
void vectorize(const ptx::Instruction& instruction, Op& op, bool allow_avx2);

/// Null if the device provides no function of that name.
Builtin builtin_named(std::string_view name);

/// A floating-point value of any width, with subnormals flushed if `flush`.
double to_double(uint64_t bits, Type type, bool flush);
/// `value` rounded to the op's type, with its rounding, saturation and flushing.
uint64_t from_double(double value, const Op& op);

/// The comparisons of setp. The unordered ones are true for NaN.
enum class Relation : uint8_t { eq, ne, lt, le, gt, ge, lo, ls, hi, hs, equ, neu, ltu, leu, gtu, geu, num, nan };

}  // namespace ww::sim
