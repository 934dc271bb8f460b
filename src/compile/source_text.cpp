#include "compile/source_text.hpp"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <memory>

#include "base/catalogue.hpp"
#include "base/error.hpp"
#include "base/locations.hpp"
#include "base/text.hpp"
#include "source/index.hpp"

namespace ww::compile {
namespace {

using namespace std::string_view_literals;

using Converter = std::unique_ptr<void, int (*)(iconv_t)>;

Converter converter_from(const std::string& encoding) {
    iconv_t opened = iconv_open("UTF-8", encoding.c_str());
    if (reinterpret_cast<intptr_t>(opened) == -1) {
        reject(say("source.unknown-encoding",
                   "--encoding {encoding}: there is no such encoding. “iconv -l” lists them.",
                   printable(encoding)));
    }
    return {opened, iconv_close};
}

DecodedSource to_utf8(std::string_view bytes, const std::string& encoding) {
    const Converter converter = converter_from(encoding);
    DecodedSource decoded;
    std::string input(bytes);
    std::array<char, 4096> piece{};
    char* from = input.data();
    for (size_t left = input.size(); left > 0;) {
        char* to = piece.data();
        size_t room = piece.size();
        const bool is_stuck =
            iconv(converter.get(), &from, &left, &to, &room) == static_cast<size_t>(-1) && errno != E2BIG;
        decoded.text.append(piece.data(), to);
        if (!is_stuck) continue;
        // The byte is nearly always in a comment, which is no reason not to run the file.
        const size_t unit =
            std::min<size_t>(left, encoding.starts_with("UTF-16") ? 2 : (encoding.starts_with("UTF-32") ? 4 : 1));
        decoded.text += "\uFFFD";
        decoded.is_lossy = true;
        from += unit;
        left -= unit;
    }
    return decoded;
}

/// The form of Unicode that `bytes` declares, or null.
const char* marked_encoding(std::string_view bytes) {
    if (bytes.starts_with("\xEF\xBB\xBF")) return "UTF-8";
    if (bytes.starts_with("\xFF\xFE\0\0"sv) || bytes.starts_with("\0\0\xFE\xFF"sv)) return "UTF-32";
    if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) return "UTF-16";
    // No other text has zeros, and here they are half of each ASCII character.
    std::array<size_t, 2> zeros{};
    for (size_t i = 0; i < bytes.size(); ++i) zeros[i % 2] += bytes[i] == '\0' ? 1 : 0;
    if (std::max(zeros[0], zeros[1]) <= bytes.size() / 4) return nullptr;
    return zeros[1] > zeros[0] ? "UTF-16LE" : "UTF-16BE";
}

DecodedSource as_utf8(std::string_view bytes, const std::string& legacy_encoding) {
    if (const char* marked = marked_encoding(bytes)) return to_utf8(bytes, marked);
    if (DecodedSource plain = to_utf8(bytes, "UTF-8"); !plain.is_lossy) return plain;
    DecodedSource converted = to_utf8(bytes, legacy_encoding);
    converted.is_legacy = true;
    return converted;
}

/// Replaces the spaces and invisible marks that web pages put in code. Literals and comments keep theirs.
std::string with_plain_spaces(std::string_view text) {
    constexpr std::array kSpaces{"\u00A0"sv, "\u3000"sv, "\u202F"sv, "\u2002"sv,
                                 "\u2003"sv, "\u2007"sv, "\u2009"sv};
    constexpr std::array kInvisible{"\uFEFF"sv, "\u200B"sv, "\u200C"sv, "\u200D"sv, "\u2060"sv, "\x1A"sv};
    const source::Index index(text);
    std::string plain;
    size_t done = 0;
    for (const source::Token& token : index.tokens()) {
        if (token.kind != source::Token::Kind::foreign) continue;
        const bool is_space = std::ranges::find(kSpaces, token.text) != kSpaces.end();
        if (!is_space && std::ranges::find(kInvisible, token.text) == kInvisible.end()) continue;
        plain.append(text, done, index.offset_of(token) - done).append(is_space ? " " : "");
        done = index.offset_of(token) + token.text.size();
    }
    return plain.append(text, done);
}

}  // namespace

std::string usual_encoding() {
    return language_of_locale().is_traditional || readers_language().is_traditional ? "BIG5" : "GB18030";
}

void check_encoding(const std::string& encoding) { converter_from(encoding); }

DecodedSource decode_source(std::string_view bytes, const std::string& legacy_encoding) {
    DecodedSource decoded = as_utf8(bytes, legacy_encoding);
    std::string& text = decoded.text;
    text.erase(text.find_last_not_of('\0') + 1);
    if (text.find('\0') != std::string::npos) reject(say("source.binary", "it is not a text file"));
    for (const std::string_view line_end : {"\r\r\n", "\r\n", "\r"})
        text = replace_all(std::move(text), line_end, "\n");
    text = with_plain_spaces(text);
    return decoded;
}

}  // namespace ww::compile
