#include "signature/element.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <map>

#include "base/half.hpp"
#include "base/text.hpp"

namespace ww {
namespace {

using Kind = ElementType::Kind;

/// Each type, and the names it goes by.
const std::map<std::string_view, ElementType>& type_names() {
    static const auto table = [] {
        constexpr std::array<std::pair<ElementType, std::string_view>, 12> kTypes{{
            {{Kind::signed_integer, 1}, "i8,s8,char,signed char,int8_t,int8"},
            {{Kind::signed_integer, 2}, "i16,s16,short,short int,int16_t,int16"},
            {{Kind::signed_integer, 4}, "i32,s32,int,signed,signed int,int32_t,int32"},
            {{Kind::signed_integer, 8},
             "i64,s64,long,long int,long long,long long int,longlong,int64_t,ptrdiff_t,int64"},
            {{Kind::unsigned_integer, 1}, "u8,b8,unsigned char,uchar,bool,uint8_t,uint8"},
            {{Kind::unsigned_integer, 2}, "u16,b16,unsigned short,ushort,uint16_t,uint16"},
            {{Kind::unsigned_integer, 4}, "u32,b32,unsigned,unsigned int,uint,uint32_t,uint32"},
            {{Kind::unsigned_integer, 8},
             "u64,b64,unsigned long,unsigned long long,unsigned long long "
             "int,ulong,ulonglong,size_t,uint64_t,uint64"},
            {{Kind::floating, 2}, "f16,half,__half,float16"},
            {{Kind::floating, 4}, "f32,float,float32"},
            {{Kind::floating, 8}, "f64,double,float64"},
            {{Kind::brain_float, 2}, "bf16,__nv_bfloat16,nv_bfloat16,bfloat16"},
        }};
        std::map<std::string_view, ElementType> names;
        for (const auto& [type, spellings] : kTypes) {
            for (const std::string_view spelling : split(spellings, ',')) names[spelling] = type;
        }
        return names;
    }();
    return table;
}

}  // namespace

std::string ElementType::name() const {
    constexpr std::array kPrefixes{"i", "u", "f", "bf"};
    return fmt::format("{}{}{}", kPrefixes[static_cast<size_t>(kind)], 8 * bytes,
                       components == 1 ? "" : fmt::format("x{}", components));
}

std::string ElementType::text(const std::byte* from) const {
    uint64_t bits = 0;
    std::memcpy(&bits, from, bytes);
    const uint32_t unused = 64 - 8 * bytes;
    if (kind == Kind::unsigned_integer) return std::to_string(bits);
    if (kind == Kind::signed_integer) return std::to_string(static_cast<int64_t>(bits << unused) >> unused);
    return fmt::format("{:g}", real(from));
}

double ElementType::real(const std::byte* from) const {
    uint64_t bits = 0;
    std::memcpy(&bits, from, bytes);
    if (bytes == 2) return widen_float(static_cast<uint16_t>(bits), kind == Kind::floating ? kHalf : kBrainFloat);
    return bytes == 4 ? std::bit_cast<float>(static_cast<uint32_t>(bits)) : std::bit_cast<double>(bits);
}

void ElementType::store(double value, std::byte* to) const {
    const auto put = [&](auto converted) { std::memcpy(to, &converted, sizeof converted); };
    if (is_integer()) {
        store(static_cast<int64_t>(std::clamp(value, -9e18, 9e18)), to);
    } else if (bytes == 2) {
        put(narrow_float(value, kind == Kind::brain_float ? kBrainFloat : kHalf));
    } else {
        bytes == 4 ? put(static_cast<float>(value)) : put(value);
    }
}

void ElementType::store(int64_t value, std::byte* to) const {
    if (is_integer()) {
        std::memcpy(to, &value, bytes);
    } else {
        store(static_cast<double>(value), to);
    }
}

std::optional<ElementType> parse_element_type(std::string_view name) {
    name = trim(name);
    if (name.starts_with("std::")) name.remove_prefix(5);
    if (const auto found = type_names().find(name); found != type_names().end()) return found->second;
    if (name.empty() || name.back() < '1' || name.back() > '4') return std::nullopt;
    const auto found =
        type_names().find(name.substr(0, name.size() - (name.size() > 2 && name[name.size() - 2] == 'x' ? 2 : 1)));
    if (found == type_names().end()) return std::nullopt;
    return ElementType{found->second.kind, found->second.bytes, static_cast<uint32_t>(name.back() - '0')};
}

}  // namespace ww
