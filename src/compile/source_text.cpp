#include "compile/source_text.hpp"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <memory>
#include <optional>

#include "base/error.hpp"
#include "base/text.hpp"

namespace ww::compile {
namespace {

using namespace std::string_view_literals;

/// Nothing if `bytes` is not valid in `encoding`.
std::optional<std::string> to_utf8(std::string_view bytes, const char* encoding) {
    iconv_t opened = iconv_open("UTF-8", encoding);
    if (reinterpret_cast<intptr_t>(opened) == -1) return std::nullopt;
    const std::unique_ptr<void, int (*)(iconv_t)> converter(opened, iconv_close);
    std::string input(bytes);
    std::string output(3 * bytes.size() + 4, '\0');
    char* from = input.data();
    char* to = output.data();
    size_t left = input.size();
    size_t room = output.size();
    if (iconv(converter.get(), &from, &left, &to, &room) == static_cast<size_t>(-1)) return std::nullopt;
    output.resize(output.size() - room);
    return output;
}

const char* wide_encoding(std::string_view bytes) {
    if (bytes.starts_with("\xFF\xFE\0\0"sv) || bytes.starts_with("\0\0\xFE\xFF"sv)) return "UTF-32";
    if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) return "UTF-16";
    // Without a mark, code shows itself by the zero half of each ASCII character.
    std::array<size_t, 2> zeros{};
    for (size_t i = 0; i < bytes.size(); ++i) zeros[i % 2] += bytes[i] == '\0' ? 1 : 0;
    if (std::max(zeros[0], zeros[1]) <= bytes.size() / 4) return nullptr;
    return zeros[1] > zeros[0] ? "UTF-16LE" : "UTF-16BE";
}

/// Most byte pairs are valid in GBK and in Big5 alike. Everyday simplified text keeps to GB 2312, whose second
/// bytes are all high, while four in ten Big5 characters have a low one. Western accents stand alone.
std::array<const char*, 3> likely_legacy_encodings(std::string_view bytes) {
    size_t high_pairs = 0;
    size_t low_pairs = 0;
    size_t kana_rows = 0;  // rare in GB 2312, but Big5's commonest characters
    for (size_t i = 0; i + 1 < bytes.size(); ++i) {
        const auto lead = static_cast<unsigned char>(bytes[i]);
        if (lead < 0x80) continue;
        ++(static_cast<unsigned char>(bytes[++i]) >= 0xA1 ? high_pairs : low_pairs);
        kana_rows += lead >= 0xA4 && lead <= 0xAF ? 1 : 0;
    }
    if (high_pairs == 0) return {"WINDOWS-1252", "BIG5", "GB18030"};
    if ((low_pairs + kana_rows) * 5 > high_pairs + low_pairs) return {"BIG5", "GB18030", "WINDOWS-1252"};
    return {"GB18030", "BIG5", "WINDOWS-1252"};
}

std::string as_utf8(std::string_view bytes) {
    if (const char* wide = wide_encoding(bytes)) {
        if (auto text = to_utf8(bytes, wide)) return *text;
    }
    if (auto text = to_utf8(bytes, "UTF-8")) return *text;
    for (const char* encoding : likely_legacy_encodings(bytes)) {
        if (auto text = to_utf8(bytes, encoding)) return *text;
    }
    return std::string(bytes);
}

/// The end of the comment or literal that starts at `at`; `at` itself if none does.
size_t end_of_non_code(std::string_view text, size_t at) {
    const std::string_view rest = text.substr(at);
    const auto past = [&](std::string_view closer, size_t from) {
        return std::min(text.find(closer, from), text.size() - closer.size()) + closer.size();
    };
    if (rest.starts_with("//")) return std::min(text.find('\n', at), text.size());
    if (rest.starts_with("/*")) return past("*/", at + 2);
    if (rest[0] != '"' && rest[0] != '\'') return at;
    const auto previous = static_cast<unsigned char>(at == 0 ? ' ' : text[at - 1]);
    if (rest[0] == '\'' && std::isxdigit(previous) != 0) return at;  // 1'000
    if (const size_t open = rest.find('('); rest[0] == '"' && previous == 'R' && open < 18) {
        return past(")" + std::string(rest.substr(1, open - 1)) + "\"", at + open);
    }
    size_t end = at + 1;
    while (end < text.size() && text[end] != rest[0] && text[end] != '\n') end += text[end] == '\\' ? 2 : 1;
    return std::min(end + 1, text.size());
}

/// Replaces the spaces and invisible marks that web pages put in code. Literals and comments keep theirs.
std::string with_plain_spaces(std::string_view text) {
    constexpr std::array kSpaces{"\u00A0"sv, "\u3000"sv, "\u202F"sv, "\u2002"sv,
                                 "\u2003"sv, "\u2007"sv, "\u2009"sv};
    constexpr std::array kInvisible{"\uFEFF"sv, "\u200B"sv, "\u200C"sv, "\u200D"sv, "\u2060"sv, "\x1A"sv};
    std::string plain;
    for (size_t at = 0; at < text.size();) {
        const auto here = [&](std::string_view mark) { return text.substr(at).starts_with(mark); };
        if (const auto* space = std::ranges::find_if(kSpaces, here); space != kSpaces.end()) {
            plain += ' ';
            at += space->size();
        } else if (const auto* mark = std::ranges::find_if(kInvisible, here); mark != kInvisible.end()) {
            at += mark->size();
        } else {
            const size_t end = std::max(end_of_non_code(text, at), at + 1);
            plain += text.substr(at, end - at);
            at = end;
        }
    }
    return plain;
}

}  // namespace

std::string decode_source(std::string_view bytes) {
    std::string text = as_utf8(bytes);
    text.erase(text.find_last_not_of('\0') + 1);
    if (text.find('\0') != std::string::npos) reject("it is not a text file");
    for (const std::string_view line_end : {"\r\r\n", "\r\n", "\r"})
        text = replace_all(std::move(text), line_end, "\n");
    return with_plain_spaces(text);
}

std::string code_only(std::string_view text) {
    std::string code(text);
    for (size_t at = 0; at < text.size();) {
        const size_t end = end_of_non_code(text, at);
        const size_t quotes = text[at] == '/' ? 0 : 1;
        for (size_t i = at + quotes; i + quotes < end; ++i) code[i] = text[i] == '\n' ? '\n' : ' ';
        at = std::max(end, at + 1);
    }
    return code;
}

}  // namespace ww::compile
