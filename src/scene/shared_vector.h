#pragma once

#include <cstring>
#include <memory>
#include <span>
#include <vector>

namespace kiln::scene {

// A vector in chunks, which copies share until one of them writes. So a copy with a few changes is cheap to make, and
// cheap to tell from its original. Items have no padding.
template <typename Item>
class SharedVector {
public:
    static constexpr size_t chunkLength = 512;

    size_t size() const { return size_; }
    const Item& operator[](size_t index) const { return (*chunks_[index / chunkLength])[index % chunkLength]; }

    void add(const Item& item) {
        if (size_ % chunkLength == 0) chunks_.push_back(std::make_shared<Chunk>());
        if (size_ >= chunkLength) chunks_.back()->reserve(chunkLength);
        ownChunk(size_++ / chunkLength).push_back(item);
    }

    void set(size_t index, const Item& item) {
        if (!isSame(std::span(&item, 1), std::span(&(*this)[index], 1)))
            ownChunk(index / chunkLength)[index % chunkLength] = item;
    }

    size_t chunkCount() const { return chunks_.size(); }
    std::span<const Item> chunk(size_t number) const { return *chunks_[number]; }

    // `other` is as long.
    bool hasSameChunk(const SharedVector& other, size_t number) const {
        return chunks_[number] == other.chunks_[number] || isSame(chunk(number), other.chunk(number));
    }

    // The indices at which it differs from `other`, which is as long.
    std::vector<size_t> differences(const SharedVector& other) const {
        std::vector<size_t> indices;
        for (size_t number = 0; number < chunks_.size(); ++number) {
            if (hasSameChunk(other, number)) continue;
            for (size_t at = 0; at < chunk(number).size(); ++at) {
                if (!isSame(chunk(number).subspan(at, 1), other.chunk(number).subspan(at, 1)))
                    indices.push_back(number * chunkLength + at);
            }
        }
        return indices;
    }

private:
    using Chunk = std::vector<Item>;

    static bool isSame(std::span<const Item> a, std::span<const Item> b) {
        return std::memcmp(std::as_bytes(a).data(), std::as_bytes(b).data(), a.size_bytes()) == 0;
    }

    Chunk& ownChunk(size_t number) {
        if (chunks_[number].use_count() > 1) chunks_[number] = std::make_shared<Chunk>(*chunks_[number]);
        return *chunks_[number];
    }

    std::vector<std::shared_ptr<Chunk>> chunks_;
    size_t size_ = 0;
};

}  // namespace kiln::scene
