// What following music costs: `timeline_bench TRACK` analyses the track, then evaluates a hundred animated parameters.

#include <chrono>

#include "artwork/soundtrack.h"
#include "music/track.h"
#include "program/animation.h"
#include "render/source_values.h"

namespace kiln {
namespace {

double secondsFor(const std::function<void()>& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

Program animatedProgram() {
    Program program;
    for (int i = 0; i < 100; ++i) program.parameters.push_back({.name = fmt::format("p{}", i)});
    for (int i = 0; i < 100; ++i) {
        const std::array<std::string, 4> forms = {
            "keys(0: 1, 20: 3 ease, 90: 0 spring, 200: 2 bezier(0.2, 0, 0, 1), 300: 1)",
            fmt::format("p{} + 0.2 * @bass", i), "exp(-4 * @onset) + sin(pi * @beat)",
            fmt::format("mix(p{}, p{}, band(300, 900))", i - 1, i - 3)};
        assign(program.parameters, program.parameters[i], forms.at(i % 4));
    }
    return program;
}

void measure(const std::filesystem::path& path) {
    Program program = animatedProgram();
    double length = 0;
    const double analysis = secondsFor([&] {
        const SoundtrackFile file = soundtrackIn(path);
        length = file.seconds;
        program.cues.music = listenTo(recordingOf(file), {});
        for (const Source& source : musicSourcesOf(program)) program.cues.valueOf(source, 0);
    });
    fmt::print("analysis of {:.0f} s, with decoding: {:.2f} s; {:.1f} beats a minute\n", length, analysis,
               60 / program.cues.music->trackAt(0)->rhythm().secondsPerBeat);

    const auto frames = static_cast<int>(length * 60);
    double sum = 0;
    const double evaluation = secondsFor([&] {
        for (int frame = 0; frame < frames; ++frame) {
            const Moment moment{.size = {1920, 1080}, .time = frame / 60.0};
            ParameterValues values = valuesAt(program, moment);
            for (const Parameter& parameter : program.parameters) sum += values.of(parameter.name).front();
        }
    });
    fmt::print("100 animated parameters: {:.4f} ms a frame (their mean is {:.3f})\n", evaluation / frames * 1e3,
               sum / frames / 100);
}

}  // namespace
}  // namespace kiln

int main(int count, char** arguments) try {
    if (count != 2) kiln::fail("usage: timeline_bench TRACK");
    kiln::measure(arguments[1]);
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
