// What only the Python library asks for. It records its own interpreter between `open-spool` and `close-spool`.
#include "base/catalogue.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "capture/file.hpp"
#include "cli/commands/commands.hpp"
#include "cli/output.hpp"
#include "record/attach.hpp"
#include "record/recorder.hpp"
#include "spool/spool.hpp"

namespace ww::cli {

int execute_locate(const Options& options) {
    load_capture(options.targets.front());
    print(options.targets.front() + "\n");
    return kDone;
}

int execute_word(const Options& options) {
    for (const std::string& english : options.common.program_arguments) print(translated_if_ours(english) + "\n");
    return kDone;
}

int execute_open_spool(const Options& options) {
    Request request = requests_from(options).front();
    const Path folder = absolute(Path(request.target));
    if (std::error_code ignored; !is_directory(folder, ignored) || !std::filesystem::is_empty(folder))
        reject(say("spool.not-empty", "{folder} is not an empty folder", folder));
    if (request.stop_after)
        reject(say("spool.stop-after", "--stop-after would end the interpreter. Use --keep and --kernel."));
    if (extension_of(request.device) == ".json") request.device = absolute(Path(request.device));
    request.target = "Python";
    write_file(folder / "environment", join(invite_interpreter(folder, request, outline_for(request)), {"\0", 1}));
    return kDone;
}

int execute_close_spool(const Options& options) {
    const Path folder = options.targets.front();
    save_capture(Spool(folder).collect(), folder / "capture.wwcap");
    return kDone;
}

}  // namespace ww::cli
