#include "sim/native/native_code.hpp"

#include "sim/isa/instructions.hpp"
#include "sim/native/accesses.hpp"

namespace ww::sim {

#if defined(__x86_64__)
namespace {

/// False if it has failed, since an exception could not pass through generated code.
bool interpret(Stint* stint, const Op* op) noexcept {
    Context& context = *stint->context;
    context.executing = op;
    context.active = op->guarded ? stint->lanes & read_mask(stint->frame, op->guard) : stint->lanes;
    try {
        if (context.active != 0) op->run(*op, context);
        return true;
    } catch (...) {
        *stint->failure = std::current_exception();
        return false;
    }
}

class ProgramWriter : public AccessWriter {
public:
    ProgramWriter(const Program& program, const GlobalMemory& memory)
        : AccessWriter(memory), entries_(2 * size_t{program.run_count}) {
        // Sanitizers read the bytes before a function, so something must be there.
        write_tables();
        write_door();
    }

    void write_routine(const Routine& routine, const Lifetimes& lifetimes, bool is_whole) {
        begin(routine, lifetimes, is_whole);
        std::vector<Xbyak::Label> starts(routine.runs.size());
        for (uint32_t index = 0; index < routine.runs.size(); ++index) {
            const Run& run = routine.runs[index];
            L(starts[index]);
            write_halts(run, index);
            entries_[2 * size_t{run.number} + (is_whole ? 0 : 1)] = getSize();
            write_ops(run);
            write_end(run, index, starts);
        }
    }

    /// Offsets in the code.
    size_t door() const { return door_; }
    const std::vector<size_t>& entries() const { return entries_; }

private:
    void write_door() {
        door_ = getSize();
        for (const Xbyak::Reg64& saved : {rbx, rbp, r12}) push(saved);
        mov(rbp, rdi);
        mov(rbx, qword[rbp + offsetof(Stint, frame)]);
        mov(r12d, dword[rbp + offsetof(Stint, lanes)]);
        jmp(rsi);
        for (const bool has_run : {false, true}) {
            L(has_run ? stop_after_ : stop_before_);
            mov(dword[rbp + offsetof(Stint, run)], edx);
            mov(eax, has_run ? 1 : 0);
            vzeroupper();
            for (const Xbyak::Reg64& saved : {r12, rbp, rbx}) pop(saved);
            ret();
        }
    }

    /// For a path that comes from another run.
    void write_halts(const Run& run, uint32_t index) {
        mov(edx, index);
        if (run.polls || run.is_ordered || run.gathers) return jmp(stop_before_);
        cmp(dword[rbp + offsetof(Stint, meeting)], edx);
        je(stop_before_);
        cmp(qword[rbp + offsetof(Stint, budget)], 0);
        jle(stop_before_);
    }

    void write_ops(const Run& run) {
        bool has_used_vectors = true;
        for (const Op& op : run.ops) {
            if (write_op(op)) {
                has_used_vectors = true;
                continue;
            }
            Xbyak::Label irregular;
            Xbyak::Label done;
            const bool has_shortcut = write_access(op, irregular);
            if (has_shortcut) jmp(done);
            L(irregular);
            if (std::exchange(has_used_vectors, has_shortcut) || has_shortcut) vzeroupper();
            mov(rdi, rbp);
            mov(rsi, reinterpret_cast<uintptr_t>(&op));
            mov(rax, reinterpret_cast<uintptr_t>(&interpret));
            call(rax);
            test(al, al);
            jz(stop_before_);
            L(done);
        }
        sub(qword[rbp + offsetof(Stint, budget)], run.instructions);
        if (run.stores) mov(byte[rbp + offsetof(Stint, has_stored)], 1);
    }

    void write_end(const Run& run, uint32_t index, const std::vector<Xbyak::Label>& starts) {
        const uint32_t following = run.stay_at_target ? run.targets[0] : index + 1;
        const bool can_go_on = following < starts.size();
        if (run.end == Run::End::next && can_go_on && !run.stay_at_target) return;
        if (run.end == Run::End::branch && !run.last.guarded) return jmp(starts[run.targets[0]]);
        if (run.last.guarded && can_go_on) {
            load_predicate(eax, run.last.guard);
            and_(eax, r12d);
            jz(starts[following]);
            if (run.end == Run::End::branch) {
                cmp(eax, r12d);
                je(starts[run.targets[0]]);
            }
        }
        if (run.ends_in_syncthreads && can_go_on) {
            lea(rax, ptr[rip + starts[following]]);
            mov(qword[rbp + offsetof(Stint, onward)], rax);
        }
        mov(edx, index);
        jmp(stop_after_);
    }

    size_t door_ = 0;
    std::vector<size_t> entries_;
    Xbyak::Label stop_before_;  ///< both take the run in edx
    Xbyak::Label stop_after_;
};

}  // namespace

std::unique_ptr<NativeCode> NativeCode::of(const Program& program, const GlobalMemory& memory) try {
    if (!has_avx2()) return nullptr;
    auto native = std::make_unique<NativeCode>();
    const auto writer = std::make_shared<ProgramWriter>(program, memory);
    for (const Routine& routine : program.routines) {
        const Lifetimes lifetimes(routine);
        for (const bool is_whole : {true, false}) writer->write_routine(routine, lifetimes, is_whole);
        if (&routine == &program.routines.front()) native->inherited_ = lifetimes.inherited;
    }
    writer->readyRE();
    native->enter_ = reinterpret_cast<decltype(enter_)>(writer->getCode<uint8_t*>() + writer->door());
    for (const size_t offset : writer->entries()) native->entries_.push_back(writer->getCode() + offset);
    native->code_ = writer;
    return native;
} catch (const Xbyak::Error& error) {
    if (error != Xbyak::ERR_CANT_PROTECT) throw;
    return nullptr;
}
#else
std::unique_ptr<NativeCode> NativeCode::of(const Program& /*program*/, const GlobalMemory& /*memory*/) {
    return nullptr;
}
#endif

}  // namespace ww::sim
