#include "support/matrix_cases.hpp"

#include <fmt/core.h>

#include <cmath>
#include <cstring>

#include "base/text.hpp"
#include "ptx/matrix.hpp"
#include "support/common.hpp"
#include "support/instruction_cases.hpp"

namespace ww::test {
namespace {

constexpr uint32_t kMatrixBlocks = 3;
constexpr uint32_t kMatrixThreads = 128;
/// Each block has a, b and c in turn. The first two go to shared memory too.
constexpr uint32_t kPartBytes = 16 << 10;
constexpr uint32_t kThreadBytes = kPartBytes / kMatrixThreads;

uint64_t element_bits(ptx::Type type, uint32_t block, uint64_t random) {
    using enum ptx::Type::Kind;
    if (!type.is_float()) return random;
    const std::map<std::pair<ptx::Type::Kind, int>, int> exponents{
        {{floating, 16}, 5}, {{floating, 64}, 11}, {{e5m2, 8}, 5}, {{e4m3, 8}, 4}};
    const int width = exponents.contains({type.kind, type.bits}) ? exponents.at({type.kind, type.bits}) : 8;
    const int fraction = type.bits - 1 - width;
    const uint64_t top = (uint64_t{1} << width) - 1;
    const uint64_t choice = mix_bits(random);
    const uint64_t spread = block == 0 ? 2 : std::min<uint64_t>(top / 2 - 1, block == 1 ? 7 : 75);
    uint64_t exponent = top / 2 - spread + choice % (spread + std::min<uint64_t>(spread, 7));
    uint64_t digits = random & ((uint64_t{1} << fraction) - 1);
    if (const uint64_t kind = (choice >> 32) % 256; block == 2 && kind < 130) {
        exponent = kind < 2 ? top : 0;
        if (kind == 0 || kind >= 64) digits = 0;
    }
    return (random >> 63) << (type.bits - 1) | exponent << fraction | digits;
}

std::vector<uint32_t> inputs_for(const std::array<ptx::Type, 3>& types) {
    std::vector<uint32_t> words(size_t{kMatrixBlocks} * types.size() * kPartBytes / 4);
    auto* const bytes = reinterpret_cast<std::byte*>(words.data());
    for (size_t at = 0; at < words.size() * 4;) {
        const ptx::Type type = types[at / kPartBytes % types.size()];
        const size_t size = std::max(type.bits / 8, 1);
        const uint64_t bits =
            element_bits(type, static_cast<uint32_t>(at / kPartBytes / types.size()), mix_bits(at + 1));
        std::memcpy(bytes + at, &bits, size);
        at += size;
    }
    return words;
}

class MatrixKernel {
public:
    /// "{%a0, %a1}", filled from the part of that number, or else written out at the end.
    std::string registers(char name, const ptx::Fragment& fragment, std::optional<uint32_t> part,
                          bool is_result = false) {
        const uint32_t bits = fragment.type.bits == 64 ? 64 : 32;
        const bool is_float = fragment.type.kind == ptx::Type::Kind::floating && fragment.type.bits >= 32;
        std::vector<std::string> names;
        before += fmt::format(".reg .{}{} %{}<{}>;\n", is_float ? 'f' : 'b', bits, name, fragment.registers());
        for (uint32_t i = 0; i < fragment.registers(); ++i) {
            names.push_back(fmt::format("%{}{}", name, i));
            // A GPU takes it for granted that an element which is held twice has one value.
            const uint32_t distinct = fragment.rows * fragment.columns / kWarpSize / fragment.per_register();
            if (part)
                before += fmt::format("ld.global.b{} {}, [%own+{}];\n", bits, names.back(),
                                      *part * kPartBytes + i % distinct * bits / 8 % kThreadBytes);
            if (is_result) after += fmt::format("st.global.b{} [%to+{}], {};\n", bits, i * bits / 8, names.back());
        }
        return "{" + join(names, ", ") + "}";
    }

    std::string text(const std::string& instruction) const {
        return fmt::format(R"(.version 8.7
.target sm_90a
.address_size 64
.visible .entry k(.param .u64 in, .param .u64 out) {{
.shared .align 1024 .b8 tile[{0}];
.reg .b64 %in, %own, %to, %wide, %left, %right; .reg .b32 %t, %block, %at, %tile, %w<4>; .reg .pred %more;
ld.param.u64 %in, [in]; ld.param.u64 %to, [out]; mov.u32 %t, %tid.x; mov.u32 %block, %ctaid.x; mov.u32 %tile, tile;
mad.wide.u32 %in, %block, {1}, %in; mad.wide.u32 %own, %t, {2}, %in;
mad.lo.u32 %at, %block, {3}, %t; mad.wide.u32 %to, %at, 256, %to;
shl.b32 %at, %t, 4;
fill: cvt.u64.u32 %wide, %at; add.u64 %wide, %wide, %in; ld.global.v4.b32 {{%w0, %w1, %w2, %w3}}, [%wide];
add.u32 %at, %at, %tile; st.shared.v4.b32 [%at], {{%w0, %w1, %w2, %w3}}; sub.u32 %at, %at, %tile;
add.u32 %at, %at, 2048; setp.lt.u32 %more, %at, {0}; @%more bra fill;
fence.proxy.async; bar.sync 0;
{4}{5};
{6}ret;
}})",
                           2 * kPartBytes, 3 * kPartBytes, kThreadBytes, kMatrixThreads, before, instruction,
                           after);
    }

    std::string before;
    std::string after;
};

ptx::Instruction parsed_form(const std::string& spelling) {
    return ptx::parse(fmt::format(".version 8.7\n.target sm_90a\n.address_size 64\n.entry k() {{ {} {{%a}}, "
                                  "{{%a}}, {{%a}}, {{%a}}; }}",
                                  spelling))
        .functions[0]
        .body.front()
        .instruction;
}

std::string wgmma_code(MatrixKernel& kernel, const ptx::Product& product, const std::string& spelling,
                       std::span<const std::string_view> rest) {
    const uint64_t swizzle = std::stoull(std::string(rest[1]));
    const uint64_t fields = swizzle << 62 | uint64_t{swizzle == 0 ? 512U : 1024U} / 16 << 32 |
                            uint64_t{swizzle == 0 ? 128U : 2048U} / 16 << 16;
    const std::string sums = kernel.registers('d', product.d, 2, true);
    const std::string a = rest[0] == "r" ? kernel.registers('a', product.a, 0) : "%left";
    kernel.before += fmt::format(
        "shr.u32 %at, %tile, 4; cvt.u64.u32 %left, %at; or.b64 %left, %left, {}; add.u64 %right, %left, "
        "{};\nwgmma.fence.sync.aligned;\n",
        fields, kPartBytes / 16);
    kernel.after.insert(0, "wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;\n");
    return fmt::format("{} {}, {}, %right, {}", spelling, sums, a, rest[2]);
}

std::string move_code(MatrixKernel& kernel, const ptx::Instruction& instruction) {
    const ptx::Fragment fragment = ptx::fragment_of(instruction).value_or(ptx::Fragment{});
    const bool is_wmma = instruction.spelling.starts_with("wmma");
    const bool loads = instruction.has_result();
    // Each warp has a place of its own, and the rows of an ldmatrix are in no order.
    kernel.before +=
        is_wmma ? "shr.u32 %at, %t, 5; mad.wide.u32 %wide, %at, 8192, %in; mad.lo.u32 %at, %at, 8192, %tile;\n"
                : "mul.lo.u32 %at, %t, 37; and.b32 %at, %at, 127; mad.lo.u32 %at, %at, 48, %tile;\n";
    const char* place = instruction.space == ptx::Space::global ? "[%wide]" : "[%at]";
    const std::string held = kernel.registers('d', fragment, loads ? std::nullopt : std::optional(2U), loads);
    if (!loads) kernel.after = "bar.sync 0; mad.lo.u32 %at, %t, 256, %tile;\n";
    for (uint32_t at = 0; !loads && at < 256; at += 16)
        kernel.after += fmt::format(
            "ld.shared.v4.b32 {{%w0, %w1, %w2, %w3}}, [%at+{0}]; st.global.v4.b32 [%to+{0}], {{%w0, %w1, %w2, "
            "%w3}};\n",
            at);
    return fmt::format("{} {}, {}{}", instruction.spelling, loads ? held : place, loads ? place : held,
                       is_wmma ? ", 48" : "");
}

MatrixCase matrix_case_for(const std::string& form) {
    const std::vector<std::string_view> words = split(form, ' ');
    std::string spelling(words[0]);
    const size_t stem = std::ranges::min({spelling.find(".m8"), spelling.find(".m16"), spelling.find(".m64"),
                                          spelling.find(".row"), spelling.find(".col")});
    spelling.insert(stem, ".sync.aligned");
    const ptx::Instruction instruction = parsed_form(spelling);
    MatrixKernel kernel;
    std::array<ptx::Type, 3> types;
    types.fill({ptx::Type::Kind::bits, 32});
    std::string code;
    if (const auto product = ptx::product_of(instruction)) {
        types = {product->a.type, product->b.type, product->c.type};
        if (instruction.opcode == ptx::Opcode::wgmma) {
            code = wgmma_code(kernel, *product, spelling, std::span(words).subspan(1));
        } else {
            code =
                spelling + " " +
                join({kernel.registers('d', product->d, std::nullopt, true), kernel.registers('a', product->a, 0),
                      kernel.registers('b', product->b, 1), kernel.registers('c', product->c, 2)},
                     ", ");
        }
    } else if (instruction.opcode == ptx::Opcode::movmatrix) {
        code = fmt::format("ld.global.b32 %w0, [%own]; {} %w1, %w0; st.global.b32 [%to], %w1", spelling);
    } else {
        code = move_code(kernel, instruction);
    }
    return {form, ptx::parse(kernel.text(code)), inputs_for(types)};
}

}  // namespace

Job MatrixCase::job() const {
    const auto bytes = std::as_bytes(std::span(inputs));
    return {.module = &module,
            .kernel = module.functions.data(),
            .shape = {{kMatrixBlocks}, {kMatrixThreads}},
            .arguments = {{.name = "in",
                           .buffer_bytes = bytes.size(),
                           .fill =
                               [bytes](std::span<std::byte> piece, uint64_t offset) {
                                   std::ranges::copy(bytes.subspan(offset, piece.size()), piece.begin());
                               }},
                          {.name = "out", .buffer_bytes = uint64_t{kMatrixBlocks} * kMatrixThreads * 256}}};
}

std::vector<MatrixCase> matrix_cases() {
    std::vector<MatrixCase> cases;
    const std::string table = read_file(in_checkout("tests/data/matrix_forms.txt"));
    for (const std::string_view line : split(table, '\n')) {
        if (line.empty() || line.starts_with('#')) continue;
        for (const std::string& form : expanded(std::string(line))) cases.push_back(matrix_case_for(form));
    }
    return cases;
}

Bytes MatrixCase::digest_of(Bytes results) const {
    // Of several NaNs, f64 arithmetic may pass on any.
    for (size_t at = 0; form.ends_with("f64.f64") && at < results.size(); at += sizeof(double)) {
        double value = 0;
        std::memcpy(&value, &results[at], sizeof value);
        if (std::isnan(value)) std::memset(&results[at], 0xFF, sizeof value);
    }
    const std::string print = fingerprint({reinterpret_cast<const char*>(results.data()), results.size()});
    const auto bytes = std::as_bytes(std::span(print));
    return {bytes.begin(), bytes.end()};
}

}  // namespace ww::test
