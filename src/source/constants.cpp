#include "source/constants.hpp"

#include <algorithm>
#include <utility>

#include "source/expression.hpp"
#include "source/python.hpp"

namespace ww::source {

void add_declared_constants(Tokens code, std::map<std::string, std::string>& initializers) {
    for (size_t at = 0; at < code.size(); ++at) {
        if (!code[at].is("const") && !code[at].is("constexpr")) continue;
        const Tokens statement = before(code.subspan(at), ";");
        const Tokens head = before(statement, "=");
        const bool is_plain =
            std::ranges::all_of(head, [](const Token& token) { return token.is_word() || token.is("::"); });
        if (!is_plain || contains(head, "float") || contains(head, "double") || contains(statement, "{")) continue;
        for (const Tokens item : list_items(statement)) {
            const Tokens target = before(item, "=");
            if (target.empty() || target.size() == item.size()) continue;
            const std::string value = spelling_of(item.subspan(target.size() + 1));
            std::string& known = initializers.try_emplace(std::string(target.back().text), value).first->second;
            if (known != value) known.clear();
        }
    }
}

void Constants::define(Tokens directive) {
    if (directive.size() < 3 || !(directive[1].is("define") || directive[1].is("undef"))) return;
    const std::string_view name = directive[2].text;
    Tokens body = directive.subspan(3);
    Macro macro;
    if (!body.empty() && body[0].is("(") && body[0].text.data() == name.data() + name.size()) {
        const Bracketed cut = first_brackets(body, "(");
        macro.parameters.emplace();
        for (const Tokens parameter : list_items(cut.inside)) macro.parameters->push_back(spelling_of(parameter));
        body = cut.after;
    }
    macro.body = spelling_of(body);
    std::optional<Macro>& known = macros_.try_emplace(std::string(name), macro).first->second;
    if (known != macro || directive[1].is("undef") || contains(body, "#")) known.reset();
}

void Constants::add(const Index& index) {
    if (index.language() == Language::python) return add_python_constants(index, initializers_);
    std::vector<Token> outside;
    int depth = 0;  // of braces that are not a namespace's
    bool is_namespace = false;
    for (Tokens rest = index.tokens(); !rest.empty();) {
        const Token& token = rest[0];
        if (token.in_directive) {
            const Tokens directive(rest.begin(), std::find_if(rest.begin() + 1, rest.end(),
                                                              [](const Token& next) { return next.starts_line; }));
            define(directive);
            rest = rest.subspan(directive.size());
            continue;
        }
        if (depth == 0) outside.push_back(token);
        if (token.is("{") && !is_namespace) ++depth;
        if (token.is("}") && depth > 0) --depth;
        is_namespace = token.is("namespace") || (is_namespace && !token.is("{") && !token.is(";"));
        rest = rest.subspan(1);
    }
    add_declared_constants(outside, initializers_);
}

void Constants::forget_those_in(std::string_view command) {
    for (const Token& token : tokenize(command)) {
        // In -DTILE=8, the lexer takes the D for part of the name.
        for (const std::string_view name : {token.text, token.text.substr(token.text.starts_with('D') ? 1 : 0)}) {
            if (const auto found = macros_.find(name); found != macros_.end()) found->second.reset();
        }
    }
}

std::string Constants::expand_once(std::string_view text) const {
    return respell(tokenize(text), [&](Tokens& rest) -> std::string {
        const auto found = macros_.find(rest[0].text);
        if (found == macros_.end()) return {};
        const std::optional<Macro>& macro = found->second;
        if (!macro) return {};
        if (!macro->parameters) {
            rest = rest.subspan(1);
            return macro->body;
        }
        const std::vector<std::string>& parameters = *macro->parameters;
        const Bracketed call = first_brackets(rest, "(");
        const std::vector<Tokens> arguments = list_items(call.inside);
        if (call.before.size() != 1 || rest.size() == 1 || arguments.size() != parameters.size()) return {};
        rest = call.after;
        return respell(tokenize(macro->body), [&](Tokens& body) -> std::string {
            const auto parameter = std::ranges::find(parameters, body[0].text);
            if (parameter == parameters.end()) return {};
            body = body.subspan(1);
            return spelling_of(arguments[parameter - parameters.begin()]);
        });
    });
}

std::string Constants::expand(std::string_view text) const {
    constexpr int kDeepest = 6;
    constexpr size_t kLongest = 4096;
    std::string expanded(text);
    for (int depth = 0; depth < kDeepest && !macros_.empty() && expanded.size() < kLongest; ++depth) {
        std::string next = expand_once(expanded);
        if (next == expanded) break;
        expanded = std::move(next);
    }
    return expanded;
}

std::string Constants::initializer_of(const std::string& name) const {
    const auto found = initializers_.find(name);
    return found == initializers_.end() ? std::string() : found->second;
}

}  // namespace ww::source
