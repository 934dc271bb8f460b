// Takes each call of forward/entries.def apart, for the Watcher.
#include "forward/call.hpp"
#include "runtime/attach/watcher.hpp"

namespace ww::runtime::attach {
namespace {

using forward::Call;
using Object = Activity::Object;

constexpr size_t kNoStream = SIZE_MAX;

thread_local bool null_stream_is_threads = false;

Watcher& watcher() { return Watcher::running(); }

Pass passing(const Call& call) {
    return [&call] { return call.pass(); };
}

/// Null for the legacy default stream, however it is named.
Handle stream_of(uint64_t given) {
    if (given == 0 && null_stream_is_threads) given = gpu::kPerThreadStream;
    return given == gpu::kLegacyStream ? nullptr
                                       : reinterpret_cast<Handle>(given);  // NOLINT(performance-no-int-to-ptr)
}

Handle stream_at(const Call& call, size_t position) {
    return stream_of(position == kNoStream ? 0 : call.words[position]);
}

template <Status (*Take)(const Call&)>
Status per_thread(const Call& call) {
    null_stream_is_threads = true;
    const Status status = Take(call);
    null_stream_is_threads = false;
    return status;
}

/// Makes the call, and if it succeeds notes what it has done.
Status noting(const Call& call, const auto& note) {
    const Status status = call.pass();
    if (status == gpu::kSuccess) watcher().with_books(note);
    return status;
}

/// What the call has returned through its first argument.
Handle result_of(const Call& call) { return *call.at<Handle*>(0); }

template <bool IsLibrary>
Status load(const Call& call) {
    return noting(call,
                  [&](LoadedCode& code, auto&) { code.load(result_of(call), call.at<const void*>(1), IsLibrary); });
}

template <bool IsLibrary>
Status load_file(const Call& call) {
    return noting(call, [&](LoadedCode& code, auto&) {
        code.load_file(result_of(call), call.at<const char*>(1), IsLibrary);
    });
}

/// Whatever is given back is forgotten first, since another thread may get its handle at once.
Status unload(const Call& call) {
    watcher().with_books([&](LoadedCode& code, auto&) { code.unload(call.at<Handle>(0)); });
    return call.pass();
}

template <bool IsLibrary>
Status get_function(const Call& call) {
    return noting(call, [&](LoadedCode& code, auto&) {
        code.name(result_of(call), call.at<Handle>(1), call.at<const char*>(2), IsLibrary);
    });
}

Status get_own(const Call& call) {
    return noting(call, [&](LoadedCode& code, auto&) { code.alias(result_of(call), call.at<Handle>(1)); });
}

Status add_to_link(const Call& call) {
    return noting(call, [&](LoadedCode& code, auto&) {
        if (call.at<int>(1) == gpu::kPtxInput)
            code.add_to_link(call.at<Handle>(0), {call.at<const char*>(2), call.at<size_t>(3)});
    });
}

Status complete_link(const Call& call) {
    return noting(call,
                  [&](LoadedCode& code, auto&) { code.complete_link(call.at<Handle>(0), *call.at<void**>(1)); });
}

Status prefer_cache(const Call& call) {
    return noting(call, [&](LoadedCode& code, auto&) {
        if (auto* function = code.find(call.at<Handle>(0))) function->cache = gpu::CachePreference{call.at<int>(1)};
    });
}

template <Reach Where>
Status allocate(const Call& call) {
    watcher().warm_up();
    return noting(call,
                  [&](auto&, SeenMemory& memory) { memory.add(*call.at<uint64_t*>(0), call.words[1], Where); });
}

Status allocate_rows(const Call& call) {
    return noting(call, [&](auto&, SeenMemory& memory) {
        memory.add(*call.at<uint64_t*>(0), *call.at<size_t*>(1) * call.words[3], Reach::device);
    });
}

/// What a graph allocates has no memory behind it until the graph runs.
template <size_t Stream>
Status allocate_on(const Call& call) {
    return Watcher::is_capturing(stream_at(call, Stream)) ? call.pass() : allocate<Reach::device>(call);
}

/// Memory that the program already has, or that it may have mapped elsewhere too.
Status adopt(const Call& call) {
    return noting(call,
                  [&](auto&, SeenMemory& memory) { memory.add(call.words[0], call.words[1], Reach::outside); });
}

Status offer(const Call& call) {
    return noting(call, [&](auto&, SeenMemory& memory) { memory.offer(call.words[1]); });
}

Status release(const Call& call) {
    watcher().with_books([&](auto&, SeenMemory& memory) { memory.release(call.words[0]); });
    return call.pass();
}

Status unmap(const Call& call) {
    watcher().with_books([&](auto&, SeenMemory& memory) { memory.release(call.words[0], call.words[1]); });
    return call.pass();
}

template <bool IsCooperative>
Status launch(const Call& call) {
    const auto extent = [&](size_t first) {
        return std::array{call.at<unsigned>(first), call.at<unsigned>(first + 1), call.at<unsigned>(first + 2)};
    };
    return watcher().launch({call.at<Handle>(0),
                             {extent(1), extent(4), call.at<unsigned>(7), stream_at(call, 8)},
                             call.at<void**>(9),
                             IsCooperative ? nullptr : call.at<void**>(10),
                             IsCooperative},
                            passing(call));
}

Status launch_with_attributes(const Call& call) {
    const auto* config = call.at<const gpu::LaunchConfig*>(0);
    if (config == nullptr || (config->attributes == nullptr && config->attribute_count > 0)) return call.pass();
    Asked asked{call.at<Handle>(1), *config, call.at<void**>(2), call.at<void**>(3)};
    asked.config.stream = stream_of(reinterpret_cast<uint64_t>(config->stream));
    return watcher().launch(asked, passing(call));
}

Status move(const Call& call, Transfer transfer, size_t stream) {
    transfer.stream = stream_at(call, stream);
    transfer.blocks = stream == kNoStream && transfer.kind == Activity::Kind::copy;
    return transfer.bytes == 0 ? call.pass() : watcher().transfer(transfer, passing(call));
}

template <size_t Stream>
Status copy(const Call& call) {
    return move(call, {.bytes = call.words[2], .to = call.words[0], .from = call.words[1]}, Stream);
}

template <size_t Stream>
Status copy_between_peers(const Call& call) {
    return move(call, {.bytes = call.words[4], .to = call.words[0], .from = call.words[2]}, Stream);
}

template <class Box, size_t Stream>
Status copy_box(const Call& call) {
    const auto* box = call.at<const Box*>(0);
    return move(call, box != nullptr ? Transfer::of_box(*box, nullptr) : Transfer{}, Stream);
}

template <uint64_t ValueBytes, size_t Stream>
Status fill(const Call& call) {
    return move(call, {.kind = Activity::Kind::fill, .bytes = ValueBytes * call.words[2]}, Stream);
}

template <uint64_t ValueBytes, size_t Stream>
Status fill_rows(const Call& call) {
    return move(call, {.kind = Activity::Kind::fill, .bytes = ValueBytes * call.words[3] * call.words[4]}, Stream);
}

template <Object Awaited>
Status wait(const Call& call) {
    return watcher().wait(Awaited, passing(call));
}

/// Work in a stream that is not timed.
Status hold_stream(const Call& call) {
    watcher().count_call();
    return call.pass();
}

Status record_event(const Call& call) {
    watcher().stopwatches().record(call.at<Handle>(0));
    return call.pass();
}

Status time_events(const Call& call) {
    const Status status = call.pass();
    auto* const milliseconds = call.at<float*>(0);
    if (status == gpu::kSuccess)
        *milliseconds = watcher().stopwatches().corrected(*milliseconds, call.at<Handle>(1), call.at<Handle>(2));
    return status;
}

Status destroy_event(const Call& call) {
    watcher().stopwatches().forget(call.at<Handle>(0));
    return call.pass();
}

Status create_stream(const Call& call) {
    watcher().add_stream();
    return call.pass();
}

Status destroy_stream(const Call& call) {
    watcher().forget_stream(call.at<Handle>(0));
    return call.pass();
}

Status end_context(const Call& call) {
    return noting(call, [](auto&, SeenMemory& memory) { memory.forget_the_freed(); });
}

Status destroy_context(const Call& call) {
    watcher().close_contexts(call.at<Handle>(0), std::nullopt);
    return end_context(call);
}

Status end_primary_context(const Call& call) {
    watcher().close_contexts(nullptr, call.at<uint32_t>(0));
    return end_context(call);
}

Status begin_capture(const Call& call) {
    watcher().warm_up();
    watcher().count_captures(1);
    const Status status = call.pass();
    if (status != gpu::kSuccess) watcher().count_captures(-1);
    return status;
}

Status end_capture(const Call& call) {
    const bool was_capturing = Watcher::is_capturing(stream_at(call, 0));
    const Status status = call.pass();
    if (was_capturing && !Watcher::is_capturing(stream_at(call, 0))) watcher().count_captures(-1);
    return status;
}

Status instantiate(const Call& call) {
    const Status status = call.pass();
    if (status == gpu::kSuccess) watcher().add_graph(result_of(call), call.at<Handle>(1));
    return status;
}

Status update_graph(const Call& call) {
    const Status status = call.pass();
    if (status == gpu::kSuccess)
        watcher().change_graph(call.at<Handle>(0), [&](Graph& graph) { graph.update(call.at<Handle>(1)); });
    return status;
}

Status update_kernel_node(const Call& call) {
    const Status status = call.pass();
    if (status == gpu::kSuccess)
        watcher().change_graph(call.at<Handle>(0), [&](Graph& graph) {
            graph.set_kernel(call.at<Handle>(1), *call.at<const gpu::KernelNode*>(2));
        });
    return status;
}

Status change_graph(const Call& call) {
    watcher().change_graph(call.at<Handle>(0), &Graph::lose_track);
    return call.pass();
}

Status launch_graph(const Call& call) {
    return watcher().launch_graph(call.at<Handle>(0), stream_at(call, 1), passing(call));
}

Status destroy_graph(const Call& call) {
    watcher().forget_graph(call.at<Handle>(0));
    return call.pass();
}

constexpr auto kTakers = std::to_array<Status (*)(const Call&)>({
#define WW_ENTRY(name, ...) __VA_ARGS__,
#include "forward/entries.def"
#undef WW_ENTRY
});

}  // namespace
}  // namespace ww::runtime::attach

extern "C" [[gnu::visibility("default")]] int ww_driver_call(ww::forward::Entry entry,
                                                             const ww::forward::Call& call) noexcept try {
    return ww::runtime::attach::kTakers[static_cast<size_t>(entry)](call);
} catch (const std::exception& error) {
    ww::runtime::give_up(error);
}
