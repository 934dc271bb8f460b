#include "sim/isa/instructions.hpp"

#include <cmath>

#include "base/text.hpp"
#include "compile/ptxas.hpp"
#include "support/hardware.hpp"
#include "support/instruction_cases.hpp"
#include "support/matrix_cases.hpp"

namespace ww::test {
namespace {

std::vector<uint64_t> results_of(const InstructionCase& instruction, const sim::Settings& settings = {}) {
    static const sim::Profile profile = sim::load_profile("toy");
    return values_in<uint64_t>(simulate(profile, instruction.job(), settings).outputs[1]);
}

/// Any NaN stands for any other: PTX leaves their bits open.
bool agrees(const InstructionCase& instruction, uint64_t got, uint64_t expected) {
    const ptx::Type type = ptx::type_named(instruction.result_type);
    if (got == expected || !type.is_float()) return got == expected;
    for (int shift = 0; shift <= (type.packed ? 16 : 0); shift += 16) {
        const double a = sim::to_double(got >> shift, type, false);
        const double b = sim::to_double(expected >> shift, type, false);
        const bool close =
            instruction.tolerance > 0 && std::abs(a - b) <= instruction.tolerance * std::max(1.0, std::abs(b));
        if (type.truncate(got >> shift) != type.truncate(expected >> shift) && !close &&
            !(std::isnan(a) && std::isnan(b)))
            return false;
    }
    return true;
}

void expect_agreement(const InstructionCase& instruction, const std::vector<uint64_t>& got,
                      const std::vector<uint64_t>& expected) {
    for (size_t t = 0; t < got.size(); ++t) {
        if (agrees(instruction, got[t], expected.at(t))) continue;
        const uint64_t* in = &instruction.inputs[4 * t];
        ADD_FAILURE() << fmt::format("{} of {:#x} {:#x} {:#x} {:#x} gives {:#x}, not {:#x}", instruction.form,
                                     in[0], in[1], in[2], in[3], got[t], expected[t]);
        return;
    }
}

TEST(Instructions, GiveTheBitsThatAGpuGave) {
    const Recording recording = load_recording("instructions.zst");
    for (const InstructionCase& instruction : instruction_cases()) {
        expect_agreement(instruction, results_of(instruction), values_in<uint64_t>(recording.at(instruction.form)));
    }
}

TEST(Instructions, MatrixFormsGiveAGpusBits) {
    const Recording recording = load_recording("matrices.zst");
    const sim::Profile profile = sim::load_profile("h100");
    std::vector<std::string> differing;
    for (const MatrixCase& matrix : matrix_cases()) {
        const auto kept = recording.find(matrix.form);
        if (const Bytes own = matrix.digest_of(simulate(profile, matrix.job()).outputs[1]);
            kept == recording.end() || own != kept->second)
            differing.push_back(matrix.form);
    }
    EXPECT_EQ(join(differing, "\n"), "");
}

TEST(Instructions, VectorHandlersMatchTheScalarDefinitions) {
    for (const InstructionCase& instruction : instruction_cases()) {
        const std::vector<uint64_t> scalar = results_of(instruction, {.vectorize = false});
        expect_agreement(instruction, results_of(instruction), scalar);
        expect_agreement(instruction, results_of(instruction, {.allow_avx2 = false}), scalar);
    }
}

TEST(Instructions, EveryListedFormIsValidPtx) {
    NEEDS_TOOLKIT();
    std::string all = ".version 8.3\n.target sm_90\n.address_size 64\n.const .b32 fixed;\n";
    size_t count = 0;
    for (const InstructionCase& instruction : instruction_cases()) {
        const std::string text = ptx::print(instruction.module);
        all += fmt::format(".visible .entry k{}{}", count++, text.substr(text.find('(')));
    }
    EXPECT_EQ(compile::assemble(all, 90).size(), count);
}

TEST(Instructions, RoundAsTheirModifiersSay) {
    const std::vector<InstructionCase> cases = instruction_cases();
    const auto result = [&](const std::string& form, size_t first, size_t second = 0) {
        return results_of(*std::ranges::find(cases, form, &InstructionCase::form)).at(16 * second + first);
    };
    // Operand 2 is 1.0, 3 is −1.5, 4 is 2.5, 5 is 0.1 and 10 is −70,000.3.
    EXPECT_EQ(result("add.rz.f32", 2, 5), 0x3F8CCCCCU);
    EXPECT_EQ(result("add.rp.f32", 2, 5), 0x3F8CCCCDU);
    EXPECT_EQ(result("cvt.rni.s32.f32", 4), 2U);
    EXPECT_EQ(result("cvt.rmi.s32.f32", 3), 0xFFFFFFFEU);
    EXPECT_EQ(result("cvt.rzi.u32.f32", 3), 0U);
    EXPECT_EQ(result("cvt.rn.f16.f32", 10), 0xFC00U);
    EXPECT_EQ(result("cvt.rz.f16.f32", 10), 0xFBFFU);
    EXPECT_EQ(result("cvt.rn.bf16.f32", 5), 0x3DCDU);
}

}  // namespace
}  // namespace ww::test
