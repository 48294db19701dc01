#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "core/descriptor.h"

namespace kiln {

// A child process with pipes to its standard input and output. No shell is involved. Destroying it kills it.
class Process {
public:
    // `whenMissing` is the error if the program is not on the PATH. The child does not inherit the environment
    // variables whose names begin with one of `withheld`.
    Process(const std::vector<std::string>& arguments, const std::string& whenMissing,
            const std::vector<std::string_view>& withheld = {});
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    // Fails with the child's own complaint if it has stopped reading.
    void write(std::span<const std::byte> bytes);
    const Descriptor& input() const { return input_; }
    const Descriptor& output() const { return output_; }
    bool hasEnded();

    // Ends its input and waits. Unless it succeeded, fails with "DOING: its last words".
    void finish(std::string_view doing = {});
    // The same, for a caller that has its own words for a failure.
    bool succeeds();

private:
    int waitForEnd();

    std::string name_;
    pid_t id_ = -1;
    Descriptor input_;
    Descriptor output_;
    Descriptor errors_;
};

}  // namespace kiln
