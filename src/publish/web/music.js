/* exported Soundtrack, beatAt, levelAt, lastOf */
"use strict";

/**
 * The index of the last of these rising times that is not after `time`, or -1.
 * @param {number[]} times
 * @param {number} time
 */
function lastOf(times, time) {
    let [low, high] = [0, times.length];
    while (low < high) {
        const middle = (low + high) >> 1;
        if (times[middle] <= time) low = middle + 1;
        else high = middle;
    }
    return low - 1;
}

/**
 * As Track::valueOf.
 * @param {Music} music
 * @param {string} band
 * @param {number} time
 */
function levelAt(music, band, time) {
    const bytes = ((music.decoded ??= {})[band] ??= atob(music.levels[band]));
    const frame = Math.floor(time * music.rate);
    const [before, after] = [frame, frame + 1].map((index) => (bytes.charCodeAt(index) || 0) / 255);
    return before + (after - before) * (time * music.rate - frame);
}

/**
 * As Rhythm::beatAt.
 * @param {Music} music
 * @param {number} time
 */
function beatAt({beats, secondsPerBeat}, time) {
    const last = lastOf(beats, time);
    if (last < 0) return (time - beats[0]) / secondsPerBeat;
    return last + (time - beats[last]) / (last + 1 < beats.length ? beats[last + 1] - beats[last] : secondsPerBeat);
}

/** Plays a recorded track. A Player uses it as it does a Speaker. */
class Soundtrack {
    /** @param {string} id Of the element that holds the track's URL. */
    constructor(id) {
        this.audio = new Audio(document.getElementById(id)?.textContent ?? "");
        this.audio.loop = true;
        this.audio.play().catch((error) => {
            if (error.name !== "AbortError") console.warn("The soundtrack cannot play:", error);
        });
    }

    /** @param {number} time */
    seek(time) {
        this.audio.currentTime = time;
    }

    time() {
        return this.audio.currentTime;
    }

    close() {
        this.audio.pause();
    }
}
