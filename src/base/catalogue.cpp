// The C library's gettext() serves only locales that are installed, which Chinese seldom is in a container, a
// notebook or WSL. So the table that msgfmt makes is read here.
#include "base/catalogue.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <forward_list>
#include <unordered_map>

#include "base/error.hpp"
#include "base/locations.hpp"
#include "base/text.hpp"

namespace ww {
namespace {

/// In a catalogue's keys, it stands between the context and the English.
constexpr char kContextEnd = '\x04';

struct Catalogue {
    const Language* language = nullptr;
    /// Chinese has one form for any count, so only the first of each is kept.
    std::unordered_map<std::string, std::string> words;
};

std::atomic<const Catalogue*> in_use = nullptr;
thread_local int english_scopes = 0;

std::unordered_map<std::string, std::string> words_in(const Path& file) {
    constexpr size_t kCount = 8;  // where the header has these
    constexpr size_t kOriginals = 12;
    constexpr size_t kTranslations = 16;
    const std::string bytes = read_file(file);
    const auto from = [&](size_t offset, size_t least) {
        if (offset + least > bytes.size()) fail(say("catalogue.damaged", "{file} is damaged", file));
        return bytes.c_str() + offset;
    };
    const auto number = [&](size_t offset) {
        uint32_t value = 0;
        std::memcpy(&value, from(offset, sizeof value), sizeof value);
        return size_t{value};
    };
    const auto text = [&](size_t table, size_t row) { return from(number(number(table) + 8 * row + 4), 1); };
    std::unordered_map<std::string, std::string> words;
    for (size_t row = 0; row < number(kCount); ++row)
        words.emplace(text(kOriginals, row), text(kTranslations, row));
    return words;
}

}  // namespace

const Language* find_language(std::string_view name) {
    const std::string whole = replace_all(lower_case(name.substr(0, name.find_first_of(".@"))), "_", "-");
    const std::vector<std::string_view> parts = split(whole, '-');
    const auto has = [&](std::string_view part) { return std::ranges::count(parts, part) > 0; };
    if (parts.empty() || parts[0] != "zh") return has("en") ? kLanguages.data() : nullptr;
    return &kLanguages[!has("hans") && (has("hant") || has("tw") || has("hk") || has("mo")) ? 2 : 1];
}

const Language& language_of_locale() {
    const std::string locale =
        environment("LC_ALL").value_or(environment("LC_MESSAGES").value_or(environment("LANG").value_or("")));
    if (locale == "C" || locale == "POSIX") return kLanguages[0];
    const std::string wishes = environment("LANGUAGE").value_or("") + ":" + locale;
    for (const std::string_view wish : split(wishes, ':')) {
        if (const Language* language = find_language(wish)) return *language;
    }
    return kLanguages[0];
}

const Language& readers_language() {
    const Catalogue* catalogue = in_use;
    return catalogue == nullptr || english_scopes > 0 ? kLanguages[0] : *catalogue->language;
}

void use_language(const Language& language, const std::string& folder) {
    // Never freed: another thread may be reading the one before, and a user's program may launch as it exits.
    static auto* const loaded = new std::forward_list<Catalogue>;
    auto known = std::ranges::find(*loaded, &language, &Catalogue::language);
    if (known == loaded->end() && !language.locale.empty()) {
        loaded->push_front({&language, words_in(Path(folder) / language.locale / "LC_MESSAGES/warpwatch.mo")});
        known = loaded->begin();
    }
    in_use = known == loaded->end() ? nullptr : &*known;
}

InEnglish::InEnglish() { ++english_scopes; }

InEnglish::~InEnglish() { --english_scopes; }

const char* translated(const Phrase& words, uint64_t count) {
    const char* english = words.other != nullptr && count != 1 ? words.other : words.one;
    const Catalogue* catalogue = in_use;
    if (catalogue == nullptr || english_scopes > 0 || *words.one == '\0') return english;
    const auto found =
        catalogue->words.find(*words.id == '\0' ? words.one : words.id + (kContextEnd + std::string(words.one)));
    return found == catalogue->words.end() ? english : found->second.c_str();
}

std::string translated_if_ours(const std::string& text) { return translated({"outside", text.c_str()}, 1); }

}  // namespace ww
