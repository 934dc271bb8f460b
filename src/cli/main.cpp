#include <fstream>

#include "base/error.hpp"
#include "base/keepers.hpp"
#include "base/locations.hpp"
#include "base/log.hpp"
#include "base/protected_files.hpp"
#include "base/signals.hpp"
#include "base/text.hpp"
#include "cli/grammar/command_table.hpp"
#include "cli/grammar/parse.hpp"
#include "cli/language.hpp"
#include "cli/launch_choice.hpp"
#include "request/open_choice.hpp"

namespace ww::cli {
namespace {

int execute(Options options) {
    if (options.verbose) log::set_threshold(log::Level::debug);
    if (options.quiet) log::set_threshold(log::Level::warning);
    const Subcommand& command = *find_command(options.command);
    locate_targets(options);
    const ProtectedInputs named({options.targets.begin(), options.targets.end()});
    const int status = command.execute(options);
    return status == kDone && lost_reader_signal() != 0 ? kEndedBySignal + lost_reader_signal() : status;
}

int run_command_line(int argc, const char* const* argv) {
    try {
        use_readers_language({argv, argv + argc});
        const auto options = parse_command_line(argc, argv);
        return options ? execute(*options) : kDone;
    } catch (const InputError& error) {
        // The window fills in its controls from that file.
        const auto* open = dynamic_cast<const OpenChoice*>(&error);
        if (const auto file = environment(OpenChoice::kVariable); file && open != nullptr)
            std::ofstream(*file) << join(open->suggestion(), "\n");
        log::error(error.message());
        return kBadInput;
    } catch (const Error& error) {
        log::error(error.message());
    } catch (const std::bad_alloc&) {
        log::error(
            say("main.out-of-memory", "this machine is out of memory. Try a smaller --n, or a lighter --probes."));
    } catch (const std::exception& error) {
        log::error(verbatim(error.what()));
    }
    return kCouldNot;
}

}  // namespace
}  // namespace ww::cli

int main(int argc, char** argv) {
    ww::employ_keepers();
    return ww::cli::run_command_line(argc, argv);
}
