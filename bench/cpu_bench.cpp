// Times the CPU engine beside every software Vulkan driver, on the same frames in one run, and compares the pictures.

#include <CLI/CLI.hpp>
#include <chrono>
#include <cmath>
#include <thread>

#include "cpu_clouds.h"
#include "device/cpu/cpu_device.h"
#include "device/vulkan/vulkan_device.h"
#include "dialect/load.h"
#include "peak_flops.h"
#include "program/glslang_worker.h"
#include "render/program_source.h"

namespace kiln {
namespace {

struct Options {
    std::vector<std::string> shaders;
    std::pair<int, int> size = {1920, 1080};
    double time = 3;
    int frames = 1;
    int rounds = 7;
    std::vector<int> threads = {static_cast<int>(std::thread::hardware_concurrency())};
    std::vector<int> registers = {cpu::hostVectorShape().registers};
    bool skipsVulkan = false;
    bool takesGpus = false;
    Math math = Math::Strict;
};

struct Contender {
    std::string name;
    std::unique_ptr<Device> device;
};

// One contender's turn at one shader.
struct Entrant {
    std::string name;
    std::function<void(int frames)> draw;
    std::function<std::vector<float>()> readPicture;
    double startMilliseconds = 0;
    double bestMilliseconds = INFINITY;
};

double millisecondsOf(const std::function<void()>& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

std::vector<Contender> openContenders(const Options& options) {
    std::vector<Contender> contenders;
    cpu::VectorShape shape = cpu::hostVectorShape();
    for (const int threads : options.threads) {
        for (const int registers : options.registers) {
            shape.registers = registers;
            contenders.push_back({fmt::format("cpu, {} threads, {}x{} lanes", threads, registers, shape.registerLanes),
                                  openCpuDevice(threads, shape, {})});
        }
    }
    const std::vector<DeviceInfo> drivers = options.skipsVulkan ? std::vector<DeviceInfo>() : listVulkanDevices();
    for (size_t index = 0; index < drivers.size(); ++index) {
        if (options.takesGpus || !drivers[index].isGpu)
            contenders.push_back({drivers[index].name, openVulkanDevice(index)});
    }
    return contenders;
}

Entrant onDevice(const Contender& contender, const Program& program, const Moment& moment, const Options& options) {
    Device& device = *contender.device;
    const auto queue = std::make_shared<WorkQueue>(device);
    const auto source = std::make_shared<ProgramSource>(device, program, KernelOptions{options.math});
    const auto [width, height] = moment.size;
    const auto colors = device.createBuffer(sizeof(float) * 4 * width * height, Memory::Download);
    const PixelTile tile{.end = {width, height}, .stride = width};
    const auto draw = [=](int frames) {
        for (int frame = 0; frame < frames; ++frame) {
            source->advance(*queue, moment);
            source->draw(*queue, moment, tile, colors);
        }
        queue->finish();
    };
    const auto readPicture = [=] {
        const auto* first = reinterpret_cast<const float*>(colors->bytes().data());
        return std::vector(first, first + colors->size() / sizeof(float));
    };
    return {contender.name, draw, readPicture};
}

Entrant byHand(const Moment& moment, int threads) {
    const size_t rowFloats = moment.size.width * 4;
    const auto colors = std::make_shared<std::vector<float>>(rowFloats * moment.size.height);
    const auto draw = [=](int frames) {
        std::atomic<int> next = 0;
        std::vector<std::jthread> workers(threads);
        for (std::jthread& worker : workers) {
            worker = std::jthread([&] {
                for (int index = next++; index < moment.size.height * frames; index = next++) {
                    const int row = index % moment.size.height;
                    shadeCloudsByHand(moment.size, moment.time, row, std::span(*colors).subspan(row * rowFloats));
                }
            });
        }
    };
    return {"vectorised by hand", draw, [=] { return *colors; }};
}

// Of the colours as a screen would show them.
double peakSignalToNoise(const std::vector<float>& a, const std::vector<float>& b) {
    const auto shown = [](float value) { return std::fmin(std::fmax(value, 0.0), 1.0); };
    double squares = 0;
    for (size_t index = 0; index < a.size(); ++index) {
        if (index % 4 != 3) squares += std::pow(shown(a[index]) - shown(b[index]), 2);
    }
    return -10 * std::log10(squares / (a.size() * 0.75));
}

// Frames are drawn in turns and the best counts, so that other load on the machine touches all alike.
std::vector<Entrant> race(const std::string& shader, const std::vector<Contender>& contenders, const Options& options) {
    const size_t colon = shader.rfind(':');
    const std::filesystem::path path = shader.substr(0, colon);
    const Program program = loadProgram(
        path, {.entry = colon == std::string::npos ? "" : shader.substr(colon + 1), .sound = SoundPrecision::None});
    const Moment moment{.size = {options.size.first, options.size.second}, .time = options.time};

    std::vector<Entrant> entrants;
    for (const Contender& contender : contenders) {
        const double start =
            millisecondsOf([&] { entrants.emplace_back(onDevice(contender, program, moment, options)).draw(1); });
        entrants.back().startMilliseconds = start;
    }
    if (path.filename() == "cpu_clouds.metal") entrants.push_back(byHand(moment, options.threads[0]));
    for (int round = 0; round < options.rounds; ++round) {
        for (Entrant& entrant : entrants) {
            const double milliseconds = millisecondsOf([&] { entrant.draw(options.frames); });
            entrant.bestMilliseconds = std::min(entrant.bestMilliseconds, milliseconds / options.frames);
        }
    }
    return entrants;
}

void printShareOfPeak(const Entrant& clouds, const Options& options) {
    const double pixels = static_cast<double>(options.size.first) * options.size.second;
    const double reached = cloudOperationsPerPixel * pixels / clouds.bestMilliseconds * 1000;
    double peak = 0;
    for (int round = 0; round < options.rounds; ++round) peak = std::max(peak, measurePeakFlops(options.threads[0]));
    fmt::print("  {:.0f} of a peak of {:.0f} GFLOP/s, or {:.0f}%\n", reached / 1e9, peak / 1e9, 100 * reached / peak);
}

int run(const Options& options) {
    const std::vector<Contender> contenders = openContenders(options);
    std::vector<double> logRatios(contenders.size());
    size_t finished = 0;
    fmt::print("  {:44} {:>9} {:>7} {:>10} {:>7}\n", "", "frame ms", "ratio", "compile ms", "PSNR dB");
    for (const std::string& shader : options.shaders) {
        fmt::print("{}\n", shader);
        try {
            const std::vector<Entrant> entrants = race(shader, contenders, options);
            const std::vector<float> reference = entrants[0].readPicture();
            for (size_t index = 0; index < entrants.size(); ++index) {
                const Entrant& entrant = entrants[index];
                const double ratio = entrant.bestMilliseconds / entrants[0].bestMilliseconds;
                if (index < contenders.size()) logRatios[index] += std::log(ratio);
                fmt::print("  {:44} {:9.2f} {:7.2f} {:10.0f} {:>7.1f}\n", entrant.name, entrant.bestMilliseconds, ratio,
                           std::max(0.0, entrant.startMilliseconds - entrant.bestMilliseconds),
                           peakSignalToNoise(reference, entrant.readPicture()));
            }
            if (entrants.size() > contenders.size()) printShareOfPeak(entrants[0], options);
            ++finished;
        } catch (const Error& error) {
            fmt::print("  {}\n", error.what());
        }
        std::fflush(stdout);
    }
    fmt::print("geometric mean of {}\n", finished);
    for (size_t index = 0; index < contenders.size(); ++index) {
        fmt::print("  {:54} {:7.2f}\n", contenders[index].name, std::exp(logRatios[index] / finished));
    }
    return finished == options.shaders.size() ? 0 : 1;
}

}  // namespace
}  // namespace kiln

int main(int argc, char** argv) try {
    kiln::serveGlslangIfWorker(argc, argv);
    kiln::Options options;
    CLI::App app("Times the CPU engine beside software Vulkan. Ratios and PSNR are against the first row.");
    app.add_option("shaders", options.shaders, "FILE or FILE:ENTRY")->required();
    app.add_option("--size", options.size, "WIDTHxHEIGHT")->delimiter('x');
    app.add_option("--time", options.time, "The moment to draw");
    app.add_option("--frames", options.frames, "In each round, back to back")->check(CLI::PositiveNumber);
    app.add_option("--rounds", options.rounds, "To take the best of")->check(CLI::PositiveNumber);
    app.add_flag("--gpu", options.takesGpus, "Time GPUs too");
    app.add_option("--threads", options.threads, "Thread counts to compare, as 1,16")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->check(CLI::PositiveNumber);
    app.add_option("--registers", options.registers, "Registers to a value, as 1,2,4")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->check(CLI::IsMember({1, 2, 4}));
    app.add_flag("--no-vulkan", options.skipsVulkan, "Time only the CPU engine");
    const std::map<std::string, kiln::Math> maths = {
        {"fast", kiln::Math::Fast}, {"strict", kiln::Math::Strict}, {"portable", kiln::Math::Portable}};
    app.add_option("--math", options.math, "As kiln render takes it")->transform(CLI::CheckedTransformer(maths));
    CLI11_PARSE(app, argc, argv);
    return kiln::run(options);
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
}
