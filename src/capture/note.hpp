#pragma once

#include <span>

#include "base/message.hpp"
#include "capture/phrases/contents.hpp"
#include "capture/phrases/expectations.hpp"
#include "capture/phrases/faults.hpp"
#include "capture/phrases/host.hpp"
#include "capture/phrases/notes.hpp"
#include "capture/phrases/nouns.hpp"
#include "capture/phrases/races.hpp"
#include "capture/phrases/values.hpp"

// The messages that a capture can hold as facts. Any other is saved as its finished text, as a tool's output is.
namespace ww {

constexpr const Phrase* find_storable(std::string_view id) {
    for (const auto table : std::initializer_list<std::span<const Phrase>>{
             kNounPhrases, kFaultPhrases, kNotePhrases, kValuePhrases, kRacePhrases, kContentsPhrases, kHostPhrases,
             kExpectationPhrases}) {
        for (const Phrase& row : table) {
            if (id == row.id) return &row;
        }
    }
    return nullptr;
}

/// The id of a row in capture/phrases that takes `Arguments` arguments, or the call does not compile.
template <size_t Arguments>
struct NoteId {
    consteval NoteId(const char* id) : row(*find_storable(id)) { check_phrase(row, Arguments); }

    Phrase row;
};

/// Like say(), with the English taken from the tables.
template <class... Args>
Message note(NoteId<sizeof...(Args)> id, const Args&... args) {
    return Message(id.row, {Value(args)...});
}

}  // namespace ww
