#include "plan/npy.hpp"

#include <fmt/core.h>

#include <cstring>

#include "base/error.hpp"
#include "base/numbers.hpp"
#include "base/text.hpp"
#include "notation/notation.hpp"
#include "source/lexer.hpp"

namespace ww {
namespace {

constexpr std::string_view kNpyMagic = "\x93NUMPY";
constexpr size_t kVersionAt = 6;
constexpr size_t kHeaderLengthAt = 8;  // two bytes in version 1, and four after it
constexpr size_t kDataAlignment = 64;

/// The value of `key` in the header, which is a Python dictionary.
source::Tokens header_entry(source::Tokens header, std::string_view key) {
    for (const source::Tokens item : source::list_items(source::first_brackets(header, "{").inside)) {
        if (item.size() > 2 && unquoted(item[0]) == key) return item.subspan(2);
    }
    reject(say("npy.missing-key", "its header has no {key}", key));
}

/// From NumPy's byte order, kind and bytes: '<f4'.
ElementType described_type(source::Tokens value) {
    const std::string description =
        value.size() == 1 ? std::string(unquoted(value[0])) : source::spelling_of(value);
    if (description.size() == 3 && description[0] != '>') {
        if (const auto type = parse_element_type(fmt::format("{}{}", description[1], (description[2] - '0') * 8)))
            return *type;
    }
    reject(say("npy.type", "its type '{type}' is not a little-endian number. Convert it with astype('<f4').",
               printable(description)));
}

/// NumPy saves a transposed array with its first axis running fastest.
std::string in_c_order(std::string_view fortran, const std::vector<uint64_t>& shape, size_t size) {
    std::string bytes(fortran.size(), '\0');
    for (uint64_t from = 0; from < fortran.size() / size; ++from) {
        uint64_t to = 0;
        uint64_t rest = from;
        for (const uint64_t extent : shape) {
            to = to * extent + rest % extent;
            rest /= extent;
        }
        fortran.copy(&bytes[to * size], size, from * size);
    }
    return bytes;
}

[[noreturn]] void reject_truncated() { reject(say("npy.truncated", "it is truncated")); }

}  // namespace

bool is_npy(std::string_view file_name) { return lower_case(file_name).ends_with(".npy"); }

NpyArray parse_npy(std::string_view file) {
    uint32_t length = 0;
    if (!file.starts_with(kNpyMagic) || file.size() < kHeaderLengthAt + sizeof length)
        reject(say("npy.not-npy", "it is not a .npy file"));
    const size_t length_bytes = file[kVersionAt] == 1 ? 2 : 4;
    std::memcpy(&length, &file[kHeaderLengthAt], length_bytes);
    file.remove_prefix(kHeaderLengthAt + length_bytes);
    if (length > file.size()) reject_truncated();
    const std::vector<source::Token> header = source::tokenize(file.substr(0, length), source::Language::python);
    const ElementType type = described_type(header_entry(header, "descr"));
    const bool is_fortran = header_entry(header, "fortran_order")[0].is("True");
    NpyArray array{type};
    uint64_t bytes = type.size();
    for (const source::Tokens axis :
         source::list_items(source::first_brackets(header_entry(header, "shape"), "(").inside))
        bytes = saturating_mul(bytes, array.shape.emplace_back(parse_count(source::spelling_of(axis))));
    if (bytes > file.size() - length) reject_truncated();
    file = file.substr(length, bytes);
    array.bytes = is_fortran ? in_c_order(file, array.shape, type.size()) : std::string(file);
    return array;
}

NpyArray read_npy(const Path& path) {
    const std::string file = read_file(path);
    try {
        return parse_npy(file);
    } catch (const InputError& error) {
        reject(say("read.failed", "cannot read {file}: {cause}", path, error.message()));
    }
}

void write_npy(const Path& path, ElementType type, std::span<const std::byte> bytes) {
    // NumPy has no bfloat16, so that is saved as its bits.
    const char letter = "iufu"[static_cast<size_t>(type.kind)];
    std::string header =
        fmt::format("{{'descr': '<{}{}', 'fortran_order': False, 'shape': ({},{}), }}", letter, type.bytes,
                    bytes.size() / type.size(), type.components == 1 ? "" : fmt::format(" {}", type.components));
    constexpr size_t kPreamble = kHeaderLengthAt + 2;
    header.resize(round_up<size_t>(kPreamble + header.size() + 1, kDataAlignment) - kPreamble - 1, ' ');
    header += '\n';
    std::string file = std::string(kNpyMagic) + '\1' + '\0' + static_cast<char>(header.size()) + '\0' + header;
    write_file(path, file.append(reinterpret_cast<const char*>(bytes.data()), bytes.size()));
}

}  // namespace ww
