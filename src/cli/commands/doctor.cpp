// What this machine has, and how to get what it lacks.
#include <fmt/core.h>

#include "base/error.hpp"
#include "base/locations.hpp"
#include "base/text.hpp"
#include "cli/commands/commands.hpp"
#include "cli/display.hpp"
#include "cli/output.hpp"
#include "compile/nvrtc.hpp"
#include "compile/toolkit.hpp"
#include "gpu/gpu.hpp"
#include "target/gallery.hpp"

namespace ww::cli {
namespace {

std::string checked(bool present, const std::string& name, const std::string& text) {
    return fmt::format("{:<8} {:<9} {}\n", present ? tr("ok") : tr("missing"), name, text);
}

std::string device_status(const Device& device, uint32_t number) {
    const std::string name = tr("GPU {number}", number);
    if (const auto problem = gpu::why_unusable(device)) return checked(false, name, problem->text());
    List facts{List::Style::clauses,
               {tr_n("{name}: sm_{architecture}, {count} SM, {memory}, driver for CUDA {version}",
                     "{name}: sm_{architecture}, {count} SMs, {memory}, driver for CUDA {version}", device.name,
                     device.architecture, device.sm_count, ByteSize{device.memory}, device.driver)}};
    if (gpu::has_watchdog(number)) facts.items.emplace_back(tr("its watchdog stops a kernel after a few seconds"));
    return checked(true, name, Value(facts).text());
}

std::string gpu_status() {
    try {
        std::string text;
        uint32_t number = 0;
        for (const Device& device : gpu::list_devices()) text += device_status(device, number++);
        return text;
    } catch (const Error& error) {
        return checked(
            false, tr("GPU"),
            tr("{cause}. Measuring needs an NVIDIA GPU (sm_75 or later) and its driver.", error.message()));
    }
}

std::string toolkit_status() {
    const auto root = compile::toolkit_root();
    const auto version = compile::nvrtc_version();
    if (!root || !version)
        return checked(false, tr("toolkit"), tr("Your own .cu files need it. {advice}", compile::toolkit_advice()));
    return checked(true, tr("toolkit"), tr("CUDA {version} in {folder}", *version, *root));
}

std::string gallery_status() {
    try {
        return checked(true, tr("gallery"),
                       tr_n("{count} kernel in {folder}", "{count} kernels in {folder}", gallery::names().size(),
                            data_directory()));
    } catch (const Error& error) {
        return checked(false, tr("gallery"), error.message().text());
    }
}

std::string graphics_status() {
    if (!can_draw()) {
        return checked(false, tr("graphics"),
                       tr("This build only records. Build with WARPWATCH_VIZ=ON for figures."));
    }
    const std::vector<std::string> fonts = fonts_to_install();
    return checked(can_open_window(), tr("display"),
                   can_open_window() ? tr("the window can open")
                                     : tr("No window can open; --png and “render” still work.")) +
           checked(fonts.empty(), tr("fonts"),
                   fonts.empty() ? tr("Inter, JetBrains Mono, and one for Chinese")
                                 : "sudo apt install " + join(fonts, " "));
}

}  // namespace

int execute_doctor(const Options& /*options*/) {
    print("warpwatch " WARPWATCH_VERSION "\n" + gpu_status() + toolkit_status() + gallery_status() +
          graphics_status());
    return kDone;
}

}  // namespace ww::cli
