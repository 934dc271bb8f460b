#include "support/instruction_cases.hpp"

#include <fmt/core.h>

#include <cmath>
#include <map>

#include "base/text.hpp"
#include "sim/isa/instructions.hpp"
#include "support/common.hpp"

namespace ww::test {

std::vector<std::string> expanded(const std::string& pattern) {
    const size_t open = pattern.find('{');
    if (open == std::string::npos) return {pattern};
    const size_t close = pattern.find('}');
    std::vector<std::string> all;
    for (const std::string_view choice : split(std::string_view(pattern).substr(open + 1, close - open - 1), ',')) {
        for (const std::string& rest : expanded(pattern.substr(close + 1)))
            all.push_back(fmt::format("{}{}{}", pattern.substr(0, open), choice, rest));
    }
    return all;
}

namespace {

/// The `index`th of sixteen values at the edges of a type's behaviour.
uint64_t awkward_value(ptx::Type type, uint64_t index, bool tame) {
    if (!type.is_float() && type.packed) {
        const ptx::Type half{type.kind, type.bits};
        return half.truncate(awkward_value(half, index, tame)) | awkward_value(half, (index + 5) % 16, tame) << 16;
    }
    if (!type.is_float()) {
        const uint64_t top = uint64_t{1} << (type.bits - 1);
        const std::array<uint64_t, 12> values{0,         1,       2,   7,       31,           0x1F1F,
                                              0x1000003, top - 1, top, top + 1, ~uint64_t{4}, ~uint64_t{0}};
        return index < values.size() ? values[index] : mix_bits(index);
    }
    const std::array values{0.0,  -0.0,   1.0,      -1.5, 2.5,  0.1, -1 / 3.0,         3.1415926,
                            1e-5, 1000.7, -70000.3, 3e9,  1e38, 0.0, double{INFINITY}, double{NAN}};
    const auto bits = [&](uint64_t i) -> uint64_t {
        if (i == 13) return 3;  // subnormal
        return sim::from_double(tame && std::abs(values[i]) > 4 ? 0.5 : values[i], {.type = type});
    };
    return type.packed ? bits(index) | bits((index + 5) % 16) << type.bits : bits(index);
}

/// A value of few digits and moderate size, so that many fall on the ties and limits of the narrowest formats.
uint64_t scattered_value(ptx::Type type, uint64_t seed) {
    if (!type.is_float() || type.bits < 16) return mix_bits(seed);
    const auto bits = [&](uint64_t random) {
        const double digits = static_cast<double>(random % 64) - 32 + ((random >> 8 & 3) == 0 ? 1.0 / 128 : 0);
        return sim::from_double(std::ldexp(digits, static_cast<int>((random >> 16) % 34) - 21), {.type = type});
    };
    return type.packed ? bits(mix_bits(seed)) | bits(mix_bits(~seed)) << type.bits : bits(mix_bits(seed));
}

/// What thread `t` has for its `operand`th source.
uint64_t input_value(const std::string& form, char letter, ptx::Type type, uint64_t t, size_t operand) {
    if (letter == 's') return mix_bits(t + 999 * operand) % 80;
    if (letter == 'R' || letter == 'r') return scattered_value(type, t + 999 * operand);
    const uint64_t index = std::array{t, t / 16, mix_bits(t), mix_bits(~t)}[operand - 1] % 16;
    return awkward_value(type, index, form.starts_with("sin") || form.starts_with("cos"));
}

/// The form itself. With `memory_bits`, its first input goes to it through memory.
std::string applied(const std::string& form, uint32_t memory_bits, std::vector<std::string> operands) {
    std::string code;
    std::string read_back;
    if (memory_bits > 0) {
        const bool shared = form.find(".shared") != std::string::npos;
        const char* space = shared ? "shared" : "global";
        operands[1] = shared ? "[%t]" : "[%out]";
        code = fmt::format(
            ".shared .b64 words[256];\nmov.u32 %t, words;\nmad.lo.u32 %t, %me, 8, %t;\nst.{}.b{} {}, %v1;\n", space,
            memory_bits, operands[1]);
        if (!form.starts_with("ld"))
            read_back = fmt::format("ld.{}.b{} %v0, {};\n", space, memory_bits, operands[1]);
        if (form.starts_with("red")) operands.erase(operands.begin());
    }
    for (const std::string_view step : split(form, '+'))
        code += fmt::format("{} {};\n", step, join(operands, ", "));
    return code + read_back;
}

InstructionCase make_case(const std::string& form, std::string_view letters, double tolerance,
                          std::string_view own_code) {
    std::vector<std::string> names;
    for (const std::string_view part : split(form, '.')) {
        if (ptx::type_named(part).bytes() > 0) names.emplace_back(part);
    }
    if (names.empty()) names.emplace_back("b32");
    const std::string wide = names.back()[0] + std::to_string(16 * ptx::type_named(names.back()).bytes());
    const std::map<char, std::string> types{
        {'T', names.back()}, {'F', names.front()}, {'A', names.back()}, {'W', wide},  {'u', "u32"},
        {'s', "u32"},        {'p', "pred"},        {'R', names.back()}, {'r', "u32"}, {'w', "u64"}};
    InstructionCase made{.form = own_code.empty() ? form : fmt::format("{} : {}", form, own_code),
                         .result_type = types.at(letters[0]),
                         .tolerance = tolerance,
                         .inputs = std::vector<uint64_t>(4UL * InstructionCase::kThreads)};
    std::string code;
    std::vector<std::string> operands;
    const auto bits_of = [](const std::string& type) { return std::max(16U, 8 * ptx::type_named(type).bytes()); };
    for (size_t i = 0; i < letters.size(); ++i) {
        if (!types.contains(letters[i])) {
            operands.emplace_back(letters[i] == 'm' ? "-1" : (letters[i] == 'k' ? "0xCA" : "0"));
            continue;
        }
        const std::string& type = types.at(letters[i]);
        operands.push_back(fmt::format("%v{}", i));
        code += fmt::format(".reg .{} %v{};\n", type == "pred" ? type : fmt::format("b{}", bits_of(type)), i);
        if (i == 0) continue;
        code += type == "pred"
                    ? fmt::format("ld.global.u32 %t, [%in+{}];\nand.b32 %t, %t, 1;\nsetp.ne.u32 %v{}, %t, 0;\n",
                                  8 * (i - 1), i)
                    : fmt::format("ld.global.b{} %v{}, [%in+{}];\n", bits_of(type), i, 8 * (i - 1));
        for (uint64_t t = 0; t < InstructionCase::kThreads; ++t)
            made.inputs[4 * t + i - 1] = input_value(form, letters[i], ptx::type_named(type), t, i);
    }
    code += own_code.empty()
                ? applied(form, letters[1] == 'A' ? 8 * ptx::type_named(names.back()).bytes() : 0, operands)
                : replace_all(std::string(own_code), "$", form) + "\n";
    code += made.result_type == "pred"
                ? "selp.u32 %t, 1, 0, %v0;\nst.global.u32 [%out], %t;\n"
                : fmt::format("st.global.b{} [%out], %v0;\n", 8 * ptx::type_named(made.result_type).bytes());
    made.module = ptx::parse(R"(.version 8.3
.target sm_90
.address_size 64
.const .b32 fixed;
.visible .entry apply(.param .u64 in, .param .u64 out) {
.reg .b64 %in, %out;
.reg .b32 %t, %me, %r<4>;
.reg .b16 %h<8>;
.reg .b64 %d<4>;
.reg .pred %p<2>;
ld.param.u64 %in, [in];
ld.param.u64 %out, [out];
mov.u32 %me, %tid.x;
mad.wide.u32 %in, %me, 32, %in;
mad.wide.u32 %out, %me, 8, %out;
)" + code + "}");
    return made;
}

}  // namespace

Job InstructionCase::job() const {
    const auto fill = [this](std::span<std::byte> piece, uint64_t offset) {
        std::memcpy(piece.data(), &inputs[offset / 8], piece.size());
    };
    return {.module = &module,
            .kernel = module.kernels().front(),
            .shape = {.block = {kThreads}},
            .arguments = {{.name = "in", .buffer_bytes = 8 * inputs.size(), .element_bytes = 8, .fill = fill},
                          {.name = "out", .buffer_bytes = 8UL * kThreads}},
            .probes = {ProbeLevel::schedule},
            .repeats = 1,
            .keep_outputs = true};
}

std::vector<InstructionCase> instruction_cases() {
    const std::string text = read_file(in_checkout("tests/data/instruction_forms.txt"));
    std::vector<InstructionCase> cases;
    for (const std::string_view line : split(text, '\n')) {
        if (line.empty() || line[0] == '#') continue;
        const size_t colon = line.find(" : ");
        const std::string_view code = colon == std::string_view::npos ? "" : line.substr(colon + 3);
        const auto columns = split(line.substr(0, colon), ' ');
        const double tolerance = columns.size() > 2 ? std::stod(std::string(columns[2])) : 0;
        for (const std::string& form : expanded(std::string(columns[0])))
            cases.push_back(make_case(form, columns[1], tolerance, code));
    }
    return cases;
}

}  // namespace ww::test
