// A worker is a second copy of this program that answers requests through pipes. Work goes there when bad input could
// make a library crash, swell or run for ever: the worker has limits, and can be killed. Workers are kept between
// requests, and end with the process that started them.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace kiln {

using Message = std::vector<std::string>;

struct WorkerService {
    // Runs once, before the first request and outside its limits.
    std::function<void()> prepare;
    std::function<Message(const Message& request)> answer;
};

// Comes first in main(). In a worker it never returns.
void serveIfWorker(int argumentCount, const char* const* arguments, const WorkerService& service);

// Starts a worker if none is idle, so that it prepares while the caller does other work.
void prestartWorker();

// If the worker crashes, or passes `cpuSeconds` or 2 GiB, the error is `whenStopped`. An interrupt kills it.
Message askWorker(Message request, int cpuSeconds, const std::string& whenStopped);

}  // namespace kiln
