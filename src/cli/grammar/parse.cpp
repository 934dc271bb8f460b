// The only file that sees CLI11, which is slow to compile.
#include "cli/grammar/parse.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "base/error.hpp"
#include "base/locations.hpp"
#include "cli/grammar/help.hpp"

namespace ww::cli {
namespace {

void declare(const Option& option, CLI::App& parser, Options& options) {
    const auto take = [&options, option](const Words& values) {
        for (const std::string& typed : values) option.take(typed, options);
        return true;
    };
    const Usage& usage = option.usage;
    CLI::Option* added = nullptr;
    if (usage.is_flag()) {
        added = parser.add_flag_callback(usage.names, [take] { take({kFlagIsSet}); }, help_for(option));
    } else {
        added = parser.add_option(usage.names, take, help_for(option))->type_name(usage.value);
        if (option.times == Times::any) added->take_all();
    }
    added->required(option.times == Times::once)->group(heading_of(option.section));
}

void declare(const Subcommand& command, CLI::App& parser, Options& options) {
    parser.description(tr(command.help))->footer(footer_of(command));
    if (const Operand& operand = command.operand; operand.kind != Operand::Kind::none) {
        CLI::Option* targets = parser.add_option(operand.name(), options.targets, tr(operand.help))->required();
        if (!operand.takes_several) targets->expected(1);
    }
    for (const Option& option : options_of(command)) declare(option, parser, options);
}

void declare_commands(CLI::App& app, Options& options) {
    CLI::FormatterBase& layout = *app.get_formatter();
    layout.column_width(34);
    for (const Phrase& label : {phrase("Usage"), phrase("Positionals"), phrase("OPTIONS"), phrase("SUBCOMMAND"),
                                phrase("REQUIRED"), phrase("TEXT")})
        layout.label(label.one, tr(label));
    app.option_defaults()->group(heading_of(Section::general));
    app.set_help_flag(kHelpOption.names, tr(kHelpOption.help));
    app.set_version_flag(kVersionOption.names, "warpwatch " WARPWATCH_VERSION, tr(kVersionOption.help));
    app.require_subcommand(0, 1);
    for (const Subcommand& command : kCommands) {
        CLI::App* parser = &app;
        if (!command.name.empty()) {
            parser = app.add_subcommand(std::string(command.name))->fallthrough();
            parser->group(command.is_listed ? tr("Subcommands") : "");
        }
        declare(command, *parser, options);
    }
}

/// CLI11's own messages are in English only.
Message complaint(const CLI::ParseError& error, const CLI::App& app, const CLI::App& chosen,
                  const char* last_word) {
    // An unknown option comes first, since its value is then taken for a target.
    if (const Words extras = app.remaining(true); !extras.empty()) {
        return say_n("usage.unexpected", "The following argument was not expected: {words}",
                     "The following {count} arguments were not expected: {words}", extras.size(),
                     CLI::detail::join(extras, " "));
    }
    const bool is_mismatch = dynamic_cast<const CLI::ArgumentMismatch*>(&error) != nullptr;
    const bool is_missing = dynamic_cast<const CLI::RequiredError*>(&error) != nullptr;
    for (const CLI::Option* option : chosen.get_options()) {
        if (is_missing && option->get_required() && option->empty())
            return say("usage.required", "{option} is required", option->get_name());
        const bool takes_one = option->get_multi_option_policy() == CLI::MultiOptionPolicy::Throw &&
                               option->get_items_expected_max() == 1;
        if (is_mismatch && takes_one && option->count() > 1)
            return say("usage.only-once", "{option} can be given only once", option->get_name());
    }
    return is_mismatch ? needs_a_value(last_word) : verbatim(error.what());
}

/// Makes the first word after the dashes the target, as a shell would find it.
void take_command(Options& options) {
    Words& words = options.common.program_arguments;
    const std::optional<Path> found =
        Path(words[0]).has_parent_path() ? std::optional(Path(words[0])) : find_program(words[0]);
    if (std::error_code ignored; !found || !exists(*found, ignored))
        reject(say("usage.no-such-command",
                   "there is no command '{word}'. One in this folder is typed with ./ before it.", words[0]));
    options.targets = {*found};
    words.erase(words.begin());
}

}  // namespace

std::optional<Options> parse_command_line(int argc, const char* const* argv) {
    Options options;
    CLI::App app("", "warpwatch");
    declare_commands(app, options);
    const auto* const dashes = std::find(argv, argv + argc, std::string_view("--"));
    if (dashes != argv + argc) options.common.program_arguments.assign(dashes + 1, argv + argc);
    const auto chosen = [&]() -> const CLI::App& {
        return app.get_subcommands().empty() ? app : *app.get_subcommands().front();
    };
    // With no TARGET, `run` takes a command from after the dashes.
    const bool has_command = !options.common.program_arguments.empty();
    if (has_command) app.get_subcommand("run")->get_option("TARGET")->required(false);
    try {
        app.parse(static_cast<int>(dashes - argv), argv);
    } catch (const CLI::Success& request) {
        app.exit(request);
        return std::nullopt;
    } catch (const CLI::ParseError& error) {
        reject(say("usage.see-help", "{complaint}. See “{command} --help”.",
                   complaint(error, app, chosen(), dashes[-1]),
                   &chosen() == &app ? "warpwatch" : "warpwatch " + chosen().get_name()));
    }
    if (&chosen() != &app) options.command = chosen().get_name();
    if (options.command == "run" && options.targets.empty()) take_command(options);
    if (!options.compares() && options.launches.size() > 1) {
        reject(say("usage.one-launch",
                   "one launch can be shown at a time. To see several side by side, use “warpwatch compare”."));
    }
    return options;
}

}  // namespace ww::cli
