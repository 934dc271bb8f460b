// The host compiler's -fsanitize=kernel-address has the program call these before each load and store, and needs no
// library of its own. No page is protected, so system calls, threads and handlers work as
// ever.

#include <sys/types.h>

#include "watcher.hpp"

// The linker defines these where they are true of the program.
extern "C" [[gnu::weak]] const char ww_reports_accesses;
extern "C" [[gnu::weak]] const char ww_hides_calls;

namespace {

using ww::bridge::HostWatcher;

uintptr_t load(const uintptr_t& field) { return __atomic_load_n(&field, __ATOMIC_RELAXED); }

template <ww::bridge::Span (HostWatcher::*Tell)(ww::bridge::Span)>
struct Uses {
    static inline ww::bridge::Watched watched;

    [[gnu::noinline]] static void report(const void* start, size_t bytes) {
        static thread_local ww::bridge::Watched unwanted;
        const uintptr_t offset = reinterpret_cast<uintptr_t>(start) - unwanted.start;
        const uintptr_t version = load(watched.version);
        if (unwanted.version == version && offset < unwanted.bytes && bytes <= unwanted.bytes - offset) return;
        const ww::shim::host::Inside inside;
        if (!inside.is_outermost()) return;
        const ww::bridge::Span around = (ww::shim::host::watcher().*Tell)({const_cast<void*>(start), bytes});
        unwanted = {reinterpret_cast<uintptr_t>(around.start), around.bytes, version};
    }

    [[gnu::always_inline]] static void note(const void* start, size_t bytes) {
        const uintptr_t span = load(watched.bytes);
        if (span == 0 || bytes == 0) return;
        const uintptr_t last = reinterpret_cast<uintptr_t>(start) + bytes - 1;
        if (last - load(watched.start) < span + bytes - 1) report(start, bytes);
    }
};

using Reads = Uses<&HostWatcher::reads>;
using Writes = Uses<&HostWatcher::writes>;

}  // namespace

HostWatcher& ww::shim::host::watcher() {
    static auto& instance = *[] {
        auto& connected = connect<HostWatcher>("ww_host_watcher");
        const bool reports = &ww_reports_accesses != nullptr;
        connected.begin({reports ? &Reads::watched : nullptr, reports ? &Writes::watched : nullptr,
                         &ww_hides_calls == nullptr});
        return &connected;
    }();
    return instance;
}

// These are weak, since a program may link the real sanitizer.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define HOOKS(size)                                                                                        \
    extern "C" [[gnu::weak]] void __asan_load##size##_noabort(void* start) { Reads::note(start, (size)); } \
    extern "C" [[gnu::weak]] void __asan_store##size##_noabort(void* start) { Writes::note(start, (size)); }

HOOKS(1)
HOOKS(2)
HOOKS(4)
HOOKS(8)
HOOKS(16)

extern "C" [[gnu::weak]] void __asan_loadN_noabort(void* start, size_t bytes) { Reads::note(start, bytes); }
extern "C" [[gnu::weak]] void __asan_storeN_noabort(void* start, size_t bytes) { Writes::note(start, bytes); }
extern "C" [[gnu::weak]] void __asan_handle_no_return() {}
extern "C" [[gnu::weak]] void __asan_before_dynamic_init(const char*) {}
extern "C" [[gnu::weak]] void __asan_after_dynamic_init() {}

// The C library was not compiled that way. The build finds the names to wrap by this macro.
#define ACCESSOR(name, result, ...)                             \
    extern "C" [[gnu::weak]] result __real_##name(__VA_ARGS__); \
    extern "C" result __wrap_##name(__VA_ARGS__)

ACCESSOR(memcpy, void*, void* to, const void* from, size_t bytes) {
    Reads::note(from, bytes);
    Writes::note(to, bytes);
    return __real_memcpy(to, from, bytes);
}

ACCESSOR(memmove, void*, void* to, const void* from, size_t bytes) {
    Reads::note(from, bytes);
    Writes::note(to, bytes);
    return __real_memmove(to, from, bytes);
}

ACCESSOR(memset, void*, void* to, int value, size_t bytes) {
    Writes::note(to, bytes);
    return __real_memset(to, value, bytes);
}

ACCESSOR(fread, size_t, void* to, size_t size, size_t count, FILE* file) {
    Writes::note(to, size * count);
    return __real_fread(to, size, count, file);
}

ACCESSOR(memcmp, int, const void* first, const void* second, size_t bytes) {
    Reads::note(first, bytes);
    Reads::note(second, bytes);
    return __real_memcmp(first, second, bytes);
}

ACCESSOR(fwrite, size_t, const void* from, size_t size, size_t count, FILE* file) {
    Reads::note(from, size * count);
    return __real_fwrite(from, size, count, file);
}

ACCESSOR(write, ssize_t, int file, const void* from, size_t bytes) {
    Reads::note(from, bytes);
    return __real_write(file, from, bytes);
}

ACCESSOR(puts, int, const char* text) {
    if (load(Reads::watched.bytes) != 0) Reads::note(text, __builtin_strlen(text));
    return __real_puts(text);
}
// NOLINTEND(bugprone-macro-parentheses)
