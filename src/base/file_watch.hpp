#pragma once

#include <functional>
#include <set>
#include <thread>

#include "base/files.hpp"

namespace ww {

/// Calls a function, on a thread of its own, whenever one of some files in a folder is saved. It costs nothing in
/// between. The folder is what is watched, since many editors save by renaming a new file over the old.
class FileWatch {
public:
    FileWatch(const Path& folder, std::set<std::string> names, std::function<void()> on_save);
    ~FileWatch();
    FileWatch(const FileWatch&) = delete;
    FileWatch& operator=(const FileWatch&) = delete;

private:
    void listen() const;

    std::set<std::string> names_;
    std::function<void()> on_save_;
    int events_;
    int stop_;
    std::thread thread_;
};

}  // namespace ww
