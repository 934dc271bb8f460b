#include "source/python.hpp"

#include <algorithm>

#include "source/constants.hpp"
#include "source/expression.hpp"

namespace ww::source {
namespace {

Tokens logical_line(Tokens all, size_t at) {
    size_t end = at + 1;
    while (at > 0 && !all[at].starts_line) --at;
    while (end < all.size() && !all[end].starts_line) ++end;
    return all.subspan(at, end - at);
}

/// The tokens up to the first `mark` that is outside brackets.
Tokens up_to(Tokens tokens, std::string_view mark) {
    int depth = 0;
    for (size_t i = 0; i < tokens.size(); ++i) {
        if (depth == 0 && tokens[i].is(mark)) return tokens.first(i);
        depth += tokens[i].is("(") || tokens[i].is("[") || tokens[i].is("{") ? 1 : 0;
        depth -= tokens[i].is(")") || tokens[i].is("]") || tokens[i].is("}") ? 1 : 0;
    }
    return tokens;
}

Tokens beyond(Tokens tokens, Tokens head) { return tokens.subspan(std::min(head.size() + 1, tokens.size())); }

std::vector<Tokens> parts_of(Tokens tokens, std::string_view mark) {
    std::vector<Tokens> parts;
    for (; !tokens.empty(); tokens = beyond(tokens, parts.back())) parts.push_back(up_to(tokens, mark));
    return parts;
}

std::string with_own_subscripts(Tokens tokens) {
    return respell(tokens, [](Tokens& rest) -> std::string {
        if (!rest[0].is("[")) return {};
        const Bracketed cut = first_brackets(rest, "[");
        std::string subscripts;
        for (const Tokens item : parts_of(cut.inside, ",")) subscripts += "[" + with_own_subscripts(item) + "]";
        rest = cut.after;
        return subscripts;
    });
}

std::string rewritten(Tokens statement) {
    const Tokens left = up_to(statement, "=");
    const std::vector<Tokens> targets = parts_of(left, ",");
    if (targets.size() < 2 || left.size() == statement.size()) return with_own_subscripts(statement) + ";";
    const Tokens right = beyond(statement, left);
    const std::vector<Tokens> values = parts_of(right, ",");
    std::string text;
    for (size_t i = 0; i < targets.size(); ++i) {
        text += with_own_subscripts(targets[i]) + " = " +
                (values.size() == targets.size() ? with_own_subscripts(values[i])
                                                 : with_own_subscripts(right) + "[" + std::to_string(i) + "]") +
                ";";
    }
    return text;
}

}  // namespace

std::string python_statements_on(const Index& index, uint32_t line) {
    const Tokens own = index.tokens_on(line);
    if (own.empty()) return {};
    const std::vector<Token> joined =
        with_operators(logical_line(index.tokens(), own.data() - index.tokens().data()));
    Tokens rest = joined;
    std::string text;
    const bool decides = rest[0].is("if") || rest[0].is("elif") || rest[0].is("while");
    if (decides || rest[0].is("else") || rest[0].is("for") || rest[0].is("def")) {
        const Tokens head = up_to(rest, ":");
        if (decides) text = with_own_subscripts(head.subspan(1)) + ";";
        rest = beyond(rest, head);
    }
    for (const Tokens statement : parts_of(rest, ";")) text += rewritten(statement);
    return text;
}

void add_python_constants(const Index& index, std::map<std::string, std::string>& initializers) {
    const Tokens all = index.tokens();
    for (size_t at = 0; at + 2 < all.size(); ++at) {
        if (!all[at].starts_line || !all[at].is_word() || !all[at + 1].is("=") || all[at + 2].is("=")) continue;
        // One that a function or a loop assigns too has no one value.
        const std::string value =
            index.column_of(all[at]) == 1 ? spelling_of(logical_line(all, at).subspan(2)) : "";
        std::string& known = initializers.try_emplace(std::string(all[at].text), value).first->second;
        if (known != value) known.clear();
    }
}

}  // namespace ww::source
