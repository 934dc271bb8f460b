#include "sim/native/arithmetic.hpp"

#if defined(__x86_64__)
namespace ww::sim {
namespace {

constexpr uint32_t kVectorBytes = 32;

// Rows of the tables. The first two kinds have a row for each part of a register, which shifts each lane's bit of a
// LaneMask into the sign.
constexpr uint32_t kNarrowShifts = 0;
constexpr uint32_t kWideShifts = 4;
constexpr uint32_t kNarrowSigns = 12;
constexpr uint32_t kWideSigns = 13;
constexpr uint32_t kSingleNan = 14;
constexpr uint32_t kNarrowSteps = 15;
constexpr uint32_t kWideSteps = 19;

}  // namespace

ArithmeticWriter::ArithmeticWriter(const GlobalMemory& memory)
    : CodeGenerator(1 << 16, Xbyak::AutoGrow), memory_(memory) {
    setDefaultJmpNEAR(true);
}

void ArithmeticWriter::begin(const Routine& routine, const Lifetimes& lifetimes, bool is_whole) {
    routine_ = &routine;
    lifetimes_ = &lifetimes;
    is_whole_ = is_whole;
}

void ArithmeticWriter::write_tables() {
    while (getSize() % kVectorBytes != 0) int3();
    L(tables_);
    for (uint32_t lane = 0; lane < kWarpSize; ++lane) dd(31 - lane);
    for (uint32_t lane = 0; lane < kWarpSize; ++lane) dq(63 - lane);
    for (uint32_t i = 0; i < 8; ++i) dd(1U << 31);
    for (uint32_t i = 0; i < 4; ++i) dq(uint64_t{1} << 63);
    for (uint32_t i = 0; i < 8; ++i) dd(0x7FFFFFFF);
    for (uint32_t lane = 0; lane < kWarpSize; ++lane) dd(4 * lane);
    for (uint64_t lane = 0; lane < kWarpSize; ++lane) dq(4 * lane);
}

Xbyak::Address ArithmeticWriter::at(Slot slot, uint32_t part) const {
    // One vector of a constant does for all, and the rest stays out of the cache.
    return ptr[rbx + size_t{slot.offset + (part > 0 && constant_in(slot) ? 0 : part * kVectorBytes)}];
}

Xbyak::Address ArithmeticWriter::quarter_at(Slot slot, uint32_t part) const {
    return ptr[rbx + size_t{slot.offset + part * kVectorBytes / 2}];
}

std::optional<uint64_t> ArithmeticWriter::constant_in(Slot slot) const {
    const std::byte* const lanes = &routine_->initial_frame[slot.offset];
    if (lifetimes_->changing.contains(slot.offset) ||
        std::memcmp(lanes, lanes + slot.bytes, size_t{kWarpSize - 1} * slot.bytes) != 0)
        return std::nullopt;
    uint64_t value = 0;
    std::memcpy(&value, lanes, slot.bytes);
    return value;
}

Xbyak::Address ArithmeticWriter::table(uint32_t row) const {
    return ptr[rip + tables_ + static_cast<int>(row * kVectorBytes)];
}

Xbyak::Address ArithmeticWriter::word_steps(uint8_t bytes, uint32_t part) const {
    return table((bytes == 4 ? kNarrowSteps : kWideSteps) + part);
}

void ArithmeticWriter::keep_where(const Xbyak::Ymm& mask, const Xbyak::Address& other, uint8_t bytes,
                                  uint32_t part) {
    vmovups(ymm2, other);
    if (bytes == 4) {
        vpsllvd(ymm1, mask, table(kNarrowShifts + part));
        vblendvps(ymm0, ymm2, ymm0, ymm1);
    } else {
        vpsllvq(ymm1, mask, table(kWideShifts + part));
        vblendvpd(ymm0, ymm2, ymm0, ymm1);
    }
}

bool ArithmeticWriter::write_vector(const Op& op, const PartWriter& write_part) {
    const Slot result = op.outputs[0];
    const bool spares_others = !is_whole_ && !lifetimes_->is_fleeting(result);
    if (spares_others) {
        vmovd(xmm7, r12d);
        vpbroadcastd(ymm7, xmm7);
    }
    // A register has as many vectors as each of its lanes has bytes.
    for (uint32_t part = 0; part < result.bytes; ++part) {
        write_part(part);
        if (spares_others) keep_where(ymm7, at(result, part), result.bytes, part);
        vmovups(at(result, part), ymm0);
    }
    return true;
}

void ArithmeticWriter::load_predicate(const Xbyak::Reg32& to, Slot slot) {
    mov(to, at(slot, 0));
    if (slot.negated) not_(to);
}

void ArithmeticWriter::store_predicate(Slot slot) {
    if (!is_whole_ && !lifetimes_->is_fleeting(slot)) {
        xor_(eax, at(slot, 0));
        and_(eax, r12d);
        xor_(eax, at(slot, 0));
    }
    mov(at(slot, 0), eax);
}

bool ArithmeticWriter::write_parameter(const Op& op) {
    const uint64_t address = constant_in(op.inputs[0]).value_or(0) + static_cast<uint64_t>(op.offset);
    const std::byte* const value = memory_.find(address, op.bytes);
    if (value == nullptr || address % op.bytes != 0) return false;
    mov(rax, reinterpret_cast<uintptr_t>(value));
    op.bytes == 4 ? vpbroadcastd(ymm3, ptr[rax]) : vpbroadcastq(ymm3, ptr[rax]);
    return write_vector(op, [&](uint32_t /*part*/) { vmovaps(ymm0, ymm3); });
}

bool ArithmeticWriter::write_logic(const Op& op) {
    load_predicate(eax, op.inputs[0]);
    load_predicate(ecx, op.inputs.back());
    if (op.opcode == Opcode::and_) and_(eax, ecx);
    if (op.opcode == Opcode::or_) or_(eax, ecx);
    if (op.opcode == Opcode::xor_) xor_(eax, ecx);
    if (op.opcode == Opcode::not_) not_(eax);
    store_predicate(op.outputs[0]);
    return true;
}

void ArithmeticWriter::compare_floats(const Op& op, uint32_t part) {
    const Xbyak::Address second = at(op.inputs[1], part);
    vmovups(ymm0, at(op.inputs[0], part));
    switch (op.mode) {
        case Modifier::lt: return vcmplt_oqps(ymm0, ymm0, second);
        case Modifier::le: return vcmple_oqps(ymm0, ymm0, second);
        case Modifier::gt: return vcmpgt_oqps(ymm0, ymm0, second);
        case Modifier::ge: return vcmpge_oqps(ymm0, ymm0, second);
        default: return vcmpeqps(ymm0, ymm0, second);
    }
}

/// The CPU has only "equal" and a signed "greater". Says whether the result is the opposite of what was asked.
bool ArithmeticWriter::compare_integers(const Op& op, uint32_t part) {
    const bool is_wide = op.inputs[0].bytes == 8;
    const bool is_swapped = op.mode == Modifier::lt || op.mode == Modifier::ge;
    const Xbyak::Address second = at(op.inputs[is_swapped ? 0 : 1], part);
    vmovups(ymm0, at(op.inputs[is_swapped ? 1 : 0], part));
    if (op.mode == Modifier::eq || op.mode == Modifier::ne) {
        is_wide ? vpcmpeqq(ymm0, ymm0, second) : vpcmpeqd(ymm0, ymm0, second);
        return op.mode == Modifier::ne;
    }
    vmovups(ymm1, second);
    if (!op.type.is_signed()) {
        for (const Xbyak::Ymm& side : {ymm0, ymm1}) vpxor(side, side, table(is_wide ? kWideSigns : kNarrowSigns));
    }
    is_wide ? vpcmpgtq(ymm0, ymm0, ymm1) : vpcmpgtd(ymm0, ymm0, ymm1);
    return op.mode == Modifier::le || op.mode == Modifier::ge;
}

void ArithmeticWriter::write_comparison(const Op& op) {
    const uint32_t parts = op.inputs[0].bytes;
    bool is_opposite = false;
    for (uint32_t part = 0; part < parts; ++part) {
        if (op.type.is_float()) {
            compare_floats(op, part);
        } else {
            is_opposite = compare_integers(op, part);
        }
        const Xbyak::Reg32& bits = part == 0 ? eax : ecx;
        parts == 4 ? vmovmskps(bits, ymm0) : vmovmskpd(bits, ymm0);
        if (part == 0) continue;
        shl(ecx, static_cast<int>(part * kWarpSize / parts));
        or_(eax, ecx);
    }
    if (is_opposite) not_(eax);
    store_predicate(op.outputs[0]);
}

void ArithmeticWriter::convert(const Op& op, uint32_t part) {
    const Slot source = op.inputs[0];
    if (op.type.is_float()) return vcvtdq2ps(ymm0, at(source, part));
    if (source.bytes == 4)
        return op.type.is_signed() ? vpmovsxdq(ymm0, quarter_at(source, part))
                                   : vpmovzxdq(ymm0, quarter_at(source, part));
    constexpr uint8_t kEvenWords = 0b10'00'10'00;
    constexpr uint8_t kMiddleSwapped = 0b11'01'10'00;
    vmovups(ymm0, at(source, 2 * part));
    vshufps(ymm0, ymm0, at(source, 2 * part + 1), kEvenWords);
    vpermq(ymm0, ymm0, kMiddleSwapped);
}

void ArithmeticWriter::multiply(const Op& op, uint32_t part) {
    const std::optional<uint64_t> constant = constant_in(op.inputs[1]);
    if (op.has(Modifier::wide)) {
        vpmovzxdq(ymm0, quarter_at(op.inputs[0], part));
        // These read the low half of every 64 bits.
        if (constant)
            return op.type.is_signed() ? vpmuldq(ymm0, ymm0, at(op.inputs[1], 0))
                                       : vpmuludq(ymm0, ymm0, at(op.inputs[1], 0));
        vpmovzxdq(ymm1, quarter_at(op.inputs[1], part));
        return op.type.is_signed() ? vpmuldq(ymm0, ymm0, ymm1) : vpmuludq(ymm0, ymm0, ymm1);
    }
    vmovups(ymm0, at(op.inputs[0], part));
    if (op.type.bits == 32) return vpmulld(ymm0, ymm0, at(op.inputs[1], part));
    // The product of the low halves, and above it those of each low half with the other's high one.
    constexpr uint8_t kHalvesSwapped = 0b10'11'00'01;
    vpshufd(ymm1, ymm0, kHalvesSwapped);
    vpmuludq(ymm1, ymm1, at(op.inputs[1], part));
    if (constant.value_or(UINT64_MAX) > UINT32_MAX) {
        vpshufd(ymm2, at(op.inputs[1], part), kHalvesSwapped);
        vpmuludq(ymm2, ymm2, ymm0);
        vpaddq(ymm1, ymm1, ymm2);
    }
    vpmuludq(ymm0, ymm0, at(op.inputs[1], part));
    vpsllq(ymm1, ymm1, 32);
    vpaddq(ymm0, ymm0, ymm1);
}

/// Like a GPU's, these shift everything out when the count is too large.
void ArithmeticWriter::shift(const Op& op, uint32_t part) {
    const bool is_left = op.opcode == Opcode::shl;
    vmovups(ymm0, at(op.inputs[0], part));
    if (const auto bits = static_cast<uint8_t>(std::min<uint64_t>(constant_in(op.inputs[1]).value_or(64), 64));
        bits < 64) {
        if (op.type.bits == 64) return is_left ? vpsllq(ymm0, ymm0, bits) : vpsrlq(ymm0, ymm0, bits);
        if (is_left) return vpslld(ymm0, ymm0, bits);
        return op.type.is_signed() ? vpsrad(ymm0, ymm0, bits) : vpsrld(ymm0, ymm0, bits);
    }
    if (op.type.bits == 64) {
        vpmovzxdq(ymm1, quarter_at(op.inputs[1], part));
        return is_left ? vpsllvq(ymm0, ymm0, ymm1) : vpsrlvq(ymm0, ymm0, ymm1);
    }
    const Xbyak::Address count = at(op.inputs[1], part);
    if (is_left) return vpsllvd(ymm0, ymm0, count);
    op.type.is_signed() ? vpsravd(ymm0, ymm0, count) : vpsrlvd(ymm0, ymm0, count);
}

void ArithmeticWriter::compute_integers(const Op& op, uint32_t part) {
    const bool is_wide = op.outputs[0].bytes == 8;
    const Xbyak::Address last = at(op.inputs.back(), part);
    op.opcode == Opcode::mad ? multiply(op, part) : vmovups(ymm0, at(op.inputs[0], part));
    switch (op.opcode) {
        case Opcode::sub: return is_wide ? vpsubq(ymm0, ymm0, last) : vpsubd(ymm0, ymm0, last);
        case Opcode::and_: return vpand(ymm0, ymm0, last);
        case Opcode::or_: return vpor(ymm0, ymm0, last);
        case Opcode::xor_: return vpxor(ymm0, ymm0, last);
        default: return is_wide ? vpaddq(ymm0, ymm0, last) : vpaddd(ymm0, ymm0, last);
    }
}

void ArithmeticWriter::compute_floats(const Op& op, uint32_t part) {
    const bool is_wide = op.type.bits == 64;
    const Xbyak::Address last = at(op.inputs.back(), part);
    vmovups(ymm0, at(op.inputs[0], part));
    switch (op.opcode) {
        case Opcode::add: is_wide ? vaddpd(ymm0, ymm0, last) : vaddps(ymm0, ymm0, last); break;
        case Opcode::mul: is_wide ? vmulpd(ymm0, ymm0, last) : vmulps(ymm0, ymm0, last); break;
        case Opcode::sub: vsubps(ymm0, ymm0, last); break;
        case Opcode::div: vdivps(ymm0, ymm0, last); break;
        case Opcode::neg: vxorps(ymm0, ymm0, table(kNarrowSigns)); break;
        default:
            vmovups(ymm1, at(op.inputs[1], part));
            is_wide ? vfmadd213pd(ymm0, ymm1, last) : vfmadd213ps(ymm0, ymm1, last);
    }
    if (is_wide) return;
    // A GPU has one NaN.
    vcmpunordps(ymm1, ymm0, ymm0);
    vblendvps(ymm0, ymm0, table(kSingleNan), ymm1);
}

bool ArithmeticWriter::write_op(const Op& op) {
    if (!op.is_vectorized || op.guarded || op.outputs.empty()) return false;
    if (op.memory != ptx::Memory::none) return op.space == ptx::Space::param && write_parameter(op);
    if (op.type.is_predicate()) return write_logic(op);
    const auto by_parts = [&](void (ArithmeticWriter::*write_part)(const Op&, uint32_t)) {
        return write_vector(op, [&](uint32_t part) { (this->*write_part)(op, part); });
    };
    switch (op.opcode) {
        case Opcode::setp: write_comparison(op); return true;
        case Opcode::mov:
        case Opcode::cvta: return write_vector(op, [&](uint32_t part) { vmovups(ymm0, at(op.inputs[0], part)); });
        case Opcode::selp:
            vpbroadcastd(ymm3, at(op.inputs[2], 0));
            return write_vector(op, [&](uint32_t part) {
                const size_t chosen = op.inputs[2].negated ? 1 : 0;
                vmovups(ymm0, at(op.inputs[chosen], part));
                keep_where(ymm3, at(op.inputs[1 - chosen], part), op.outputs[0].bytes, part);
            });
        case Opcode::cvt: return by_parts(&ArithmeticWriter::convert);
        case Opcode::shr: return !(op.type.is_signed() && op.type.bits == 64) && by_parts(&ArithmeticWriter::shift);
        case Opcode::shl: return by_parts(&ArithmeticWriter::shift);
        case Opcode::mul:
            return by_parts(op.type.is_float() ? &ArithmeticWriter::compute_floats : &ArithmeticWriter::multiply);
        case Opcode::add:
        case Opcode::sub:
        case Opcode::mad:
        case Opcode::fma:
        case Opcode::div:
        case Opcode::neg:
        case Opcode::and_:
        case Opcode::or_:
        case Opcode::xor_:
            return by_parts(op.type.is_float() ? &ArithmeticWriter::compute_floats
                                               : &ArithmeticWriter::compute_integers);
        default: return false;
    }
}

}  // namespace ww::sim
#endif
