#pragma once

#if defined(__x86_64__)
#include <xbyak/xbyak.h>

#include <functional>

#include "sim/memory.hpp"
#include "sim/native/lifetimes.hpp"

namespace ww::sim {

/// Writes AVX2 for ops that vectorize() has recognized. The frame is at rbx and the path's lanes are in r12d. Every
/// op reads and writes the frame, a vector at a time, and may change rax, rcx and any vector register.
class ArithmeticWriter : public Xbyak::CodeGenerator {
protected:
    explicit ArithmeticWriter(const GlobalMemory& memory);

    /// Until the next call, the code is for that routine, and for all of a warp's lanes or for some.
    void begin(const Routine& routine, const Lifetimes& lifetimes, bool is_whole);
    /// False, with nothing written, if it has no code for the op.
    bool write_op(const Op& op);
    void load_predicate(const Xbyak::Reg32& to, Slot slot);
    /// Once, outside any path.
    void write_tables();
    Xbyak::Address at(Slot slot, uint32_t part) const;
    /// That part of a register of so many bytes in which each lane has four times its number.
    Xbyak::Address word_steps(uint8_t bytes, uint32_t part) const;
    bool is_whole() const { return is_whole_; }
    const GlobalMemory& memory() const { return memory_; }

private:
    /// Leaves one vector of the result in ymm0.
    using PartWriter = std::function<void(uint32_t part)>;

    /// Four lanes of a 32-bit register.
    Xbyak::Address quarter_at(Slot slot, uint32_t part) const;
    /// If the slot has the same number in every lane, for good.
    std::optional<uint64_t> constant_in(Slot slot) const;
    Xbyak::Address table(uint32_t row) const;
    /// ymm0 becomes `other` in the lanes that are not in `mask`, which has a LaneMask in each word.
    void keep_where(const Xbyak::Ymm& mask, const Xbyak::Address& other, uint8_t bytes, uint32_t part);
    bool write_vector(const Op& op, const PartWriter& write_part);
    /// From eax.
    void store_predicate(Slot slot);

    bool write_parameter(const Op& op);
    bool write_logic(const Op& op);
    void write_comparison(const Op& op);
    void compare_floats(const Op& op, uint32_t part);
    bool compare_integers(const Op& op, uint32_t part);
    void convert(const Op& op, uint32_t part);
    void multiply(const Op& op, uint32_t part);
    void shift(const Op& op, uint32_t part);
    void compute_integers(const Op& op, uint32_t part);
    void compute_floats(const Op& op, uint32_t part);

    const GlobalMemory& memory_;
    const Routine* routine_ = nullptr;
    const Lifetimes* lifetimes_ = nullptr;
    bool is_whole_ = true;
    Xbyak::Label tables_;
};

}  // namespace ww::sim
#endif
