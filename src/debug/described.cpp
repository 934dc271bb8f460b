#include "debug/described.hpp"

#include <algorithm>
#include <charconv>

#include "ptx/mentions.hpp"

namespace ww::debug {
namespace {

Layout scalar_layout(std::string type, values::Scalar scalar) {
    return {std::move(type), scalar.bytes, {{{.type = scalar}}}};
}

}  // namespace

Layout described_layout(const std::string& type, std::vector<uint64_t> extents) {
    using Kind = values::Scalar::Kind;
    constexpr auto kKinds = std::to_array<std::pair<std::string_view, Kind>>({{"int", Kind::signed_integer},
                                                                              {"uint", Kind::unsigned_integer},
                                                                              {"float", Kind::floating},
                                                                              {"bfloat", Kind::brain_float},
                                                                              {"bool", Kind::boolean}});
    const size_t digits = std::min(type.find_first_of("0123456789"), type.size());
    const auto* kind = std::ranges::find(kKinds, type.substr(0, digits), &decltype(kKinds)::value_type::first);
    uint8_t bits = 8;
    const char* const end = type.data() + type.size();
    if (kind == kKinds.end() || std::from_chars(type.data() + digits, end, bits).ptr != end) return {};
    Layout layout = scalar_layout(type, {kind->second, static_cast<uint8_t>(bits / 8)});
    layout.extents = std::move(extents);
    return layout;
}

std::vector<Scope> described_scopes(const Description::Twin& twin, const ptx::Function& function,
                                    const FileMap& files) {
    const auto name = twin.functions.find(function.name);
    const SourceLine first = first_line_of(function, files);
    if (name == twin.functions.end() || !first.known()) return {};
    Scope scope{{.function = name->second}, 0, UINT32_MAX};
    const ptx::Mentions mentions = ptx::mentions_in(function);
    for (size_t i = 0; i < twin.variables.size(); ++i) {
        const Description::Item& item = twin.variables[i];
        const std::string holder = std::string(Description::Twin::kHolder) + std::to_string(i);
        if (!mentions.contains(holder)) continue;
        scope.variables.push_back(
            {.name = item.name,
             .declared = {first.file, item.line},
             .is_parameter = item.is_parameter,
             .layout = item.is_array ? scalar_layout(item.type + "*", {values::Scalar::Kind::pointer, 8})
                                     : described_layout(item.type),
             .holders = {{holder}},
             .is_pinned = true});
    }
    return {scope};
}

}  // namespace ww::debug
