// NVTX's ranges. Its header loads the library that NVTX_INJECTION64_PATH names, which fills in its tables of
// functions.
#include <cwchar>
#include <mutex>

#include "runtime/program.hpp"

namespace ww::runtime {
namespace {

struct NvtxAttributes {
    enum class Text : int32_t { none, narrow, wide, registered };

    std::array<uint32_t, 8> others;
    Text kind;
    const void* text;
};

struct NvtxTables {
    size_t own_bytes;
    int (*table_of)(int module, void (****table)(), unsigned* size);
};

struct OpenRange {
    std::string name;
    Nanoseconds start;
};

/// Never destroyed, since static destructors may end ranges.
struct Ranges {
    std::mutex mutex;
    std::map<std::pair<std::thread::id, const void*>, std::vector<OpenRange>> pushed;  ///< by thread and domain
    std::map<uint64_t, OpenRange> started;
    uint64_t latest = 0;
    std::set<std::string> texts;  ///< that were registered, and the names of domains
};

Ranges& all_ranges() {
    static auto& ranges = *new Ranges;
    return ranges;
}

template <class Action>
auto with_ranges(Action action) {
    Ranges& ranges = all_ranges();
    return guarded(ranges.mutex, [&] { return action(ranges, Program::running().activity()); });
}

std::string text_of(const char* text) { return text != nullptr ? text : ""; }
std::string text_of(const wchar_t* text) {
    return text != nullptr ? Path(std::u32string(text, text + std::wcslen(text))).string() : "";
}
std::string text_of(const NvtxAttributes* attributes) {
    if (attributes == nullptr || attributes->kind == NvtxAttributes::Text::none) return "";
    return attributes->kind == NvtxAttributes::Text::wide ? text_of(static_cast<const wchar_t*>(attributes->text))
                                                          : text_of(static_cast<const char*>(attributes->text));
}

template <class Text>
int push_in(const void* domain, const Text* text) {
    return with_ranges([&](Ranges& ranges, const ActivityLog& log) {
        std::vector<OpenRange>& stack = ranges.pushed[{std::this_thread::get_id(), domain}];
        stack.push_back({text_of(text), log.now()});
        return static_cast<int>(stack.size() - 1);
    });
}

int pop_in(const void* domain) {
    return with_ranges([&](Ranges& ranges, ActivityLog& log) {
        std::vector<OpenRange>& stack = ranges.pushed[{std::this_thread::get_id(), domain}];
        if (stack.empty()) return -1;
        log.add_range(stack.back().name, stack.back().start);
        stack.pop_back();
        return static_cast<int>(stack.size());
    });
}

template <class Text>
uint64_t start_range(const Text* text) {
    return with_ranges([&](Ranges& ranges, const ActivityLog& log) {
        ranges.started[++ranges.latest] = {text_of(text), log.now()};
        return ranges.latest;
    });
}

void end_range(uint64_t id) {
    with_ranges([&](Ranges& ranges, ActivityLog& log) {
        if (const auto range = ranges.started.extract(id)) log.add_range(range.mapped().name, range.mapped().start);
    });
}

/// Its handle is the text itself.
template <class Text>
const char* keep_text(const Text* text) {
    return with_ranges([&](Ranges& ranges, const ActivityLog& /*log*/) {
        return ranges.texts.insert(text_of(text)).first->c_str();
    });
}

/// Functions that follow each other in one of NVTX's tables.
template <class... Functions>
void install(const NvtxTables& tables, int module, unsigned first, Functions... functions) {
    void (***table)() = nullptr;
    unsigned size = 0;
    if (tables.table_of(module, &table, &size) == 0 || size < first + sizeof...(functions) - 1) return;
    ((*table[first++] = reinterpret_cast<void (*)()>(+functions)), ...);
}

}  // namespace
}  // namespace ww::runtime

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" [[gnu::visibility("default")]] int InitializeInjectionNvtx2(const void* (*export_table)(uint32_t)) {
    using namespace ww::runtime;
    constexpr uint32_t kCallbacks = 1;
    constexpr int kCore = 1;
    constexpr int kDomains = 5;
    const auto* tables = static_cast<const NvtxTables*>(export_table(kCallbacks));
    if (tables == nullptr) return 0;
    install(
        *tables, kCore, 4, start_range<NvtxAttributes>, start_range<char>, start_range<wchar_t>, end_range,
        [](const NvtxAttributes* text) { return push_in(nullptr, text); },
        [](const char* text) { return push_in(nullptr, text); },
        [](const wchar_t* text) { return push_in(nullptr, text); }, [] { return pop_in(nullptr); });
    install(
        *tables, kDomains, 2, [](const void*, const NvtxAttributes* text) { return start_range(text); },
        [](const void*, uint64_t id) { end_range(id); }, push_in<NvtxAttributes>, pop_in);
    install(
        *tables, kDomains, 10, [](const void*, const char* text) { return keep_text(text); },
        [](const void*, const wchar_t* text) { return keep_text(text); }, keep_text<char>, keep_text<wchar_t>);
    return 1;
}
