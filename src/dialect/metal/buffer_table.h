#pragma once

#include "dialect/graph_directives.h"
#include "metal/library.h"

namespace kiln::metal {

// The buffers of a file. Each takes its type from the arguments that are bound to it.
class BufferTable {
public:
    struct Buffer : BufferDirective {
        // Kiln supplies it, as no directive does. It is zero at the start of each frame.
        bool isDefault = false;
        // The first argument that was bound to it.
        std::optional<Slot> typedBy;

        bool hasOption(std::string_view option) const;
    };

    BufferTable() = default;
    explicit BufferTable(const std::vector<BufferDirective>& declared);

    // Null if there is none.
    Buffer* find(std::string_view name) { return findNamed(buffers_, name); }
    std::vector<std::string> names() const { return namesOf(buffers_); }
    [[noreturn]] void failUndeclared(const std::string& name, const Location& location) const;
    // One of the picture's size for this argument.
    Buffer& addDefault(const Slot& slot);

    // The first argument adds the buffer's Resource to the Program. Throws if a later one has another type.
    Resource& bind(Buffer& buffer, const Slot& slot, Program& program);

    void warnOfUnused(Program& program) const;

private:
    std::deque<Buffer> buffers_;
};

// A texture, or a pointer or reference to data.
bool canHoldBuffer(const Slot& slot);
// Of such an argument, in Metal's words. Two that may share a buffer have the same.
std::string typeOfArgument(const Slot& slot);
// A texture2d of floats or halfs, which is what a picture is.
bool isPictureTexture(const Slot& slot);

}  // namespace kiln::metal
