#pragma once

#include <string>
#include <string_view>

namespace ww::compile {

struct DecodedSource {
    std::string text;        ///< UTF-8, with \n line ends and ordinary spaces
    bool is_legacy = false;  ///< it was not Unicode
    bool is_lossy = false;   ///< U+FFFD stands for bytes that its encoding does not have
};

/// What a file that is not Unicode is taken to be, unless the user says: Big5 where the user's language is
/// written in traditional characters, and otherwise GB18030. A line or two of comments is too little to tell from.
std::string usual_encoding();

/// Throws InputError if iconv does not know `encoding`.
void check_encoding(const std::string& encoding);

/// A file's bytes as the text that its author saw. UTF-8, UTF-16 and UTF-32 show what they are, and anything else
/// is converted from `legacy_encoding`. Throws InputError if it is not text.
DecodedSource decode_source(std::string_view bytes, const std::string& legacy_encoding);

}  // namespace ww::compile
