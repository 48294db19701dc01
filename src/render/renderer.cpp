#include "render/renderer.h"

#include <algorithm>
#include <utility>

#include "media/picture.h"

namespace kiln {
namespace {

constexpr WorkQueue::Ticket submissionsAhead = 3;
constexpr int64_t maxReplayFrames = 10'000'000;

// A GPU is busiest on a whole 1080p frame. A CPU does best when a band is still in its cache to be packed.
int bandRows(const DeviceInfo& device, int width) {
    const size_t pixels = device.isGpu ? 1920 * 1088 : 1920 * 272;
    return std::clamp(static_cast<int>(pixels / width) / pixelGroupSide, 1, 4096) * pixelGroupSide;
}

PixelTile tileOf(Packer::Band band, Size size) {
    const int bottom = size.height - band.firstRow - band.rows;
    return {.begin = {0, bottom},
            .end = {size.width, bottom + band.rows},
            .firstIndex = -bottom * size.width,
            .stride = size.width};
}

void replay(WorkQueue& queue, FrameSource& source, const Clip& clip, int64_t fromFrame, int64_t untilFrame,
            const std::function<void()>& onFrame) {
    if (!source.hasHistory()) return;
    if (const int64_t frames = untilFrame - fromFrame; frames > maxReplayFrames) {
        fail("this shader has feedback, so {} frames would have to be played first; the limit is {}", frames,
             maxReplayFrames);
    }
    for (int64_t frame = fromFrame; frame < untilFrame; ++frame) {
        source.advance(queue, clip.momentAt(frame));
        onFrame();
    }
}

}  // namespace

Moment withQuality(Moment moment, const Quality& quality) {
    moment.samples = quality.samples;
    moment.shutterDegrees = quality.shutterDegrees;
    return moment;
}

void Renderer::render(FrameSource& source, Clip clip, const Quality& quality, FrameSink& sink,
                      const ProgressListener& progress, const ClipPart& part) {
    clip.first = withQuality(clip.first, quality);
    const int64_t endFrame = part.endFrame.value_or(clip.frameCount);
    const int rowsPerFrame = part.endRow.value_or(clip.first.size.height) - part.firstRow;
    const bool fadesIn = clip.loopShare(clip.rate.secondsAt(part.firstFrame)) > 0;
    const std::unique_ptr<FrameSource> ending = fadesIn ? source.twin() : nullptr;

    const int64_t origin = -clip.framesBeforeStart();
    const int64_t resumed = part.playedUntil.value_or(origin);
    const int64_t endingFrame = clip.frameCount + part.firstFrame;
    const int64_t replays = source.hasHistory() ? part.firstFrame - resumed + (fadesIn ? endingFrame - origin : 0) : 0;
    const int64_t allRows = (replays + endFrame - part.firstFrame) * rowsPerFrame;
    int64_t rowsDone = 0;
    const auto count = [&](int rows) {
        rowsDone += rows;
        if (!progress) return;
        progress(static_cast<double>(rowsDone) / static_cast<double>(allRows),
                 std::max<int64_t>(rowsDone / rowsPerFrame - replays, 0));
    };
    replay(queue_, source, clip, resumed, part.firstFrame, [&] { count(rowsPerFrame); });
    if (ending) replay(queue_, *ending, clip, origin, endingFrame, [&] { count(rowsPerFrame); });

    const Job job{.quality = quality, .sink = sink, .part = part, .onDelivery = count};
    for (int64_t frame = part.firstFrame; frame < endFrame; ++frame) {
        const double share = clip.loopShare(clip.rate.secondsAt(frame));
        std::vector<Layer> layers = {{&source, clip.momentAt(frame), 1 - share}};
        if (share > 0) layers.push_back({ending.get(), clip.momentAt(clip.frameCount + frame), share});
        for (const Layer& layer : layers) layer.source->advance(queue_, layer.moment);
        drawFrame(job, layers);
    }
    deliver(job, 0);
}

void Renderer::renderFrame(FrameSource& source, const Moment& moment, const Quality& quality, FrameSink& sink) {
    const Job job{quality, sink};
    drawFrame(job, {{&source, withQuality(moment, quality)}});
    deliver(job, 0);
}

std::optional<int64_t> Renderer::firstFrameWithNan() const {
    if (queue_.nanMark() == 0) return std::nullopt;
    return UINT32_MAX - queue_.nanMark();
}

void Renderer::drawFrame(const Job& job, const std::vector<Layer>& layers) {
    const Moment& moment = layers.front().moment;
    const bool isSum = layers.size() > 1 || (job.places.size() > 1 && !layers.front().source->takesAllSamples());
    const Packer packer(job.sink.format(), moment.size,
                        isSum ? std::nullopt : std::optional(layers.front().source->alpha()), job.quality.dither);
    const int endRow = job.part.endRow.value_or(moment.size.height);
    const int rows = std::min(bandRows(queue_.device().info(), moment.size.width), endRow - job.part.firstRow);
    const size_t colorBytes = Size{moment.size.width, rows}.area() * sizeof(Color);
    if (!colors_ || colors_->size() < colorBytes) colors_ = queue_.device().createBuffer(colorBytes, Memory::Device);

    Delivery delivery;
    for (int row = job.part.firstRow; row < endRow; row += rows) {
        const Packer::Band band = {row, std::min(rows, endRow - row)};
        if (!delivery.onDevice) delivery = nextDelivery(job, packer.bytesFor(rows));
        drawBand(job, layers, band, isSum);
        packer.pack(queue_, colors_, band, moment.frame, delivery.onDevice);
        for (size_t guide = 0; guide < packer.guideCount(); ++guide) {
            layers.front().source->drawGuide(queue_, moment, tileOf(band, moment.size), colors_,
                                             static_cast<Guide>(guide));
            packer.packGuide(queue_, colors_, band, guide, delivery.onDevice);
        }
        delivery.rows += band.rows;
        if (packer.isPlanar() && row + rows < endRow) continue;

        delivery.packer = packer;
        delivery.ticket = delivery.onDevice == delivery.onHost
                              ? queue_.submit()
                              : queue_.submitSoon({delivery.onDevice, delivery.onHost, packer.bytesFor(delivery.rows)});
        pending_.push_back(std::exchange(delivery, {}));
    }
}

void Renderer::drawBand(const Job& job, const std::vector<Layer>& layers, Packer::Band band, bool isSum) {
    PixelTile tile = tileOf(band, layers.front().moment.size);
    tile.store = isSum ? PixelStore::FirstSample : PixelStore::AsIs;
    // What a screen would cut off must be cut off before it is averaged, or edges stay jagged.
    tile.ceiling = holdsLight(job.sink.format()) ? 1e15F : 1;
    static const std::vector<SamplePlace> middle(1);
    for (const Layer& layer : layers) {
        tile.alpha = layer.source->alpha();
        tile.nanMark = UINT32_MAX - std::clamp<int64_t>(layer.moment.frame, 0, UINT32_MAX - 1);
        const std::vector<SamplePlace>& places = layer.source->takesAllSamples() ? middle : job.places;
        tile.weight = static_cast<float>(layer.weight / static_cast<double>(places.size()));
        for (const SamplePlace& place : places) {
            tile.jitter = place.inPixel;
            layer.source->draw(queue_, momentOfSample(layer.moment, place), tile, colors_);
            tile.store = PixelStore::LaterSample;
        }
    }
}

Renderer::Delivery Renderer::nextDelivery(const Job& job, size_t bytes) {
    deliver(job, submissionsAhead);
    std::erase_if(spare_, [&](const Delivery& spare) { return spare.onHost->size() < bytes; });
    const auto free = std::ranges::find_if(spare_, [](const Delivery& spare) { return spare.loan.expired(); });
    if (free != spare_.end()) {
        Delivery reused{free->onDevice, free->onHost};
        spare_.erase(free);
        return reused;
    }
    Device& device = queue_.device();
    if (bytes > device.info().maxBufferBytes) {
        fail("a frame of {} MiB is too large for {}, whose limit is {} MiB", bytes >> 20, device.info().name,
             device.info().maxBufferBytes >> 20);
    }
    const std::shared_ptr<Buffer> onHost = device.createBuffer(bytes, Memory::Download);
    return {device.info().isGpu ? device.createBuffer(bytes, Memory::Device) : onHost, onHost};
}

void Renderer::deliver(const Job& job, WorkQueue::Ticket lag) {
    for (; !pending_.empty() && pending_.front().ticket + lag <= queue_.nextTicket(); pending_.pop_front()) {
        Delivery& oldest = pending_.front();
        queue_.wait(oldest.ticket);
        const auto loan = std::make_shared<std::shared_ptr<Buffer>>(oldest.onHost);
        oldest.loan = loan;
        const std::span<std::byte> packed = oldest.onHost->bytes().first(oldest.packer->bytesFor(oldest.rows));
        job.sink.lend(oldest.packer->tightened(packed), loan);
        if (job.onDelivery) job.onDelivery(oldest.rows);
        spare_.push_back(std::move(oldest));
    }
}

}  // namespace kiln
