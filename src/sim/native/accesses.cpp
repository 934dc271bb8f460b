#include "sim/native/accesses.hpp"

#include "sim/native/stint.hpp"

#if defined(__x86_64__)
namespace ww::sim {
namespace {

constexpr uint32_t kOctetBytes = 32;
constexpr uint32_t kOctetsInWarp = 4;
constexpr uint32_t kRowBytes = kOctetBytes * kOctetsInWarp;

std::byte* row_at(const GlobalMemory* memory, uint64_t address) noexcept {
    return memory->find(address, kRowBytes);
}

}  // namespace

void AccessWriter::require_row(Slot addresses, Xbyak::Label& otherwise) {
    const bool is_wide = addresses.bytes == 8;
    mov(ecx, dword[rbx + size_t{addresses.offset + (kWarpSize - 1) * addresses.bytes}]);
    mov(rax, qword[rbx + size_t{addresses.offset}]);
    sub(ecx, eax);
    cmp(ecx, kRowBytes - 4);
    jne(otherwise);
    is_wide ? vpbroadcastq(ymm1, at(addresses, 0)) : vpbroadcastd(ymm1, at(addresses, 0));
    for (uint32_t part = 0; part < addresses.bytes; ++part) {
        const Xbyak::Ymm& wrong = part == 0 ? ymm2 : ymm0;
        const Xbyak::Address steps = word_steps(addresses.bytes, part);
        is_wide ? vpaddq(wrong, ymm1, steps) : vpaddd(wrong, ymm1, steps);
        vpxor(wrong, wrong, at(addresses, part));
        if (part > 0) vpor(ymm2, ymm2, ymm0);
    }
    vptest(ymm2, ymm2);
    jnz(otherwise);
}

void AccessWriter::move_octet(const Op& op, uint32_t octet, const Xbyak::Address& words) {
    const bool is_load = op.memory == ptx::Memory::load;
    vmovups(ymm0, is_load ? words : at(op.inputs[1], octet));
    vmovups(is_load ? at(op.outputs[0], octet) : words, ymm0);
}

/// Fills in the SharedPattern at rdx, as learn_pattern() would.
void AccessWriter::learn_row(const Op& op, Xbyak::Label& otherwise) {
    require_row(op.inputs[0], otherwise);
    movsxd(rax, eax);
    mov(qword[rdx + offsetof(SharedPattern, lowest)], rax);
    mov(qword[rdx + offsetof(SharedPattern, extent)], kRowBytes - 4);
    mov(byte[rdx + offsetof(SharedPattern, octets)], static_cast<uint8_t>(SharedPattern::Octets::next_words));
    mov(byte[rdx + offsetof(SharedPattern, has_offsets)], 1);
    for (size_t octet = 0; octet < kOctetsInWarp; ++octet)
        mov(dword[rdx + offsetof(SharedPattern, offsets) + 4 * octet], octet * kOctetBytes);
}

void AccessWriter::write_shared(const Op& op, Xbyak::Label& otherwise) {
    using enum SharedPattern::Octets;
    mov(rdx, qword[rbp + offsetof(Stint, patterns)]);
    add(rdx, static_cast<uint32_t>(op.pattern * sizeof(SharedPattern)));
    if (op.repeats_pattern) {
        cmp(byte[rdx + offsetof(SharedPattern, has_offsets)], 0);
        je(otherwise);
        mov(rax, qword[rdx + offsetof(SharedPattern, lowest)]);
    } else {
        learn_row(op, otherwise);
    }
    add(rax, static_cast<uint32_t>(op.offset));
    js(otherwise);
    test(al, 3);
    jnz(otherwise);
    mov(rcx, qword[rdx + offsetof(SharedPattern, extent)]);
    lea(rcx, ptr[rcx + rax + 4]);
    cmp(rcx, qword[rbp + offsetof(Stint, shared_bytes)]);
    ja(otherwise);
    add(rax, qword[rbp + offsetof(Stint, shared)]);
    if (!op.repeats_pattern) {
        for (uint32_t octet = 0; octet < kOctetsInWarp; ++octet)
            move_octet(op, octet, ptr[rax + size_t{octet} * kOctetBytes]);
        return;
    }
    const auto words_of = [&](size_t octet) {
        mov(ecx, dword[rdx + offsetof(SharedPattern, offsets) + 4 * octet]);
        return ptr[rax + rcx];
    };
    const bool is_load = op.memory == ptx::Memory::load;
    Xbyak::Label not_in_rows;
    Xbyak::Label done;
    cmp(byte[rdx + offsetof(SharedPattern, octets)], static_cast<uint8_t>(next_words));
    jne(is_load ? not_in_rows : otherwise);
    for (uint32_t octet = 0; octet < kOctetsInWarp; ++octet) move_octet(op, octet, words_of(octet));
    if (!is_load) return;
    jmp(done);
    L(not_in_rows);
    cmp(byte[rdx + offsetof(SharedPattern, octets)], static_cast<uint8_t>(one_word));
    jne(otherwise);
    for (uint32_t octet = 0; octet < kOctetsInWarp; ++octet) {
        vpbroadcastd(ymm0, words_of(octet));
        vmovups(at(op.outputs[0], octet), ymm0);
    }
    L(done);
}

void AccessWriter::write_global(const Op& op, Xbyak::Label& otherwise) {
    require_row(op.inputs[0], otherwise);
    mov(rsi, rax);
    add(rsi, static_cast<uint32_t>(op.offset));
    test(sil, 3);
    jnz(otherwise);
    mov(rdi, reinterpret_cast<uintptr_t>(&memory()));
    mov(rax, reinterpret_cast<uintptr_t>(&row_at));
    call(rax);
    test(rax, rax);
    jz(otherwise);
    // Blocks run in no order, so the CPU does not see that the next warps will want the next rows.
    for (const size_t ahead : {0U, 64U}) prefetcht0(ptr[rax + size_t{3} * kRowBytes + ahead]);
    for (uint32_t octet = 0; octet < kOctetsInWarp; ++octet)
        move_octet(op, octet, ptr[rax + size_t{octet} * kOctetBytes]);
}

bool AccessWriter::write_access(const Op& op, Xbyak::Label& otherwise) {
    if (!is_whole() || !op.is_vectorized || op.guarded || op.memory == ptx::Memory::none ||
        !std::in_range<int32_t>(op.offset))
        return false;
    if (op.space == ptx::Space::shared) write_shared(op, otherwise);
    if (op.space == ptx::Space::global) write_global(op, otherwise);
    return op.space == ptx::Space::shared || op.space == ptx::Space::global;
}

}  // namespace ww::sim
#endif
