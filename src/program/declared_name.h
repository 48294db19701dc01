#pragma once

#include <memory>
#include <string>
#include <vector>

namespace kiln {

// A type in the words of the user's language, such as "half3".
struct WrittenType {
    struct Part {
        std::string name;
        std::shared_ptr<const WrittenType> type;
    };

    std::string name;
    // The members of a structure, or the one element type of an array.
    std::vector<Part> parts;
};

// What a name in a pass's GLSL stands for in the user's file, so that the debugger can speak in the user's words.
struct DeclaredName {
    std::string compiled;
    // Empty for what Kiln added.
    std::string written;
    // Of a function, what it returns. Null if the user wrote the GLSL's own type.
    std::shared_ptr<const WrittenType> type;
    // A variable that the user gave no value, or an `out` parameter.
    bool isUnset = false;
    // A function that stores its second argument in the buffer `written`, at the byte offset in its first.
    bool isStore = false;
    bool isGlobal = false;
};

}  // namespace kiln
