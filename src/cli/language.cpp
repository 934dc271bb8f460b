#include "cli/language.hpp"

#include "base/error.hpp"
#include "base/locations.hpp"
#include "base/log.hpp"

namespace ww::cli {

void speak(const Language& language) {
    use_language(language, language.locale.empty() ? Path() : data_directory() / "locale");
}

void use_readers_language(std::span<const char* const> words) {
    constexpr std::string_view kJoined = "--lang=";
    std::optional<std::string_view> chosen;
    for (size_t i = 1; i < words.size() && words[i] != std::string_view("--"); ++i) {
        const std::string_view word = words[i];
        if (word.starts_with(kJoined)) chosen = word.substr(kJoined.size());
        if (word == "--lang" && i + 1 < words.size()) chosen = words[i + 1];
    }
    try {
        speak(language_of_locale());
    } catch (const Error& error) {
        // Help and `doctor` must work in a broken installation.
        log::debug("no catalogue: {}", error.what());
    }
    if (!chosen) return;
    const Language* language = find_language(*chosen);
    if (language == nullptr) {
        List tags{.style = List::Style::any};
        for (const Language& known : kLanguages) tags.items.emplace_back(known.tag);
        reject(say("usage.no-such-language", "--lang {value}: warpwatch speaks {languages}", *chosen, tags));
    }
    speak(*language);
}

}  // namespace ww::cli
