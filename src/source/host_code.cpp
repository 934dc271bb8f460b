#include "source/host_code.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "source/pins.hpp"

namespace ww::source {
namespace {

using WordSet = std::set<std::string_view>;
using Macros = std::map<std::string_view, WordSet>;

/// A declaration or a use of a macro, outside any class or function.
struct Item {
    Tokens tokens;
    WordSet names;  ///< that it may declare
    bool is_macro = false;
    bool is_function = false;
    bool is_kept = false;
};

void add_macros(const Index& index, Macros& macros) {
    const Tokens tokens = index.tokens();
    for (size_t i = 0; i + 2 < tokens.size(); ++i) {
        if (!tokens[i].is("#") || !tokens[i + 1].is("define")) continue;
        WordSet& body = macros[tokens[i + 2].text];
        for (size_t at = i + 3; at < tokens.size() && !tokens[at].starts_line; ++at) body.insert(tokens[at].text);
    }
}

/// With what their macros may stand for.
WordSet words_in(Tokens tokens, const Macros& macros) {
    WordSet words;
    std::vector<std::string_view> pending;
    std::ranges::transform(tokens, std::back_inserter(pending), &Token::text);
    while (!pending.empty()) {
        const std::string_view word = pending.back();
        pending.pop_back();
        if (const auto macro = macros.find(word); words.insert(word).second && macro != macros.end())
            pending.insert(pending.end(), macro->second.begin(), macro->second.end());
    }
    return words;
}

bool is_one_of(const Token& token, std::initializer_list<std::string_view> spellings) {
    return std::ranges::count(spellings, token.text) > 0;
}

/// Takes the first of `rest`, which is not empty.
Item take_item(Tokens& rest, const Macros& macros) {
    Item item;
    Tokens left = rest;
    if (left[0].is("template")) left = first_brackets(left, "<").after;
    const bool is_type = !left.empty() && is_one_of(left[0], {"struct", "class", "union", "enum", "typedef"});
    bool has_value = false;
    for (const Token* previous = nullptr; !left.empty();) {
        const Token& token = left[0];
        if (!has_value && previous != nullptr && previous->is_word() && !previous->text.starts_with("__") &&
            (is_one_of(token, {"(", "=", ";", "[", "{", ",", ":"}) || (is_type && token.is("<"))))
            item.names.insert(previous->text);
        has_value |= token.is("=") && !contains(Tokens(rest.begin(), left.begin()), "operator");
        const bool follows_macro = previous == rest.data() && macros.contains(previous->text);
        const bool opens = is_one_of(token, {"(", "[", "{"});
        const Bracketed group = opens ? first_brackets(left, token.text) : Bracketed{{}, {}, left.subspan(1)};
        if (token.is("{") && contains(Tokens(rest.begin(), left.begin()), "enum"))
            std::ranges::transform(group.inside, std::inserter(item.names, item.names.end()), &Token::text);
        left = group.after;
        previous = &token;
        item.is_macro = token.is("(") && follows_macro &&
                        (left.empty() || left[0].starts_line || left[0].is(";")) &&
                        (left.empty() || !left[0].is("{")) && rest[0].text.find("lign") == std::string_view::npos;
        item.is_function |= token.is("(") && !has_value && !is_type &&
                            (left.empty() || is_one_of(left[0], {"{", ";", "const", "noexcept", "->"}));
        if (token.is(";") || item.is_macro || (token.is("{") && item.is_function)) break;
    }
    item.tokens = Tokens(rest.begin(), left.begin());
    rest = left;
    return item;
}

std::vector<Item> items_in(Tokens rest, const Macros& macros) {
    std::vector<Item> items;
    while (!rest.empty()) {
        const Tokens head = before(before(rest.first(std::min<size_t>(rest.size(), 16)), "{"), ";");
        const bool opens_scope =
            head.size() < rest.size() && rest[head.size()].is("{") &&
            (contains(head, "namespace") || (head.size() == 2 && head[1].kind == Token::Kind::literal));
        if (opens_scope || is_one_of(rest[0], {"}", ";"})) {
            rest = rest.subspan(opens_scope ? head.size() + 1 : 1);
        } else {
            items.push_back(take_item(rest, macros));
        }
    }
    return items;
}

class Pruner {
public:
    explicit Pruner(const std::vector<Index>& files)
        : files_(files), marks_(device_marks(files)), code_(files.size()) {
        for (const Index& file : files) add_macros(file, macros_);
        for (size_t i = 0; i < files.size(); ++i) {
            std::ranges::copy_if(files[i].tokens(), std::back_inserter(code_[i]),
                                 [](const Token& token) { return !token.in_directive; });
            items_.push_back(items_in(code_[i], macros_));
        }
    }

    std::vector<std::string> keep(std::string_view kernel) {
        const bool is_named = std::ranges::any_of(items_, [&](const std::vector<Item>& items) {
            return std::ranges::any_of(items, [&](const Item& item) { return item.names.contains(kernel); });
        });
        wanted_.insert(kernel);
        for (size_t known = 0; known < wanted_.size();) {
            known = wanted_.size();
            for (std::vector<Item>& items : items_) {
                for (Item& item : items) consider(item, is_named);
            }
        }
        std::vector<std::string> texts;
        for (size_t i = 0; i < files_.size(); ++i) {
            std::string& text = texts.emplace_back(files_[i].text());
            for (const Item& item : items_[i]) {
                for (const Token& token : item.is_kept ? Tokens() : item.tokens) {
                    const auto start = text.begin() + static_cast<ptrdiff_t>(files_[i].offset_of(token));
                    std::replace_if(
                        start, start + std::ssize(token.text), [](char letter) { return letter != '\n'; }, ' ');
                }
            }
        }
        return texts;
    }

private:
    void consider(Item& item, bool is_kernel_named) {
        if (item.is_kept) return;
        WordSet words = words_in(item.tokens, macros_);
        const auto has_any = [&](const auto& names) {
            return std::ranges::any_of(names, [&](const auto& name) { return words.contains(name); });
        };
        const bool is_wanted =
            std::ranges::any_of(item.names, [&](std::string_view name) { return wanted_.contains(name); });
        const bool is_marked = has_any(std::array{"__global__", "__device__"}) ||
                               std::ranges::any_of(before(item.tokens, "{"),
                                                   [&](const Token& token) { return marks_.contains(token.text); });
        if (item.tokens[0].is("using") && item.tokens.size() > 1 && !contains(item.tokens, "=")) {
            item.is_kept = !has_any(std::array{"torch", "at", "c10", "pybind11"});
        } else if (item.is_macro || item.is_function) {
            item.is_kept = is_marked && (is_wanted || item.is_macro || words.contains("operator") ||
                                         (!is_kernel_named && words.contains("__global__")));
        } else {
            item.is_kept = is_wanted;
        }
        if (item.is_kept) wanted_.merge(words);
    }

    const std::vector<Index>& files_;
    std::set<std::string, std::less<>> marks_;
    std::vector<std::vector<Token>> code_;
    Macros macros_;
    std::vector<std::vector<Item>> items_;
    WordSet wanted_;
};

}  // namespace

std::string with_header_replaced(const Index& index, std::string_view header, std::string_view stand_in) {
    std::string text;
    size_t done = 0;
    for (const Token& name : index.includes()) {
        if (name.kind != Token::Kind::header_name || unquoted(name) != header) continue;
        text.append(index.text().substr(done, index.offset_of(name) - done)).append(stand_in);
        done = index.offset_of(name) + name.text.size();
    }
    return text.append(index.text().substr(done));
}

std::vector<std::string> without_host_code(const std::vector<Index>& files, std::string_view kernel) {
    return Pruner(files).keep(kernel);
}

}  // namespace ww::source
