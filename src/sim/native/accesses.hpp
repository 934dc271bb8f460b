#pragma once

#include "sim/native/arithmetic.hpp"

#if defined(__x86_64__)
namespace ww::sim {

/// Writes a whole warp's loads and stores of words that lie side by side. The Stint is at rbp.
class AccessWriter : public ArithmeticWriter {
protected:
    using ArithmeticWriter::ArithmeticWriter;

    /// False, with nothing written, if it has no code for the op. The code goes to `otherwise`, with nothing done,
    /// if the addresses are irregular or out of bounds. It may change any register that a call may.
    bool write_access(const Op& op, Xbyak::Label& otherwise);

private:
    /// Leaves the first lane's address in rax.
    void require_row(Slot addresses, Xbyak::Label& otherwise);
    void learn_row(const Op& op, Xbyak::Label& otherwise);
    void write_shared(const Op& op, Xbyak::Label& otherwise);
    void write_global(const Op& op, Xbyak::Label& otherwise);
    void move_octet(const Op& op, uint32_t octet, const Xbyak::Address& words);
};

}  // namespace ww::sim
#endif
