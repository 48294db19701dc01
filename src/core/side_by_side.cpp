#include "core/side_by_side.h"

#include <thread>
#include <vector>

#include "core/interrupt.h"

namespace kiln {

void runSideBySide(size_t count, const std::function<void(size_t)>& work) {
    if (count == 1) return work(0);
    std::stop_source stop;
    std::atomic<bool> hasFailed = false;
    std::exception_ptr firstFailure;
    const std::stop_callback passOn(StopScope::current(), [&] { stop.request_stop(); });
    {
        std::vector<std::jthread> threads;
        threads.reserve(count);
        for (size_t number = 0; number < count; ++number) {
            threads.emplace_back([&, number] {
                const StopScope scope(stop.get_token());
                try {
                    work(number);
                } catch (...) {
                    if (!hasFailed.exchange(true)) firstFailure = std::current_exception();
                    stop.request_stop();
                }
            });
        }
    }
    if (firstFailure) std::rethrow_exception(firstFailure);
}

}  // namespace kiln
