#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/phrase.hpp"

// The reader's language, and the one place that reads its catalogue.
namespace ww {

struct Language {
    std::string_view tag;       ///< as --lang takes it
    std::string_view own_name;  ///< in itself
    std::string_view locale;    ///< that its catalogue is named after; empty for English
    bool counts_in_myriads = false;
    bool is_traditional = false;  ///< in its Chinese characters
};

inline constexpr std::array kLanguages{Language{"en", "English", ""}, Language{"zh-CN", "简体中文", "zh_CN", true},
                                       Language{"zh-TW", "繁體中文", "zh_TW", true, true}};

/// From a tag or a locale's name, such as "zh-TW" or "zh_HK.UTF-8". Null if warpwatch does not speak it.
const Language* find_language(std::string_view name);

/// What LANGUAGE, LC_ALL, LC_MESSAGES and LANG ask for, whether or not that locale is installed.
const Language& language_of_locale();

const Language& readers_language();

/// From now on, messages are worded from `folder`/LOCALE/LC_MESSAGES/warpwatch.mo. Throws Error if that cannot be
/// read. The process's own locale is left alone, since the process may be a user's program.
void use_language(const Language& language, const std::string& folder);

/// While it lasts, this thread words messages in English: for names in files that other programs read.
class InEnglish {
public:
    InEnglish();
    ~InEnglish();
    InEnglish(const InEnglish&) = delete;
    InEnglish& operator=(const InEnglish&) = delete;
};

/// The phrase in the reader's language, in the form for `count`, with its placeholders still in it.
const char* translated(const Phrase& words, uint64_t count);

/// Text that comes from outside these sources, such as a gallery kernel's lesson. It is translated if it is ours.
std::string translated_if_ours(const std::string& text);

}  // namespace ww
