#include "scene/path/path_tracer.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "scene/path/path_lights.h"
#include "scene/path/presets.h"

namespace kiln::scene {
namespace {

// As the files of kernels/ number them.
enum PathSlot : uint32_t {
    SettingsSlot = 10,
    FilmSlot = 16,
    LightsSlot,
    TexelsSlot,
    SumsSlot,
    AlbedoTableSlot,
    LastPassSlot,
    NextPassSlot,
    GuidesSlot = 25,
};

// As in kernels/film.glsl and kernels/microfacet.glsl.
constexpr size_t filmPixelBytes = 64;
constexpr size_t filteredBytes = 32;
constexpr uint32_t albedoTableLength = 32 * 16 * 12;

constexpr size_t mostFilmBytes = size_t{256} << 20;
// A pass of the denoiser reads two taps to each side. Their spacing is 1 in the first two, and doubles up to this.
constexpr int widestSpacing = 16;
constexpr int denoiserReach = 4 * widestSpacing;

// An invocation that takes several samples keeps its lane busy, but must not outlast a watchdog or a limit on loops.
uint32_t samplesInDispatch(const DeviceInfo& device) {
    return device.loopLimit > 0 ? 1 : device.hasWatchdog ? 4 : 32;
}

}  // namespace

// As in kernels/film.glsl.
struct PathTracer::Settings {
    Look look;
    glm::vec3 environmentTint{1};
    float environmentRotation = 0;
    Size environmentSize;
    Size environmentCells;
    Size pictureSize;
    Rows rows = {};
    Rows heldRows = {};
    uint32_t firstSample = 0;
    uint32_t endSample = 0;
    uint32_t sequenceBits = 0;
    int32_t filmRows = 0;
    uint32_t lightCount = 0;
    float environmentImportance = 0;
    float lensRadius = 0;
    float focusDistance = 0;
    float nearEnough = 0;
    float indirectLimit = 0;
    float environmentOnGround = 0;
    int32_t tapSpacing = 0;
    uint32_t layer = 0;
};

const std::shared_ptr<Buffer>& PathTracer::reserve(uint32_t slot, size_t bytes) {
    std::shared_ptr<Buffer>& buffer = buffers_[slot];
    if (buffer && buffer->size() >= bytes) return buffer;
    if (bytes > device_.info().maxBufferBytes) fail("the picture is too wide to path-trace on {}", device_.info().name);
    buffer.reset();
    buffer = device_.createBuffer(std::max(bytes, filmPixelBytes), Memory::Device);
    return buffer;
}

void PathTracer::upload(WorkQueue& queue, uint32_t slot, std::span<const std::byte> bytes) {
    const std::shared_ptr<Buffer>& target = reserve(slot, bytes.size());
    if (bytes.empty()) return;
    const std::shared_ptr<Buffer> staging = device_.createBuffer(bytes.size(), Memory::Upload);
    std::memcpy(staging->bytes().data(), bytes.data(), bytes.size());
    queue.add(CopyBuffer{staging, target, bytes.size()});
}

// A queue that is stopped drops what it has gathered, so nothing counts as done until it has finished.
PathTracer::Settings PathTracer::prepare(WorkQueue& queue, Field& field, const Shot& shot, const Shot::View& view) {
    const auto& [scene, camera] = view;
    const Document& document = *scene.document;
    if (!hasAlbedoTable_) {
        const Binding table = {AlbedoTableSlot, reserve(AlbedoTableSlot, albedoTableLength * sizeof(glm::vec4))};
        queue.add(Dispatch{field.kernel(Task::AlbedoTable), {table}, {albedoTableLength / 64, 1, 1}});
    }
    const auto map =
        scene.environment ? scene.environment : std::make_shared<const EnvironmentMap>(defaultSky(document));
    const std::vector<PathLight> lights = pathLightsOf(scene);
    const std::span<const std::byte> lightBytes = std::as_bytes(std::span(lights));
    const bool hasSameMap =
        environment_ == map || (environment_ && !scene.environment && environment_->texels == map->texels);
    if (!hasSameMap || !std::ranges::equal(lights_, lightBytes)) {
        environment_.reset();
        if (!hasSameMap) upload(queue, TexelsSlot, std::as_bytes(std::span(map->texels)));
        if (!hasSameMap) upload(queue, SumsSlot, std::as_bytes(std::span(map->sums)));
        upload(queue, LightsSlot, lightBytes);
        queue.finish();
        environment_ = map;
        lights_.assign(lightBytes.begin(), lightBytes.end());
    }
    hasAlbedoTable_ = true;

    const EnvironmentLight environment = document.environment.value_or(EnvironmentLight());
    const Vec3 tint = environment.color.linear() * (environment.intensity * std::exp2(document.exposure));
    const double range = glm::distance(camera.position, camera.target);
    const double pixel = 2 * range * std::tan(camera.fov / 2 * radiansPerDegree) / shot.size.height;
    const double usualSize = std::min(scene.flat->typicalSize, 20 * scene.flat->reach);
    const double onGround = luminance(map->onGround * tint);
    const Look look = lookOf(scene, camera);
    constexpr double limitInWhites = 12;
    return {.look = look,
            .environmentTint = tint,
            .environmentRotation = static_cast<float>(glm::fract(environment.rotation / 360)),
            .environmentSize = map->size,
            .environmentCells = map->cells,
            .pictureSize = shot.size,
            .endSample = shot.samples,
            .sequenceBits = static_cast<uint32_t>(std::bit_width(std::max(shot.samples, shot.finalSamples) - 1)),
            .filmRows = static_cast<int32_t>(rows_.size()),
            .lightCount = static_cast<uint32_t>(lights.size()),
            .environmentImportance = static_cast<float>(map->importance * luminance(tint)),
            .lensRadius = static_cast<float>(camera.aperture / 2),
            .focusDistance = static_cast<float>(camera.focus.value_or(range)),
            .nearEnough =
                static_cast<float>(std::clamp(std::min(pixel / 8, 2e-4 * range), 1e-5 * usualSize, 1e-3 * usualSize)),
            .indirectLimit = static_cast<float>(limitInWhites * std::max({1.0, onGround, luminance(look.keyColor)})),
            .environmentOnGround = static_cast<float>(onGround)};
}

void PathTracer::run(WorkQueue& queue, Field& field, Task task, const Settings& settings, std::vector<Binding> more) {
    std::vector<Binding> bindings = field.bindings();
    for (const auto& [slot, buffer] : buffers_) bindings.push_back({slot, buffer});
    bindings.push_back({SettingsSlot, uniformBytes(settings)});
    std::ranges::move(more, std::back_inserter(bindings));
    const auto groups = [](int pixels) { return static_cast<uint32_t>(divideRoundingUp(pixels, pixelGroupSide)); };
    const uint32_t kind =
        task == Task::Trace ? field.costKind(std::bit_width(settings.endSample - settings.firstSample)) : 0;
    queue.addInSlices({field.kernel(task),
                       std::move(bindings),
                       {groups(settings.pictureSize.width), groups(settings.rows[1] - settings.rows[0]), 1}},
                      kind);
}

void PathTracer::trace(WorkQueue& queue, Field& field, const Shot& shot, Rows rows, uint32_t firstSample) {
    for (uint32_t instant = 0; instant < shot.instants; ++instant) {
        const uint32_t first = std::max(instant * shot.samples / shot.instants, firstSample);
        const uint32_t end = (instant + 1) * shot.samples / shot.instants;
        if (first >= end) continue;
        Settings settings = prepare(queue, field, shot, shot.viewAt((instant + 0.5) / shot.instants - 0.5));
        settings.rows = rows;
        for (settings.firstSample = first; settings.firstSample < end; settings.firstSample = settings.endSample) {
            settings.endSample = std::min(settings.firstSample + samplesInDispatch(device_.info()), end);
            run(queue, field, Task::Trace, settings);
        }
        field.checkLoops(queue, Task::Trace);
    }
}

void PathTracer::expose(WorkQueue& queue, Field& field, const Shot& shot, Rows rows) {
    const auto samplesOf = [&](int row) {
        const FilmRow& held = rows_[row % rows_.size()];
        return held.row == row && held.samples <= shot.samples ? held.samples : 0;
    };
    for (int first = rows[0], end = first; first < rows[1]; first = end) {
        const uint32_t done = samplesOf(first);
        while (end < rows[1] && samplesOf(end) == done) ++end;
        if (done == shot.samples) continue;
        for (int row = first; row < end; ++row) rows_[row % rows_.size()] = {};
        trace(queue, field, shot, {first, end}, done);
        queue.finish();
        for (int row = first; row < end; ++row) rows_[row % rows_.size()] = {row, shot.samples};
    }
}

// Each pass does only the rows that later ones will read.
void PathTracer::denoise(WorkQueue& queue, Field& field, Settings& settings, Rows wanted) {
    const Rows held = settings.heldRows;
    for (const uint32_t slot : {LastPassSlot, NextPassSlot, GuidesSlot})
        reserve(slot, Size{settings.pictureSize.width, held[1] - held[0]}.area() * filteredBytes);
    int margin = denoiserReach;
    for (int spacing = 0; spacing <= widestSpacing; spacing = std::max(2 * spacing, 1)) {
        margin -= 2 * std::max(spacing, 1);
        settings.tapSpacing = spacing;
        settings.rows = {std::max(wanted[0] - margin, held[0]), std::min(wanted[1] + margin, held[1])};
        run(queue, field, Task::Denoise, settings);
        std::swap(buffers_[LastPassSlot], buffers_[NextPassSlot]);
    }
}

void PathTracer::draw(WorkQueue& queue, Field& field, const Shot& shot, PixelTile tile,
                      const std::shared_ptr<Buffer>& colors, std::optional<Guide> guide) {
    const auto [width, height] = shot.size;
    const int margin = shot.isDenoised ? denoiserReach : 0;
    const size_t rowBytes = width * filmPixelBytes;
    const size_t affordable = std::min(mostFilmBytes, device_.info().maxBufferBytes) / rowBytes;
    const int filmRows = std::min<int>(height, std::max<size_t>(affordable, 2 * margin + pixelGroupSide));
    rows_.resize(filmRows);
    reserve(FilmSlot, filmRows * rowBytes);
    for (const uint32_t slot : {LastPassSlot, GuidesSlot}) reserve(slot, 0);

    // From the top, as a Renderer's bands come.
    const int bottom = tile.begin[1];
    const int rowsAtOnce = filmRows == height ? height : filmRows - 2 * margin;
    for (; tile.end[1] > bottom; tile.end[1] = tile.begin[1]) {
        tile.begin[1] = std::max(tile.end[1] - rowsAtOnce, bottom);
        const Rows wanted = {tile.begin[1], tile.end[1]};
        const Rows held = {std::max(wanted[0] - margin, 0), std::min(wanted[1] + margin, height)};
        expose(queue, field, shot, held);

        Settings settings = prepare(queue, field, shot, shot.viewAt(0));
        settings.heldRows = held;
        settings.layer = guide ? 1 + static_cast<uint32_t>(*guide) : 0;
        if (shot.isDenoised && !guide) denoise(queue, field, settings, wanted);
        settings.rows = wanted;
        run(queue, field, Task::Develop, settings, {{tileSlot, uniformBytes(tile)}, {colorsSlot, colors}});
    }
}

}  // namespace kiln::scene
