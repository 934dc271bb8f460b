#include "base/file_watch.hpp"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <unistd.h>

#include <array>
#include <cstring>

#include "base/error.hpp"
#include "base/log.hpp"

namespace ww {

FileWatch::FileWatch(const Path& folder, std::set<std::string> names, std::function<void()> on_save)
    : names_(std::move(names)),
      on_save_(std::move(on_save)),
      events_(inotify_init1(IN_CLOEXEC)),
      stop_(eventfd(0, EFD_CLOEXEC)) {
    if (stop_ < 0 || inotify_add_watch(events_, folder.c_str(), IN_CLOSE_WRITE | IN_MOVED_TO) < 0) {
        log::warn(say("watch.failed", "cannot watch {folder} for changes: {cause}", folder, system_reason(errno)));
        return;
    }
    thread_ = std::thread([this] { listen(); });
}

FileWatch::~FileWatch() {
    if (thread_.joinable()) {
        eventfd_write(stop_, 1);
        thread_.join();
    }
    close(events_);
    close(stop_);
}

void FileWatch::listen() const {
    std::array<pollfd, 2> sources{{{events_, POLLIN, 0}, {stop_, POLLIN, 0}}};
    alignas(inotify_event) std::array<char, 8192> buffer{};
    while (sources[1].revents == 0) {
        if (poll(sources.data(), sources.size(), -1) <= 0 || sources[0].revents == 0) continue;
        const ssize_t size = read(events_, buffer.data(), buffer.size());
        bool saved = false;
        for (ssize_t at = 0; at < size;) {
            const auto* event = reinterpret_cast<const inotify_event*>(&buffer[at]);
            saved |= event->len > 0 && names_.contains(event->name);
            at += static_cast<ssize_t>(sizeof(inotify_event) + event->len);
        }
        if (saved) on_save_();
    }
}

}  // namespace ww
