#pragma once

#include <deque>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

// What the editor is waiting to hear from the user, as plain data.
namespace kiln::editor {

struct Answer {
    std::string label;
    std::function<void()> act = [] {};
};

// Enter gives the first answer and Esc the last. Each also goes by its first letter.
struct Question {
    std::string title;
    std::string text;
    std::vector<Answer> answers = {{"OK"}};
};

struct PathRequest {
    std::string title;
    std::string verb;
    std::filesystem::path suggested;
    // Of the files to list.
    std::vector<std::string> extensions;
    std::function<void(const std::filesystem::path&)> act;
};

struct Prompts {
    std::deque<Question> questions;
    std::optional<PathRequest> path;
    // It needs no answer.
    std::optional<std::string> notice;

    bool isWaiting() const { return !questions.empty() || path; }
};

}  // namespace kiln::editor
