#include "studio/failure.h"

#include "core/interrupt.h"
#include "device/device.h"

namespace kiln {

Failure attempt(const std::function<void()>& work) {
    try {
        work();
        return {};
    } catch (const Interrupted&) {
        return {.wasStopped = true};
    } catch (const DeviceLost& error) {
        return {.diagnostics = error.diagnostics(), .isDeviceLost = true};
    } catch (const Error& error) {
        return {error.diagnostics()};
    } catch (const std::bad_alloc&) {
        return {{{Severity::Error, "out of memory"}}};
    } catch (const std::exception& error) {
        return {{{Severity::Error, error.what()}}};
    }
}

}  // namespace kiln
