/* exported Sharpness */
"use strict";

/** The share of the screen's resolution to draw at: lower while frames are slow, and higher when they are quick. */
class Sharpness {
    share = 1;
    slowFrames = 0;
    quickSeconds = 0;
    // It doubles whenever a step up proves too slow, so that the picture does not keep changing.
    patience = 0.5;
    hasJustRisen = false;

    /** @param {number} seconds How long the last frame took. */
    note(seconds) {
        const isSlow = seconds > 1 / 20;
        this.slowFrames = isSlow ? this.slowFrames + 1 : 0;
        this.quickSeconds = isSlow ? 0 : this.quickSeconds + seconds;
        if (this.slowFrames >= 4) {
            if (this.hasJustRisen) this.patience *= 2;
            this.step(0.7);
        } else if (this.quickSeconds > this.patience) {
            this.step(1 / 0.7);
        }
    }

    /** @param {number} factor */
    step(factor) {
        this.hasJustRisen = factor > 1 && this.share < 1;
        this.share = Math.min(Math.max(this.share * factor, 0.25), 1);
        this.slowFrames = this.quickSeconds = 0;
    }
}
