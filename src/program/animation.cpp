#include "program/animation.h"

#include <algorithm>
#include <map>
#include <set>

#include "core/named.h"
#include "core/text.h"
#include "expression/evaluate.h"
#include "program/chain.h"

namespace kiln {
namespace {

// Other than its own.
std::set<std::string> namesReadBy(const Parameter& parameter) {
    std::set<std::string> names;
    if (!parameter.animation) return names;
    findNode(*parameter.animation, [&](const Expression& node) {
        if (node.kind == Expression::Kind::Name && node.name != parameter.name) names.insert(node.name);
        return false;
    });
    return names;
}

int widthOf(const Parameter& parameter) {
    return parameter.isResizable ? elementCountOf(parameter) * parameter.type.elementComponents()
                                 : parameter.type.components();
}

ParseRules rulesFor(const std::vector<Parameter>& parameters, const Parameter& reader) {
    ParseRules rules = colorRulesOf(reader);
    // In a chain, a name is first that of the reader's own stage.
    const std::string stage = reader.name.substr(0, reader.name.size() - nameInStage(reader.name, reader.stage).size());
    rules.lookUp = [&parameters, stage](std::string_view name) -> std::optional<Expression> {
        const Parameter* found = findNamed(parameters, stage + std::string(name));
        if (!found) found = findNamed(parameters, name.starts_with("1.") ? name.substr(2) : name);
        return found ? std::optional(nameExpression(found->name, widthOf(*found))) : std::nullopt;
    };
    rules.names = [&parameters] { return namesOf(parameters); };
    return rules;
}

Expression fittedTo(const Parameter& parameter, Expression expression, const Location& location) {
    const int wanted = parameter.type.components();
    const int given = expression.width;
    const bool isWholeElements =
        parameter.isResizable && given % parameter.type.elementComponents() == 0 && given < wanted;
    if (given == 1 || given == wanted || isWholeElements || hasLooseWidth(expression)) return expression;
    if (parameter.isColor && given == 3 && wanted == 4) return listExpression({std::move(expression), 1.0});
    failAt(location, "'{}' is a {} and takes {} value{}, but the expression has {}", parameter.name,
           typeName(parameter.type), wanted, wanted == 1 ? "" : "s", given);
}

class CycleFinder {
public:
    CycleFinder(const std::vector<Parameter>& parameters, const std::function<Location(const Parameter&)>& locate)
        : parameters_(parameters), locate_(locate) {}

    // How many parameters the longest chain from this one has.
    int depthOf(const Parameter& parameter) {
        if (const auto known = depths_.find(parameter.name); known != depths_.end()) return known->second;
        const bool isCycle = std::ranges::count(path_, parameter.name) > 0;
        path_.push_back(parameter.name);
        if (isCycle) {
            failAt(locate(parameter), "parameters follow each other in a cycle: {}",
                   join({std::ranges::find(path_, parameter.name), path_.end()}, " reads "));
        }
        int depth = 1;
        for (const std::string& name : namesReadBy(parameter))
            depth = std::max(depth, 1 + depthOf(*findNamed(parameters_, name)));
        if (depth > maxAnimationChain)
            failAt(locate(parameter), "'{}' follows a chain of more than {} parameters", parameter.name,
                   maxAnimationChain);
        path_.pop_back();
        return depths_[parameter.name] = depth;
    }

private:
    Location locate(const Parameter& parameter) const { return locate_ ? locate_(parameter) : Location{}; }

    const std::vector<Parameter>& parameters_;
    const std::function<Location(const Parameter&)>& locate_;
    std::map<std::string, int> depths_;
    std::vector<std::string> path_;
};

}  // namespace

Expression parseAnimation(const std::vector<Parameter>& parameters, const Parameter& parameter, std::string_view text,
                          const Location& start) {
    return fittedTo(parameter, parseExpression(text, rulesFor(parameters, parameter), start), start);
}

void assign(std::vector<Parameter>& parameters, Parameter& parameter, std::string_view text) {
    std::optional<Numbers> numbers = parseNumbers(parameter, text);
    Expression expression;
    if (!numbers) {
        try {
            expression = parseExpression(withSpacesMended(text), rulesFor(parameters, parameter));
        } catch (const Error& error) {
            const Diagnostic& fault = error.diagnostics().front();
            failAt(fault.location, "in the value for '{}': {}", parameter.name, fault.message);
        }
        if (isConstant(expression)) numbers = evaluateConstant(expression);
    }
    if (numbers) {
        parameter.value = fittedTo(parameter, *numbers, {});
        if (!hasSlider(parameter)) parameter.animation.reset();
    } else if (expression.kind == Expression::Kind::Name && expression.name == parameter.name) {
        parameter.animation.reset();
    } else {
        const auto before = std::exchange(parameter.animation,
                                          std::make_shared<Expression>(fittedTo(parameter, std::move(expression), {})));
        try {
            checkForCycles(parameters);
        } catch (const Error&) {
            parameter.animation = before;
            throw;
        }
    }
    parameter.isUnset = parameter.isUnset && !numbers && hasSlider(parameter);
}

void checkForCycles(const std::vector<Parameter>& parameters, const std::function<Location(const Parameter&)>& locate) {
    CycleFinder finder(parameters, locate);
    for (const Parameter& parameter : parameters) finder.depthOf(parameter);
}

std::vector<const Parameter*> withWhatTheyRead(const std::vector<Parameter>& parameters,
                                               const std::vector<std::string>& names) {
    std::vector<const Parameter*> found;
    const auto add = [&](const std::string& name) {
        const Parameter* parameter = findNamed(parameters, name);
        if (parameter && std::ranges::count(found, parameter) == 0) found.push_back(parameter);
    };
    std::ranges::for_each(names, add);
    for (size_t next = 0; next < found.size();) std::ranges::for_each(namesReadBy(*found[next++]), add);
    return found;
}

void forEachSource(const Parameter& parameter, const std::function<void(const Source&)>& visit) {
    const auto search = [&](const Expression* expression) {
        if (!expression) return;
        findNode(*expression, [&](const Expression& node) {
            if (node.kind == Expression::Kind::Source) visit(node.source);
            return false;
        });
    };
    search(parameter.animation.get());
    if (!parameter.animation || reads(*parameter.animation, parameter.name))
        search(std::get_if<Expression>(&parameter.value));
}

}  // namespace kiln
