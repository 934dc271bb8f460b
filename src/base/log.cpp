#include "base/log.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <algorithm>
#include <array>
#include <fstream>

#include "base/locations.hpp"
#include "base/text.hpp"

namespace ww::log {
namespace {

constexpr std::array kLevels{spdlog::level::debug, spdlog::level::info, spdlog::level::warn, spdlog::level::err};

spdlog::logger& logger() {
    // Never destroyed: a user's program may still launch kernels from its own static destructors.
    static auto* const instance = [] {
        auto* made = new spdlog::logger("warpwatch", std::make_shared<spdlog::sinks::stderr_sink_mt>());
        made->set_pattern("%n: %v");
        return made;
    }();
    return *instance;
}

}  // namespace

void set_threshold(Level level) { logger().set_level(kLevels[static_cast<size_t>(level)]); }

Level threshold() { return static_cast<Level>(std::ranges::find(kLevels, logger().level()) - kLevels.begin()); }

void write(Level level, std::string_view message) {
    std::string line = printable(message);
    // The Python library makes an exception of it.
    if (const auto file = level == Level::error ? environment("WARPWATCH_ERRORS") : std::nullopt) {
        std::ofstream(*file, std::ios::app) << line << '\n';
        return;
    }
    if (level == Level::warning) line = tr("warning: {text}", line);
    if (level == Level::error) line = tr("error: {text}", line);
    logger().log(kLevels[static_cast<size_t>(level)], line);
}

}  // namespace ww::log
