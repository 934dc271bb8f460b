#include "plan/plan.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "capture/note.hpp"
#include "plan/buffer_spec.hpp"
#include "plan/given_arguments.hpp"
#include "plan/problem.hpp"
#include "plan/sizes.hpp"
#include "plan/value_spec.hpp"
#include "request/open_choice.hpp"

namespace ww {
namespace {

class Planner {
public:
    Planner(const Request& request, const Header& header, const Signature& signature, const Device& device,
            const Guesses& guesses)
        : request_(request),
          guesses_(guesses),
          signature_(signature),
          given_(given_arguments(request.launch, header, signature)),
          sizes_(size_parameters(signature, given_)),
          problem_(settle_problem(request.launch, header, signature, sizes_, device, guesses.block,
                                  guesses.is_one_block)) {}

    Plan plan() {
        refuse_if_unclear();
        plan_.shape = problem_.shape;
        plan_.has_guessed_block = problem_.has_guessed_block;
        plan_.n = problem_.n;
        plan_.plain_length = length_with(problem_.rank);
        for (size_t i = 0; i < given_.size(); ++i) {
            try {
                parameter(i).is_pointer ? add_buffer(i) : add_value(i);
            } catch (const InputError& error) {
                reject_argument(parameter(i), error);
            }
        }
        plan_.scalars = join(scalars_, ", ");
        return std::move(plan_);
    }

private:
    const Parameter& parameter(size_t i) const { return signature_.parameters[i]; }

    void refuse_if_unclear() const {
        Request suggestion = request_;
        List unclear;
        std::vector<std::string> options;
        for (size_t i = 0; i < given_.size(); ++i) {
            const Parameter& p = parameter(i);
            if (!given_[i].empty() || (p.is_pointer ? p.element.has_value() : sizes_.contains(i))) continue;
            unclear.items.emplace_back(p.name);
            const char* example = p.element && p.element->components == 1 ? "1" : "{1}";
            suggestion.launch.arguments.push_back(p.name + "=" + (p.is_pointer ? "f32[n]:random" : example));
            options.insert(options.end(), {"--arg", suggestion.launch.arguments.back()});
        }
        if (unclear.items.empty()) return;
        throw OpenChoice(
            say("plan.unclear",
                "it is not clear what to pass for {names} in\n  {signature}\nPut in your own values and run:\n  "
                "{command}",
                unclear, signature_.text(), command_for(suggestion)),
            options);
    }

    /// Inputs are const, or failing any const pointer, all but the last.
    bool is_input(size_t i) const {
        const auto& all = signature_.parameters;
        if (std::ranges::any_of(all, [](const Parameter& p) { return p.is_pointer && p.is_const; }))
            return all[i].is_const;
        const auto pointers = [&](size_t from) {
            return std::count_if(all.begin() + static_cast<ptrdiff_t>(from), all.end(), [](const Parameter& p) {
                return p.is_pointer && (p.element || p.preset.empty());
            });
        };
        return pointers(i + 1) > 0 || pointers(0) == 1;
    }

    uint64_t length_with(int axes) const {
        uint64_t length = 1;
        for (int axis = 0; axis < axes; ++axis) length = saturating_mul(length, problem_.n);
        // A kernel that takes no size has no guard, so every thread needs an element.
        return std::min<uint64_t>(sizes_.empty() ? std::max(length, problem_.shape.threads()) : length, INT64_MAX);
    }

    void add_buffer(size_t i) {
        BufferSpec spec{.type = parameter(i).element};
        for (const std::string& text : given_[i]) spec.override_with(parse_buffer_spec(text));
        if (spec.contents.empty()) spec.contents = is_input(i) ? "random" : "zeros";
        if (spec.length.empty() && !spec.is_file()) {
            // With two sizes it may be a matrix, unless a trial has shown otherwise.
            const uint64_t usual = length_with(std::max(problem_.rank, sizes_.size() > 1 ? 2 : 1));
            spec.length = std::to_string(guesses_.lengths.contains(i) ? guesses_.lengths.at(i) : usual);
            plan_.guessed_lengths.push_back(i);
        }
        MadeBuffer made = make_buffer(spec, problem_.variables, i);
        made.argument.name = parameter(i).name;
        made.argument.read_only = parameter(i).is_const;
        plan_.arguments.push_back(std::move(made.argument));
        plan_.types.push_back(made.type);
    }

    void add_value(size_t i) {
        const std::string text = given_[i].empty() ? "n" : given_[i].back();
        plan_.arguments.push_back(
            {.name = parameter(i).name, .value = make_value(parameter(i), text, problem_.variables)});
        plan_.types.emplace_back();
        if (!parameter(i).preset.empty()) return;
        const auto expression = parameter(i).is_whole_number() ? plain_expression(text) : std::nullopt;
        scalars_.push_back(parameter(i).name + " = " +
                           (expression ? std::to_string(expression->evaluate(problem_.variables)) : text));
    }

    const Request& request_;
    const Guesses& guesses_;
    const Signature& signature_;
    GivenArguments given_;
    SizeParameters sizes_;
    Problem problem_;
    std::vector<std::string> scalars_;
    Plan plan_;
};

}  // namespace

Plan make_plan(const Request& request, const Header& header, const Signature& signature, const Device& device,
               const Guesses& guesses) {
    return Planner(request, header, signature, device, guesses).plan();
}

std::vector<Message> Plan::guesses() const {
    std::vector<Message> all;
    if (has_guessed_block) all.push_back(note("guess.block", shape.block));
    std::map<uint64_t, std::vector<std::string>> by_length;
    for (const size_t i : guessed_lengths)
        by_length[arguments[i].buffer_bytes / types[i].size()].push_back(arguments[i].name);
    for (const auto& [length, names] : by_length) {
        all.push_back(names.size() == 1
                          ? note("guess.length", names[0], Count{length})
                          : note("guess.lengths", list_of(names, List::Style::all), Count{length}, names[0]));
    }
    return all;
}

}  // namespace ww
