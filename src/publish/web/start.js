/* global Player, Reveal */
"use strict";

addEventListener("DOMContentLoaded", () => {
    for (const figure of document.querySelectorAll("figure")) {
        if (figure.dataset.program) new (figure.dataset.reveals ? Reveal : Player)(figure);
    }
    for (const button of document.querySelectorAll("button")) {
        const video = button.closest("section")?.querySelector("video");
        if (!video || !button.dataset.seconds) continue;
        button.onclick = () => {
            video.currentTime = Number(button.dataset.seconds);
            video.play().catch(() => {});
        };
    }
    // A stage's code opens at what is new in it.
    for (const listing of document.querySelectorAll("pre")) {
        listing.scrollTop = (listing.querySelector("mark")?.offsetTop ?? 0) - 18;
    }
    for (const video of document.querySelectorAll("video")) video.onplay = () => Player.sounding?.sound(false);
});
