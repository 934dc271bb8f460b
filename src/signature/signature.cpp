#include "signature/signature.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "compile/demangle.hpp"
#include "kernel/legality.hpp"
#include "signature/numba.hpp"
#include "signature/pointers.hpp"

namespace ww {
namespace {

/// A launch bound below the usual block's size becomes the block.
constexpr uint64_t kUsualBlockThreads = 256;

/// More than any device takes, so that a damaged size cannot ask for much memory.
constexpr uint64_t kMostParameterBytes = 1 << 16;

Parameter parameter_from_ptx(const ptx::Function& kernel, const ptx::Variable& variable) {
    if (variable.is_pointer ||
        (variable.bytes() == 8 && parameters_used_as_addresses(kernel).contains(variable.name))) {
        // Triton adds pointers to scratch memory that most kernels never read.
        const bool is_read = std::ranges::count(ptx::names_used_by(kernel), variable.name) > 0;
        return {.type = tr("pointer"), .is_pointer = true, .preset = is_read ? "" : "u8[1]"};
    }
    if (variable.is_array) return {.type = tr("{bytes}-byte struct", variable.bytes())};
    return {.type = variable.type, .element = parse_element_type(variable.type)};
}

int rank_of(const ptx::Module& module, const ptx::Function& kernel) {
    int rank = 1;
    for (const ptx::Function* function : module.reachable_from(kernel)) {
        for (const ptx::Statement& statement : function->body) {
            for (const ptx::Operand& operand : statement.instruction.operands) {
                const auto [name, axis] = operand.special;
                if (name == ptx::Special::tid || name == ptx::Special::ctaid) rank = std::max(rank, axis + 1);
            }
        }
    }
    return rank;
}

}  // namespace

bool Parameter::is_whole_number() const {
    return !is_pointer && element && element->is_integer() && element->components == 1 && element->bytes > 1;
}

std::string Signature::text() const {
    std::vector<std::string> parts(parameters.size());
    std::ranges::transform(parameters, parts.begin(), [](const Parameter& p) {
        return p.preset.empty() || p.is_pointer ? p.type + " " + p.name : "";
    });
    std::erase(parts, "");
    return fmt::format("{}({})", name, join(parts, ", "));
}

std::string parameter_name(const std::string& declared, size_t position) {
    return declared.empty() ? fmt::format("{}{}", kUnnamedPrefix, position) : declared;
}

Parameter parameter_from(const std::string& type, const std::string& name) {
    std::vector<source::Token> tokens = source::tokenize(type);
    const auto stars = std::ranges::count(tokens, "*", &source::Token::text);
    tokens.resize(source::before(tokens, "*").size());
    Parameter parameter{
        .name = name, .type = type, .is_pointer = stars > 0, .is_const = source::contains(tokens, "const")};
    std::erase_if(tokens, [](const source::Token& token) { return token.is("const") || token.is("volatile"); });
    if (stars < 2) parameter.element = parse_element_type(source::spelling_of(tokens));
    parameter.bytes = parameter.is_pointer ? 8 : (parameter.element ? parameter.element->size() : 0);
    return parameter;
}

std::optional<source::Definition> find_solve(std::string_view text) {
    std::optional<source::Definition> last;
    for (source::Definition& found : source::find_definitions(source::Index(text))) {
        if (found.name == "solve" && !found.is_kernel) last = std::move(found);
    }
    return last;
}

Signature signature_of_solve(const std::vector<SourceFile>& sources) {
    const source::Definition solve = find_solve(sources[0].text).value_or(source::Definition{});
    Signature signature{.name = "solve"};
    for (const auto& [type, name] : solve.parameters)
        signature.parameters.push_back(parameter_from(type, parameter_name(name, signature.parameters.size())));
    // Several sizes mean matrices, for which the usual n is smaller.
    const auto is_integer = [](const Parameter& p) {
        return !p.is_pointer && p.element && p.element->is_integer();
    };
    if (std::ranges::count_if(signature.parameters, is_integer) > 1) signature.rank = 2;
    return signature;
}

Signature signature_of(const ptx::Module& module, const ptx::Function& kernel,
                       const std::vector<SourceFile>& sources) {
    if (std::optional<Signature> numba = numba_signature(kernel, sources)) {
        numba->rank = rank_of(module, kernel);
        return *numba;
    }
    const compile::Demangled demangled = compile::demangle(kernel.name);
    const size_t count = kernel.parameters.size();
    Signature signature{.name = demangled.name, .rank = rank_of(module, kernel)};
    signature.cluster = with_own_cluster({}, kernel).cluster;
    signature.block = directive_extent(kernel, ".reqntid");
    if (const auto bound = directive_extent(kernel, ".maxntid"); bound && bound->volume() < kUsualBlockThreads)
        signature.block = bound;
    std::vector<source::DeclaredParameter> declared(count);
    for (uint32_t file = 0; file < sources.size() && !signature.definition.known(); ++file) {
        for (const source::Definition& found : source::find_definitions(source::Index(sources[file].text))) {
            if (!found.is_kernel || found.name != demangled.bare_name || found.parameters.size() != count) continue;
            declared = found.parameters;
            signature.definition = {file, found.line};
            break;
        }
    }
    for (size_t i = 0; i < count; ++i) {
        // The mangled name sees through typedefs and templates, except where it spells a type by the template's.
        Parameter parameter = parameter_from(declared[i].type, "");
        if (!parameter.element && demangled.parameter_types.size() == count) {
            parameter = parameter_from(demangled.parameter_types[i], "");
        }
        if (!parameter.element && !parameter.is_pointer)
            parameter = parameter_from_ptx(kernel, kernel.parameters[i]);
        parameter.name = parameter_name(declared[i].name, i);
        parameter.bytes =
            static_cast<uint32_t>(std::min<uint64_t>(kernel.parameters[i].bytes(), kMostParameterBytes));
        signature.parameters.push_back(std::move(parameter));
    }
    return signature;
}

}  // namespace ww
