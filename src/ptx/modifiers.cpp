#include "ptx/modifiers.hpp"

#include <algorithm>
#include <utility>

namespace ww::ptx {
namespace {

template <class T>
using Named = std::pair<std::string_view, T>;

template <class T, size_t Size>
std::optional<T> value_named(const std::array<Named<T>, Size>& table, std::string_view name) {
    const auto found = std::ranges::find(table, name, &Named<T>::first);
    return found == table.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace

Type type_named(std::string_view name) {
    using enum Type::Kind;
    static constexpr auto kTypes = std::to_array<Named<Type>>({
        {"pred", {predicate, 1}},
        {"b8", {bits, 8}},
        {"b1", {bits, 1}},
        {"b16", {bits, 16}},
        {"b32", {bits, 32}},
        {"b64", {bits, 64}},
        {"b128", {bits, 128}},
        {"u2", {unsigned_integer, 2}},
        {"u4", {unsigned_integer, 4}},
        {"u8", {unsigned_integer, 8}},
        {"u16", {unsigned_integer, 16}},
        {"u32", {unsigned_integer, 32}},
        {"u64", {unsigned_integer, 64}},
        {"u16x2", {unsigned_integer, 16, true}},
        {"s2", {signed_integer, 2}},
        {"s4", {signed_integer, 4}},
        {"s8", {signed_integer, 8}},
        {"s16", {signed_integer, 16}},
        {"s32", {signed_integer, 32}},
        {"s64", {signed_integer, 64}},
        {"s16x2", {signed_integer, 16, true}},
        {"f16", {floating, 16}},
        {"f16x2", {floating, 16, true}},
        {"f32", {floating, 32}},
        {"f32x2", {floating, 32, true}},
        {"f64", {floating, 64}},
        {"bf16", {brain_float, 16}},
        {"bf16x2", {brain_float, 16, true}},
        {"tf32", {tensor_float, 32}},
        {"e5m2", {e5m2, 8}},
        {"e4m3", {e4m3, 8}},
        {"e5m2x2", {e5m2, 8, true}},
        {"e4m3x2", {e4m3, 8, true}},
        {"e3m2x2", {e3m2, 8, true}},
        {"e2m3x2", {e2m3, 8, true}},
        {"e2m1x2", {e2m1, 4, true}},
        {"ue8m0x2", {ue8m0, 8, true}},
    });
    return value_named(kTypes, name).value_or(Type{});
}

std::optional<Space> space_named(std::string_view name) {
    static constexpr auto kSpaces = std::to_array<Named<Space>>({{"reg", Space::reg},
                                                                 {"param", Space::param},
                                                                 {"param::entry", Space::param},
                                                                 {"param::func", Space::param},
                                                                 {"local", Space::local},
                                                                 {"shared", Space::shared},
                                                                 {"shared::cta", Space::shared},
                                                                 {"shared::cluster", Space::cluster_shared},
                                                                 {"const", Space::constant},
                                                                 {"global", Space::global}});
    return value_named(kSpaces, name);
}

std::optional<uint32_t> vector_width_named(std::string_view name) {
    static constexpr auto kWidths = std::to_array<Named<uint32_t>>({{"v2", 2}, {"v4", 4}, {"v8", 8}});
    return value_named(kWidths, name);
}

Modifier modifier_named(std::string_view name) {
    static constexpr auto kModifiers = std::to_array<Named<Modifier>>({
#define WW_MODIFIER(enumerator, spelling) {spelling, Modifier::enumerator},
#include "ptx/modifiers.def"
#undef WW_MODIFIER
    });
    return value_named(kModifiers, name).value_or(Modifier::unknown);
}

std::optional<Modifier> Modifiers::first_of(std::initializer_list<Modifier> choices) const {
    for (const Modifier choice : choices) {
        if (has(choice)) return choice;
    }
    return std::nullopt;
}

}  // namespace ww::ptx
