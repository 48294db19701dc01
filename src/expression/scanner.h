// The parser's view of its text, a token at a time.
#pragma once

#include <string_view>

#include "core/diagnostic.h"

namespace kiln {

class ExpressionScanner {
public:
    ExpressionScanner(std::string_view text, Location start);

    // A number, a name with any @, # or $ before it, an operator, or one other character. Empty at the end.
    std::string_view peek() const { return token_; }
    std::string_view take();
    bool take(std::string_view token);
    // Goes on from this place in the text.
    void moveTo(const char* place);

    // With the caret at the start of `token`, which is a view into the text.
    template <typename... Args>
    [[noreturn]] void failAt(std::string_view token, fmt::format_string<Args...> message, Args&&... args) const {
        throw Error(fmt::format(message, std::forward<Args>(args)...), locate(token));
    }
    [[noreturn]] void failExpecting(std::string_view what) const;

private:
    Location locate(std::string_view token) const;

    std::string_view text_;
    Location start_;
    std::string_view token_;
};

}  // namespace kiln
