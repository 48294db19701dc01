#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <stop_token>
#include <utility>

namespace kiln {

// Holds one value on its way to another thread. A newer one replaces it, so that slow work never builds a backlog.
template <typename Value>
class Mailbox {
public:
    void put(Value value) {
        // What is replaced may take long to destroy, so that happens outside the lock.
        std::optional<Value> held = std::move(value);
        const std::scoped_lock lock(mutex_);
        value_.swap(held);
        hasValue_.notify_one();
    }

    std::optional<Value> take() {
        const std::scoped_lock lock(mutex_);
        return std::exchange(value_, std::nullopt);
    }

    // Nothing, once a stop is requested.
    std::optional<Value> await(const std::stop_token& stop) {
        std::unique_lock lock(mutex_);
        hasValue_.wait(lock, stop, [&] { return value_.has_value(); });
        return stop.stop_requested() ? std::nullopt : std::exchange(value_, std::nullopt);
    }

    bool isFull() const {
        const std::scoped_lock lock(mutex_);
        return value_.has_value();
    }

private:
    mutable std::mutex mutex_;
    std::condition_variable_any hasValue_;
    std::optional<Value> value_;
};

}  // namespace kiln
