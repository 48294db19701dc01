#include "language/lsp/server.h"

#include "core/encoding.h"
#include "core/interrupt.h"
#include "core/unsaved_text.h"
#include "language/lsp/checker.h"
#include "language/lsp/scene_answers.h"
#include "language/lsp/shader_answers.h"
#include "scene/scene_file.h"

namespace kiln::language {
namespace {

// JSON-RPC's numbers, and the protocol's own.
enum class Fault {
    Parse = -32700,
    InvalidRequest = -32600,
    UnknownMethod = -32601,
    InvalidParams = -32602,
    NotInitialized = -32002,
    Failed = -32803,
};

struct Refusal : std::runtime_error {
    Refusal(Fault kind, const std::string& message) : std::runtime_error(message), fault(kind) {}

    Fault fault;
};

// A text that has never been saved is taken to lie in the server's folder.
std::filesystem::path pathOfDocument(const std::string& uri, const std::string& language) {
    constexpr std::string_view scheme = "file://";
    if (uri.starts_with(scheme) && uri.find('/', scheme.size()) != std::string::npos)
        return pathOfUrl(uri.substr(uri.find('/', scheme.size()))).lexically_normal();
    const char* extension = language == "metal" ? "metal" : language == "kiln" ? "kiln" : "glsl";
    return std::filesystem::absolute(fmt::format("untitled-{:.8}.{}", digestOf(uri), extension));
}

class LanguageServer {
public:
    explicit LanguageServer(LoadOptions options) : options_(std::move(options)) {}

    int run() {
        while (const std::optional<Json> message = channel_.receive()) {
            if (message->is_object() && message->value("method", Json()) == "exit") break;
            handle(*message);
        }
        return isShutDown_ ? 0 : 1;
    }

private:
    struct OpenDocument {
        Document document;
        Json version;
        LoadOptions options;
        // Made at the first question about this version.
        std::unique_ptr<Answers> answers;
    };

    void handle(const Json& message) {
        const bool isObject = message.is_object();
        const Json id = isObject ? message.value("id", Json()) : Json();
        const Json method = isObject ? message.value("method", Json()) : Json();
        const auto refuse = [&](Fault fault, const std::string& why) {
            if (method.is_string() && id.is_null())
                return void(fmt::print(stderr, "kiln: {}: {}\n", method.get<std::string>(), why));
            channel_.send(
                {{"jsonrpc", "2.0"}, {"id", id}, {"error", {{"code", static_cast<int>(fault)}, {"message", why}}}});
        };
        if (message.is_discarded()) return refuse(Fault::Parse, "the message is not JSON, or is too large or too deep");
        if (isObject && (message.contains("result") || message.contains("error"))) return;
        if (!method.is_string()) return refuse(Fault::InvalidRequest, "the message has no method");
        try {
            const Json params = message.value("params", Json::object());
            if (id.is_null()) return notice(method, params);
            channel_.send({{"jsonrpc", "2.0"}, {"id", id}, {"result", answer(method, params)}});
        } catch (const Interrupted&) {
            throw;
        } catch (const Refusal& refusal) {
            refuse(refusal.fault, refusal.what());
        } catch (const Json::exception& error) {
            refuse(Fault::InvalidParams, error.what());
        } catch (const std::exception& error) {
            refuse(Fault::Failed, error.what());
        }
    }

    Json answer(const std::string& method, const Json& params) {
        if (method == "initialize") {
            isInitialized_ = true;
            return {{"capabilities",
                     {{"textDocumentSync", {{"openClose", true}, {"change", 1}, {"save", true}}},
                      {"hoverProvider", true},
                      {"completionProvider", {{"triggerCharacters", {".", "@", "\""}}}},
                      {"signatureHelpProvider", {{"triggerCharacters", {"(", ","}}}},
                      {"definitionProvider", true},
                      {"documentSymbolProvider", true}}},
                    {"serverInfo", {{"name", "kiln"}}}};
        }
        if (!isInitialized_) throw Refusal(Fault::NotInitialized, "initialize must come first");
        if (isShutDown_) throw Refusal(Fault::InvalidRequest, "the server has been shut down");
        if (method == "shutdown") {
            isShutDown_ = true;
            return {};
        }
        using Question = Json (Answers::*)(size_t) const;
        static const std::map<std::string, Question> questions = {
            {"textDocument/hover", &Answers::hover},
            {"textDocument/completion", &Answers::completion},
            {"textDocument/signatureHelp", &Answers::signatureHelp},
            {"textDocument/definition", &Answers::definition}};
        const bool wantsSymbols = method == "textDocument/documentSymbol";
        if (!wantsSymbols && !questions.contains(method))
            throw Refusal(Fault::UnknownMethod, "there is no method " + method);
        OpenDocument& open = documentIn(params);
        if (!open.answers) {
            const bool isScene = scene::isScenePath(open.document.source()->path);
            open.answers = isScene ? sceneAnswers(open.document) : shaderAnswers(open.document, open.options);
        }
        if (wantsSymbols) return open.answers->symbols();
        return std::invoke(questions.at(method), *open.answers, open.document.offsetOf(params.at("position")));
    }

    OpenDocument& documentIn(const Json& params) {
        const auto open = documents_.find(params.at("textDocument").at("uri").get<std::string>());
        if (open == documents_.end()) throw Refusal(Fault::InvalidParams, "that document is not open");
        return open->second;
    }

    void notice(const std::string& method, const Json& params) {
        if (!method.starts_with("textDocument/did")) return;
        const Json& given = params.at("textDocument");
        const auto uri = given.at("uri").get<std::string>();
        if (method == "textDocument/didOpen") {
            const std::string language = given.value("languageId", "");
            const std::filesystem::path path = pathOfDocument(uri, language);
            LoadOptions options = options_;
            if (language == "metal" || (extensionOf(path) == ".h" && language != "glsl")) options.dialect = "metal";
            documents_.insert_or_assign(
                uri, OpenDocument{documentOf(path, given.at("text").get<std::string>()), {}, options});
        } else if (method == "textDocument/didChange") {
            Document& document = documentIn(params).document;
            for (const Json& change : params.at("contentChanges")) document = changed(document, change);
        } else if (method == "textDocument/didClose") {
            documents_.erase(uri);
            checker_.check({uri}, true);
        }
        if (documents_.contains(uri) && given.contains("version")) documents_.at(uri).version = given.at("version");
        checkAll(uri);
    }

    static Document documentOf(const std::filesystem::path& path, std::string_view text) {
        // A byte-order mark becomes a blank, which keeps the columns of the first line.
        constexpr std::string_view mark = "\xEF\xBB\xBF";
        const bool isMarked = text.starts_with(mark);
        return Document(
            {path, path.string(), (isMarked ? " " : "") + withUnixLineEnds(text.substr(isMarked ? mark.size() : 0))});
    }

    static Document changed(const Document& document, const Json& change) {
        std::string text = change.at("text").get<std::string>();
        if (change.contains("range")) {
            const size_t begin = document.offsetOf(change.at("range").at("start"));
            const size_t end = std::max(document.offsetOf(change.at("range").at("end")), begin);
            text = std::string(document.text()).replace(begin, end - begin, text);
        }
        return documentOf(document.source()->path, text);
    }

    // Another document may include the one that has changed, if it has its name in it.
    void checkAll(const std::string& changedUri) {
        UnsavedTexts texts;
        for (const auto& [uri, open] : documents_) texts[open.document.source()->path] = open.document.text();
        setUnsavedTexts(std::move(texts));
        const std::string name = pathOfDocument(changedUri, "").stem().string();
        for (auto& [uri, open] : documents_) {
            if (uri != changedUri && open.document.text().find(name) == std::string_view::npos) continue;
            open.answers.reset();
            checker_.check({uri, open.version, open.document, open.options}, uri == changedUri);
        }
    }

    LoadOptions options_;
    Channel channel_;
    std::map<std::string, OpenDocument> documents_;
    bool isInitialized_ = false;
    bool isShutDown_ = false;
    Checker checker_{channel_};
};

}  // namespace

int serveLanguage(const LoadOptions& options) {
    return LanguageServer(options).run();
}

}  // namespace kiln::language
