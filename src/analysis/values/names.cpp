#include "analysis/values/names.hpp"

#include <algorithm>
#include <utility>

#include "capture/value_text.hpp"
#include "source/bodies.hpp"
#include "source/definitions.hpp"

namespace ww::values {
namespace {

/// How many scopes lie between the two; nothing if `outer` is not seen from `inner`.
std::optional<uint32_t> scopes_between(const Trace& trace, uint32_t inner, uint32_t outer) {
    for (uint32_t count = 0; inner != kNone; ++count, inner = trace.scopes[inner].parent) {
        if (inner == outer) return count;
        if (!trace.scopes[inner].function.empty()) break;
    }
    return std::nullopt;
}

/// The bytes that a pointer steps by; 0 if that is not known.
uint32_t step_of_pointer(const Trace& trace, const Part& part, uint64_t address) {
    const std::string& type = trace.variables[part.variable].type;
    const std::optional<uint32_t> number = trace.array_at(address);
    const Array* array = number ? &trace.arrays[*number] : nullptr;
    // A field's own type is not recorded, but the array that it points into took its type from it.
    if (!part.field.path.empty()) return array != nullptr ? array->element_bytes : 0;
    if (std::ranges::count(type, '*') != 1 || type.find('[') != std::string::npos) return 0;
    if (const uint32_t size = source::size_of_type(type); size != 0) return size;
    return array != nullptr && !array->type.empty() && type.find(array->type) != std::string::npos
               ? array->element_bytes
               : 0;
}

Meaning variable_meaning(const Trace& trace, const Moment& moment, size_t assignment) {
    const Record& record = moment.warp().records[assignment];
    const uint64_t bits = moment.warp().read(record, moment.lane());
    Meaning meaning{Meaning::Kind::variable, text_of(trace, record.type, bits), std::nullopt, assignment};
    if (record.type.is_address()) {
        if (const uint32_t step = step_of_pointer(trace, trace.parts[record.part], bits); step != 0)
            meaning.quantity = {static_cast<int64_t>(bits), step};
    } else if (!record.type.is_float()) {
        meaning.quantity = {record.type.integer(bits)};
    }
    return meaning;
}

Meaning number_meaning(Meaning::Kind kind, int64_t value) {
    return {kind, std::to_string(value), source::Quantity{value}};
}

void add_template_arguments(const source::Index& index, const std::string& function,
                            std::map<std::string, std::string>& values) {
    const std::vector<source::Token> instance = source::tokenize(function);
    const auto arguments = source::list_items(source::last_brackets(instance, ">").inside);
    if (arguments.empty()) return;
    std::vector<source::Definition> definitions = source::find_definitions(index);
    const std::string name = bare_function_name(function);
    std::erase_if(definitions, [&](const source::Definition& definition) { return definition.name != name; });
    if (definitions.size() != 1) return;
    const std::vector<source::Token> head = source::tokenize(definitions[0].template_parameters);
    const std::vector<source::Tokens> parameters = source::list_items(head);
    for (size_t i = 0; parameters.size() == arguments.size() && i < parameters.size(); ++i) {
        if (const source::Token* parameter = source::last_name(source::before(parameters[i], "=")))
            values[std::string(parameter->text)] = source::spelling_of(arguments[i]);
    }
}

}  // namespace

Moment moment_of(const Trace& trace, const Block& block, uint32_t thread, size_t record) {
    const Warp& warp = block.warps[thread / kWarpSize];
    return {&block, thread, record, trace.places[warp.records[record].place],
            warp.steps[warp.step_of(record)].frame};
}

uint32_t function_scope(const Trace& trace, uint32_t scope) {
    if (scope >= trace.scopes.size()) return kNone;
    while (trace.scopes[scope].function.empty() && trace.scopes[scope].parent != kNone)
        scope = trace.scopes[scope].parent;
    return scope;
}

std::string bare_function_name(const std::string& function) {
    const std::vector<source::Token> tokens = source::tokenize(function);
    const source::Token* name = source::last_name(tokens);
    return name == nullptr ? std::string() : std::string(name->text);
}

const source::Index* Names::index_of(SourceLine line) {
    if (!line.known() || line.file >= capture_.sources.size()) return nullptr;
    const SourceFile& file = capture_.sources[line.file];
    return &indexes_.try_emplace(line.file, std::string_view(file.text), source::language_of(file.name))
                .first->second;
}

const source::Constants& Names::constants() {
    if (constants_) return *constants_;
    source::Constants& all = constants_.emplace();
    for (uint32_t file = 0; file < capture_.sources.size(); ++file) {
        if (const source::Index* index = index_of({file, 1})) all.add(*index);
    }
    all.forget_those_in(capture_.command);
    return all;
}

std::optional<Meaning> Names::find_built_in(const std::string& name, const Moment& moment) const {
    using enum Meaning::Kind;
    if (name == "warpSize") return number_meaning(constant, kWarpSize);
    if (name.size() < 3 || name[name.size() - 2] != '.' || name.back() < 'x' || name.back() > 'z')
        return std::nullopt;
    std::string_view vector = std::string_view(name).substr(0, name.size() - 2);
    if (const size_t module = vector.rfind("cuda."); module != std::string_view::npos)
        vector.remove_prefix(module + 5);
    const int axis = name.back() - 'x';
    const LaunchShape& shape = launch_.shape;
    if (vector == "threadIdx") return number_meaning(thread_index, shape.block.index_of(moment.thread)[axis]);
    if (vector == "blockIdx") return number_meaning(block_index, shape.grid.index_of(moment.block->index)[axis]);
    if (vector == "blockDim") return number_meaning(block_size, shape.block[axis]);
    if (vector == "gridDim") return number_meaning(grid_size, shape.grid[axis]);
    return std::nullopt;
}

std::optional<size_t> Names::find_assignment(const std::string& name, const Moment& moment) const {
    const Trace& all = trace();
    const Warp& warp = moment.warp();
    const uint32_t function = function_scope(all, moment.place.scope);
    const auto is_it = [&](uint32_t part) {
        const Variable& variable = all.variables[all.parts[part].variable];
        return name.starts_with(variable.name) && all.name_of(part) == name &&
               function_scope(all, variable.scope) == function;
    };
    // A source is exact, even where the statement has changed the variable since, as out[i++] does.
    for (const Source& from : warp.sources_of(moment.record)) {
        const Record& record = warp.records[from.record];
        if (record.kind == Record::Kind::assign && has_lane(from.lanes & record.lanes, moment.lane()) &&
            record.frame == moment.frame && is_it(record.part))
            return from.record;
    }
    std::optional<size_t> found;
    uint32_t nearest = kNone;
    for (uint32_t part = 0; function != kNone && part < all.parts.size(); ++part) {
        if (!is_it(part)) continue;
        const auto distance =
            scopes_between(all, moment.place.scope, all.variables[all.parts[part].variable].scope);
        if (!distance || *distance >= nearest) continue;
        if (const auto latest = warp.latest_assignment(part, moment.frame, moment.lane(), moment.record)) {
            found = latest;
            nearest = *distance;
        }
    }
    return found;
}

const std::map<std::string, std::string>& Names::local_constants(const Place& place) {
    const uint32_t function = function_scope(trace(), place.scope);
    const auto [entry, is_new] = local_constants_.try_emplace({function, function == kNone ? place.line.line : 0});
    const source::Index* index = index_of(place.line);
    if (!is_new || index == nullptr) return entry->second;
    if (const auto body = source::body_around(*index, place.line.line)) {
        source::add_declared_constants(body->tokens, entry->second);
        // Any other name that the function assigns hides a constant of the file.
        for (size_t i = 1; i < body->tokens.size(); ++i) {
            if (body->tokens[i].is("=")) entry->second.try_emplace(std::string(body->tokens[i - 1].text));
        }
    }
    if (function != kNone)
        add_template_arguments(*index, function == 0 ? launch_.kernel : trace().scopes[function].function,
                               entry->second);
    return entry->second;
}

std::optional<Meaning> Names::find_constant(const std::string& name, const Moment& moment) {
    const uint32_t function = function_scope(trace(), moment.place.scope);
    // While it is being worked out it has no value, which ends a definition that names itself.
    const auto [entry, is_new] = known_constants_.try_emplace({function, name});
    if (!is_new) return entry->second;
    const bool is_parameter = std::ranges::any_of(trace().variables, [&](const Variable& variable) {
        return variable.is_parameter && variable.name == name &&
               function_scope(trace(), variable.scope) == function;
    });
    const auto& locals = local_constants(moment.place);
    std::string text = locals.contains(name) ? locals.at(name) : constants().initializer_of(name);
    // Without brackets of its own, `A + B` has no one value where it is put.
    if (const std::string body = constants().expand(name); body != name) {
        const std::vector<source::Token> tokens = source::tokenize(body);
        const source::Bracketed cut = source::first_brackets(tokens, "(");
        text = tokens.size() == 1 || (cut.before.empty() && cut.after.empty()) ? body : "";
    }
    const std::optional<source::Expression> expression = is_parameter ? std::nullopt : parse(text);
    if (!expression) return std::nullopt;
    const auto value = source::evaluate(*expression, [&](const std::string& inner) {
        const std::optional<Meaning> meaning = find_constant(inner, moment);
        return meaning ? meaning->quantity : std::nullopt;
    });
    if (value && value->unit == 0) entry->second = number_meaning(Meaning::Kind::constant, value->value);
    return entry->second;
}

std::optional<Meaning> Names::find(const std::string& name, const Moment& moment) {
    if (auto built_in = find_built_in(name, moment)) return built_in;
    if (const auto assignment = find_assignment(name, moment))
        return variable_meaning(trace(), moment, *assignment);
    const std::vector<Array>& arrays = trace().arrays;
    if (std::ranges::count(arrays, name, &Array::name) != 1) return find_constant(name, moment);
    const Array& array = *std::ranges::find(arrays, name, &Array::name);
    if (array.is_single) return std::nullopt;
    return Meaning{Meaning::Kind::array, name,
                   source::Quantity{static_cast<int64_t>(array.base), array.element_bytes}};
}

std::optional<source::Expression> Names::parse(std::string_view text) {
    return source::parse_expression(constants().expand(text));
}

std::optional<source::Quantity> Names::evaluate(const source::Expression& expression, const Moment& moment) {
    return source::evaluate(expression, [&](const std::string& name) {
        const std::optional<Meaning> meaning = find(name, moment);
        return meaning ? meaning->quantity : std::nullopt;
    });
}

std::optional<source::Quantity> Names::evaluate(std::string_view text, const Moment& moment) {
    const std::optional<source::Expression> expression = parse(text);
    return expression ? evaluate(*expression, moment) : std::nullopt;
}

std::string Names::fill_in(std::string_view text, const Moment& moment) {
    const std::vector<source::Token> tokens =
        source::with_operators(source::tokenize(text, source::Language::expression));
    return source::respell(tokens, [&](source::Tokens& rest) -> std::string {
        const size_t length = source::name_length(rest);
        if (length == 0) return {};
        const bool is_member = rest.data() != tokens.data() && (rest.data() - 1)->is(".");
        std::string name = source::spelling_of(rest.first(length));
        rest = rest.subspan(length);
        const bool is_applied = !rest.empty() && (rest[0].is("(") || rest[0].is("["));
        const std::optional<Meaning> meaning = is_member || is_applied ? std::nullopt : find(name, moment);
        if (!meaning) return name;
        const bool needs_brackets = meaning->text.find_first_of("- ") != std::string::npos;
        const bool is_alone = length == tokens.size();
        return needs_brackets && !is_alone ? "(" + meaning->text + ")" : meaning->text;
    });
}

}  // namespace ww::values
