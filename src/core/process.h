#pragma once

#include <sys/types.h>

#include <functional>
#include <string>
#include <vector>

#include "core/descriptor.h"

namespace kiln {

// A child process with pipes to its standard input and output. No shell is involved. Destroying it kills it.
class Process {
public:
    // `whenMissing` is the error if the program is not on the PATH.
    Process(const std::vector<std::string>& arguments, const std::string& whenMissing);
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    // Fails with the child's own complaint if it has stopped reading.
    void write(std::span<const std::byte> bytes);
    const Descriptor& output() const { return output_; }

    // Ends its input and waits. Unless it succeeded, fails with "DOING: its last words".
    void finish(std::string_view doing = {});

private:
    std::string name_;
    pid_t id_ = -1;
    Descriptor input_;
    Descriptor output_;
    Descriptor errors_;
};

// Runs `work` in a copy of this process and returns its result, so that input which makes a library crash, swell or
// run for ever ends in the error `whenStopped`. Of the calling process only this thread exists there.
std::string runIsolated(const std::function<std::string()>& work, int cpuSeconds, const std::string& whenStopped);

}  // namespace kiln
