#include "analysis/values/expressions.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "capture/value_text.hpp"
#include "source/definitions.hpp"
#include "source/python.hpp"
#include "source/statements.hpp"

namespace ww::values {
namespace {

/// How a piece of text compares with the record.
enum class Fit : uint8_t { wrong, unknown, right };

/// The one that is right, or else the one that might be.
template <class T>
std::optional<T> only_fit(const std::vector<std::pair<T, Fit>>& candidates, bool may_be_unknown) {
    const auto count = [&](Fit fit) { return std::ranges::count(candidates, fit, &std::pair<T, Fit>::second); };
    const Fit best = count(Fit::right) > 0 ? Fit::right : Fit::unknown;
    if (count(best) != 1 || (best == Fit::right && may_be_unknown && count(Fit::unknown) > 0)) return std::nullopt;
    return std::ranges::find(candidates, best, &std::pair<T, Fit>::second)->first;
}

/// The statements on that line as they are written, and then with their macros expanded if they have any.
std::vector<std::string> texts_on(Names& names, SourceLine line) {
    const source::Index* index = names.index_of(line);
    if (index == nullptr) return {};
    if (index->language() == source::Language::python) return {source::python_statements_on(*index, line.line)};
    std::vector<std::string> texts{source::spelling_of(source::statements_on(*index, line.line))};
    if (std::string expanded = names.constants().expand(texts[0]); expanded != texts[0])
        texts.push_back(std::move(expanded));
    return texts;
}

std::vector<source::Token> code_of(const std::string& text) {
    return source::with_operators(source::tokenize(text, source::Language::expression));
}

bool is_step(const std::string& sign) { return sign == "++" || sign == "--"; }

/// Evaluation is in 64 bits, and most kernels' in 32.
bool is_same_number(int64_t computed, uint64_t recorded, uint32_t bytes) {
    const uint64_t difference = static_cast<uint64_t>(computed) - recorded;
    return difference << (64 - 8 * std::min(bytes, 4U)) == 0;
}

Fit fit_of(Names& names, const Equation& equation, Scalar type, uint64_t bits) {
    const std::optional<source::Expression> expression = names.parse(equation.formula());
    // A variable that has no value yet cannot be the one that is added to.
    if (!expression || (equation.sign != "=" && !names.find(equation.name, equation.moment))) return Fit::wrong;
    const auto value = type.is_float() ? std::nullopt : names.evaluate(*expression, equation.moment);
    if (!value) return Fit::unknown;
    const int64_t number = type.kind == Scalar::Kind::boolean ? int64_t{value->value != 0} : value->value;
    return is_same_number(number, bits, type.bytes) ? Fit::right : Fit::wrong;
}

void fill_equation(Names& names, Equation& equation) {
    const bool is_plain = equation.sign.empty() || equation.sign == "=";
    std::string whole = equation.formula();
    // Brackets that change nothing are left off: i + (stride).
    const bool is_one_word = equation.expression.find_first_of(" +-*/%<>&|^?") == std::string::npos;
    const bool is_sum = equation.sign == "+=" && equation.expression.find_first_of("<>&|^?=") == std::string::npos;
    if (!is_plain && !is_step(equation.sign) && (is_one_word || is_sum))
        whole = equation.name + " " + equation.sign.substr(0, equation.sign.size() - 1) + " " + equation.expression;
    equation.filled = names.fill_in(whole, equation.moment);
    if (equation.filled == equation.expression || equation.filled == equation.result) equation.filled.clear();
}

/// A parameter is given its value by the text of the call, and with the caller's names.
std::vector<Equation> passed_arguments(Names& names, const Equation& bare) {
    const Trace& trace = names.trace();
    const Record& record = bare.moment.what();
    const Part& part = trace.parts[record.part];
    const Variable& variable = trace.variables[part.variable];
    if (!variable.is_parameter || !part.field.path.empty()) return {};
    const Scope& scope = trace.scopes[variable.scope];
    const Frame& frame = bare.moment.warp().frames[record.frame];
    Moment caller = bare.moment;
    if (scope.called_from.known()) {
        caller.place = {scope.called_from, scope.parent};
    } else if (frame.place != kNone && frame.caller != kNone) {
        caller.place = trace.places[frame.place];
        caller.frame = frame.caller;
    } else {
        return {};
    }
    const auto position =
        std::count_if(trace.variables.begin(), trace.variables.begin() + part.variable, [&](const Variable& other) {
            return other.is_parameter && other.scope == variable.scope && other.name != "this";
        });
    std::vector<Equation> found;
    for (const std::string& text : texts_on(names, caller.place.line)) {
        for (const std::string& argument :
             source::arguments_to(code_of(text), bare_function_name(scope.function), position)) {
            if (std::ranges::count(found, argument, &Equation::expression) == 0)
                found.push_back({bare.name, "=", argument, "", bare.result, caller});
        }
        if (!found.empty()) break;
    }
    return found;
}

bool is_in_gap(const Moment& moment) {
    return moment.warp().steps[moment.warp().step_of(moment.record)].gap != kNone;
}

/// The subscripts that lead from `pointer` to `address`; none if there are no such.
std::vector<int64_t> subscripts_to(const Trace& trace, source::Quantity pointer, uint64_t address, size_t count) {
    const auto offset = static_cast<int64_t>(address - static_cast<uint64_t>(pointer.value));
    const int64_t unit = pointer.unit;
    std::vector<int64_t> subscripts{offset / unit - (offset % unit < 0 ? 1 : 0)};
    if (count <= 1) return subscripts;
    const std::optional<uint32_t> array = trace.array_at(static_cast<uint64_t>(pointer.value));
    if (!array || trace.arrays[*array].extents.size() != count) return {};
    for (size_t axis = count; axis-- > 1;) {
        const auto extent = static_cast<int64_t>(std::max<uint64_t>(trace.arrays[*array].extents[axis], 1));
        subscripts.insert(subscripts.begin() + 1, subscripts[0] % extent);
        subscripts[0] /= extent;
    }
    return subscripts;
}

std::pair<Addressing, Fit> fit_reference(Names& names, const source::Reference& reference, const Moment& moment) {
    const Trace& trace = names.trace();
    const uint64_t address = moment.warp().read(moment.what(), moment.lane(), Column::address);
    const std::optional<source::Quantity> pointer = names.evaluate(reference.pointer, moment);
    if (!pointer || pointer->unit == 0) return {};
    const std::vector<int64_t> recorded = subscripts_to(trace, *pointer, address, reference.subscripts.size());
    if (recorded.empty()) return {};
    Addressing found{reference.pointer};
    const auto add = [&](const std::string& expression, const std::string& result) {
        const std::vector<source::Token> tokens = code_of(expression);
        const auto meaning = names.find(expression, moment);
        if (tokens.size() == 1 && (!meaning || meaning->kind == Meaning::Kind::variable)) return;
        if (meaning && meaning->kind == Meaning::Kind::variable) return;
        fill_equation(names, found.subscripts.emplace_back(Equation{"", "", expression, "", result, moment}));
    };
    if (reference.subscripts.empty()) {
        add(reference.pointer, text_of(trace, {Scalar::Kind::pointer, 8}, address));
        return {found, recorded[0] == 0 ? Fit::right : Fit::wrong};
    }
    Fit fit = Fit::right;
    for (size_t axis = 0; axis < recorded.size(); ++axis) {
        const std::string& subscript = reference.subscripts[axis];
        const std::optional<source::Expression> expression = names.parse(subscript);
        const auto value = expression ? names.evaluate(*expression, moment) : std::nullopt;
        if (!expression || (value && value->value != recorded[axis])) return {};
        if (!value) fit = Fit::unknown;
        add(subscript, std::to_string(recorded[axis]));
    }
    if (fit == Fit::unknown && trace.array_at(static_cast<uint64_t>(pointer->value)) != trace.array_at(address))
        return {};
    if (recorded.size() == 1) found.formula += " + (" + reference.subscripts[0] + ")";
    return {found, fit};
}

}  // namespace

std::string Equation::statement() const {
    if (is_step(sign)) return name + sign;
    return sign.empty() ? name + expression : name + " " + sign + " " + expression;
}

std::string Equation::formula() const {
    if (is_step(sign)) return name + " " + sign[0] + " 1";
    return sign.size() < 2 ? expression : name + " " + sign.substr(0, sign.size() - 1) + " (" + expression + ")";
}

std::string Equation::text() const {
    return statement() + (filled.empty() ? "" : " = " + filled) + (expression == result ? "" : " = " + result);
}

Equation explain_assignment(Names& names, const Moment& moment) {
    const Trace& trace = names.trace();
    const Warp& warp = moment.warp();
    const Record& record = moment.what();
    const uint64_t bits = warp.read(record, moment.lane());
    Equation bare{
        .name = trace.name_of(record.part), .result = text_of(trace, record.type, bits), .moment = moment};
    if (is_in_gap(moment)) return bare;
    std::vector<Equation> written;
    for (const std::string& text : texts_on(names, moment.place.line)) {
        for (const source::Assignment& assignment : source::assignments_to(code_of(text), bare.name))
            written.push_back({bare.name, assignment.sign, assignment.value, "", bare.result, moment});
        if (!written.empty()) break;
    }
    for (Equation& argument : passed_arguments(names, bare)) {
        if (!warp.latest_assignment(record.part, record.frame, moment.lane(), moment.record) || written.empty())
            written.push_back(std::move(argument));
    }
    std::vector<std::pair<Equation, Fit>> candidates;
    candidates.reserve(written.size());
    for (const Equation& equation : written)
        candidates.emplace_back(equation, fit_of(names, equation, record.type, bits));
    const bool reads_memory = std::ranges::any_of(warp.sources_of(moment.record), [&](const Source& from) {
        return warp.records[from.record].kind != Record::Kind::assign;
    });
    Equation chosen = only_fit(candidates, reads_memory).value_or(bare);
    if (!chosen.sign.empty()) fill_equation(names, chosen);
    return chosen;
}

Addressing explain_access(Names& names, const Moment& moment) {
    if (is_in_gap(moment)) return {};
    const bool is_store = moment.what().writes();
    for (const std::string& text : texts_on(names, moment.place.line)) {
        const std::vector<source::Token> code = code_of(text);
        std::vector<std::pair<Addressing, Fit>> candidates;
        std::vector<std::pair<Addressing, Fit>> in_role;
        for (const source::Reference& reference : source::references_in(code)) {
            const auto candidate = fit_reference(names, reference, moment);
            // In cast(&out[i])[0], it is the inner one that tells.
            if (reference.pointer.find('[') != std::string::npos) continue;
            for (auto* list : {&candidates, &in_role}) {
                const bool is_new = std::ranges::none_of(*list, [&](const auto& other) {
                    return other.first.formula == candidate.first.formula && other.second == candidate.second;
                });
                if (is_new && (list == &candidates || reference.is_assigned == is_store))
                    list->push_back(candidate);
            }
        }
        if (auto found = only_fit(in_role, false)) return *found;
        if (auto found = only_fit(candidates, true)) return *found;
    }
    return {};
}

Equation returned_by(Names& names, const std::string& function, const Moment& moment) {
    const Trace& trace = names.trace();
    const std::string name = bare_function_name(function);
    Equation inside{.moment = moment};
    inside.moment.place = {{}, kNone};
    int definitions = 0;
    for (uint32_t file = 0; file < names.files(); ++file) {
        const source::Index* index = names.index_of({file, 1});
        if (index == nullptr || !source::contains(index->tokens(), name)) continue;
        for (const source::Definition& definition : source::find_definitions(*index)) {
            if (definition.name != name) continue;
            ++definitions;
            const source::Tokens rest(index->tokens_on(definition.line).begin(), index->tokens().end());
            const size_t keyword = source::before(rest, "return").size();
            const source::Tokens body = source::first_brackets(rest, "{").inside;
            if (keyword == rest.size() || std::ranges::count(body, "return", &source::Token::text) != 1) continue;
            inside.moment.place.line = {file, rest[keyword].line};
            inside.expression = source::spelling_of(source::before(rest.subspan(keyword + 1), ";"));
        }
    }
    if (definitions != 1) inside.expression.clear();
    for (const Source& from : moment.warp().sources_of(moment.record)) {
        const Record& record = moment.warp().records[from.record];
        if (record.kind != Record::Kind::assign) continue;
        const uint32_t scope = function_scope(trace, trace.variables[trace.parts[record.part].variable].scope);
        if (bare_function_name(trace.scopes[scope].function) != name) continue;
        inside.moment.place.scope = scope;
        inside.moment.frame = record.frame;
    }
    return inside;
}

std::optional<Equation> explain_call(Names& names, const Equation& outer) {
    const auto call = source::parse_expression(outer.formula());
    if (!call || call->kind != source::Expression::Kind::call) return std::nullopt;
    Equation inside = returned_by(names, call->text, outer.moment);
    const auto value = names.evaluate(inside.expression, inside.moment);
    if (!value || std::to_string(value->value) != outer.result) return std::nullopt;
    inside.name = call->text + (call->operands.empty() ? "()" : "(…)");
    inside.sign = "=";
    inside.result = outer.result;
    fill_equation(names, inside);
    return inside;
}

}  // namespace ww::values
