/* global element */
/* exported followSections, offerChapters, offerCopies, offerDownloads, playOneAtATime */
"use strict";

// What an episode's page does besides running shaders. It is all readable without any of this.

/**
 * @param {HTMLVideoElement} video
 * @param {string} event
 */
function videoEvent(video, event) {
    return new Promise((resolve, reject) => {
        video.addEventListener(event, resolve, {once: true});
        video.addEventListener("error", reject, {once: true});
    });
}

/**
 * @param {HTMLVideoElement} video
 * @param {number} seconds
 */
async function playFrom(video, seconds) {
    // Phones allow playing only in answer to the click itself.
    video.play().catch(() => {});
    if (video.readyState < video.HAVE_METADATA) await videoEvent(video, "loadedmetadata");
    const {seekable} = video;
    // A server without Range requests cannot give part of a file, so the whole is fetched.
    if ((seekable.length === 0 || seekable.end(seekable.length - 1) < seconds) && video.src.startsWith("http")) {
        video.src = URL.createObjectURL(await (await fetch(video.src)).blob());
        video.load();
        await videoEvent(video, "loadedmetadata");
    }
    video.currentTime = seconds;
    await video.play();
}

function offerChapters() {
    for (const button of document.querySelectorAll("button")) {
        const video = button.closest("section")?.querySelector("video");
        // If it cannot play, the video's own controls show that.
        const play = () => video && playFrom(video, Number(button.dataset.seconds)).catch(() => {});
        if (button.dataset.seconds) button.onclick = play;
    }
}

function offerCopies() {
    for (const listing of document.querySelectorAll("pre")) {
        // A stage's code opens at what is new in it.
        listing.scrollTop = (listing.querySelector("mark")?.offsetTop ?? 0) - 18;
        const select = () => getSelection()?.selectAllChildren(listing);
        listing.onkeydown = (event) => {
            if (event.key !== "a" || !(event.ctrlKey || event.metaKey)) return;
            event.preventDefault();
            select();
        };
        const button = element("button", {type: "button", className: "copy", ariaLive: "polite"}, "Copy");
        button.onclick = async () => {
            try {
                await navigator.clipboard.writeText(listing.textContent ?? "");
                button.textContent = "Copied";
            } catch {
                // Only secure sites may write to the clipboard.
                select();
                button.textContent = "Selected: press Ctrl+C";
            }
        };
        button.onblur = () => (button.textContent = "Copy");
        listing.closest(".listing")?.querySelector("figcaption")?.append(button);
    }
}

/** From file://, a browser opens a linked file and does not save it. It does save a data URL. */
function offerDownloads() {
    if (location.protocol !== "file:") return;
    for (const link of document.querySelectorAll("a")) {
        if (!link.hasAttribute("download")) continue;
        const url = link.getAttribute("href") ?? "";
        const contents = document.querySelector(`script[data-file="${CSS.escape(url)}"]`)?.textContent;
        if (contents) Object.assign(link, {download: decodeURIComponent(url), href: contents});
        // A video is too large to carry twice, and it is already on this disk.
        else if (url.endsWith(".mp4")) link.textContent = "Open the video";
    }
}

/** Marks the link to the section that is being read, and keeps that link in view. */
function followSections() {
    const bar = document.querySelector("nav.sections");
    if (!bar) return;
    const links = [...bar.querySelectorAll("a")];
    const topOf = (/** @type {HTMLAnchorElement} */ link) =>
        document.getElementById(link.hash.slice(1))?.getBoundingClientRect().top ?? Infinity;
    const mark = () => {
        const current = links.filter((link) => topOf(link) < innerHeight / 3).pop();
        if (current?.hasAttribute("aria-current")) return;
        for (const link of links) link.removeAttribute("aria-current");
        current?.setAttribute("aria-current", "location");
        if (current) bar.scrollLeft = current.offsetLeft - (bar.clientWidth - current.offsetWidth) / 2;
    };
    addEventListener("scroll", mark, {passive: true});
    mark();
}

/** @param {() => void} silenceShaders */
function playOneAtATime(silenceShaders) {
    const videos = [...document.querySelectorAll("video")];
    for (const video of videos) {
        video.onplay = () => {
            silenceShaders();
            for (const other of videos) if (other !== video) other.pause();
        };
    }
}
