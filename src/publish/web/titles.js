/* global element */
/* exported Titles */
"use strict";

/** Lettering over a canvas. It is real text, so it stays sharp and screen readers can read it. */
class Titles {
    /**
     * @param {HTMLElement} screen
     * @param {Title[]} titles
     */
    constructor(screen, titles) {
        this.titles = titles;
        this.layer = element("div", {className: "titles"});
        /** @type {Map<Title, HTMLElement>} */
        this.shown = new Map();
        if (titles.length > 0) screen.append(this.layer);
    }

    /** @param {Title} title */
    add({text, size, color, across, down, hasShadow, family, weight, isItalic}) {
        const place = `place-${2 * across}-${2 * down}`;
        const stack = this.layer.querySelector(`.${place}`)
            ?? this.layer.appendChild(element("div", {className: place}));
        const line = element("p", {className: hasShadow ? "shadowed" : ""}, text);
        Object.assign(line.style, {
            fontSize: `${size * 100}cqmin`,
            fontFamily: `${JSON.stringify(family)}, system-ui, sans-serif`,
            fontWeight: weight,
            fontStyle: isItalic ? "italic" : "normal",
            color: `rgb(${color.slice(0, 3).map((level) => level * 255).join(" ")} / ${color[3]})`,
        });
        return stack.appendChild(line);
    }

    /** @param {number} time */
    show(time) {
        for (const title of this.titles) {
            const {from, to, fade} = title;
            if (time < from || time >= to) {
                this.shown.get(title)?.remove();
                this.shown.delete(title);
                continue;
            }
            const line = this.shown.get(title) ?? this.add(title);
            this.shown.set(title, line);
            line.style.opacity = String(fade > 0 ? Math.min(time - from, to - time, fade) / fade : 1);
        }
    }
}
