/* global Player, Reveal, followSections, offerChapters, offerCopies, offerDownloads, playOneAtATime */
"use strict";

addEventListener("DOMContentLoaded", () => {
    for (const figure of document.querySelectorAll("figure")) {
        if (figure.dataset.program) new (figure.dataset.reveals ? Reveal : Player)(figure);
    }
    offerChapters();
    offerCopies();
    offerDownloads();
    followSections();
    playOneAtATime(() => Player.sounding?.sound(false));
});
