#pragma once

#include <exception>
#include <mutex>

// The library that a user's program loads. No exception may cross from it into the program.
namespace ww::runtime {

/// Says why, and ends the program with status 1.
[[noreturn]] void give_up(const std::exception& error);
/// The same, unless warpwatch is a guest in the process. Then it is kept for whoever asks.
void give_up_call(const std::exception& error);

/// Runs `action` under `mutex`. After an exception, if the program goes on, the result is an empty one.
template <class Action>
auto guarded(std::mutex& mutex, Action&& action) noexcept {
    try {
        const std::scoped_lock lock(mutex);
        return action();
    } catch (const std::exception& error) {
        give_up_call(error);
        return decltype(action())();
    }
}

/// Makes the object behind a bridge interface. It is never destroyed, since static destructors may call CUDA.
template <class Client>
Client* make_client() noexcept {
    try {
        return new Client;
    } catch (const std::exception& error) {
        give_up(error);
    }
}

}  // namespace ww::runtime
