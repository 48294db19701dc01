/* exported Speaker */
"use strict";

/** Plays a sound that is computed a block at a time, a little ahead, so that it follows the sliders. */
class Speaker {
    static blockWidth = 256;
    static blockRows = 16;
    static blockSamples = Speaker.blockWidth * Speaker.blockRows;
    // Long enough to outlast a slow frame. A hidden tab's timers run only once a second.
    static secondsAhead = {shown: 0.35, hidden: 2};

    /**
     * @param {number} rate
     * @param {(first: number) => Float32Array} compute Four numbers for each sample of a block: left and right first.
     * @param {number} loopSeconds 0 if it goes on for ever.
     */
    constructor(rate, compute, loopSeconds) {
        this.rate = rate;
        this.compute = compute;
        this.loopSamples = Math.round(loopSeconds * rate) || Infinity;
        this.context = new AudioContext({sampleRate: rate});
        /** @type {Set<AudioBufferSourceNode>} */
        this.queued = new Set();
        // The next sample to compute, and when it is heard, in samples of the context's clock.
        this.next = 0;
        this.heardAt = 0;
        this.timer = setInterval(() => this.fill(), 30);
    }

    /** @param {number} time */
    seek(time) {
        for (const node of this.queued) node.stop();
        this.next = Math.round(time * this.rate);
        this.heardAt = 0;
        this.fill();
    }

    /** Of what is being heard. */
    time() {
        const sample = this.next - this.heardAt + this.context.currentTime * this.rate;
        return Math.max(0, sample < 0 && this.loopSamples < Infinity ? sample + this.loopSamples : sample) / this.rate;
    }

    fill() {
        const {context, rate} = this;
        const ahead = Speaker.secondsAhead[document.hidden ? "hidden" : "shown"];
        const limit = (context.currentTime + ahead) * rate;
        while (this.heardAt < limit) {
            this.next %= this.loopSamples;
            const samples = this.compute(this.next);
            const length = Math.min(Speaker.blockSamples, this.loopSamples - this.next);
            const buffer = context.createBuffer(2, length, rate);
            for (const side of [0, 1]) {
                const channel = buffer.getChannelData(side);
                for (let i = 0; i < length; ++i) {
                    const value = samples[4 * i + side];
                    channel[i] = Number.isFinite(value) ? Math.max(-1, Math.min(1, value)) : 0;
                }
            }
            // After a start or a stall, there must be time to compute the next block too.
            const now = context.currentTime;
            if (this.heardAt <= now * rate) this.heardAt = Math.ceil((now + 0.05) * rate);
            const node = new AudioBufferSourceNode(context, {buffer});
            node.connect(context.destination);
            node.onended = () => this.queued.delete(node);
            node.start(this.heardAt / rate);
            this.queued.add(node);
            this.next += length;
            this.heardAt += length;
        }
    }

    close() {
        clearInterval(this.timer);
        this.context.close();
    }
}
