/* exported element, parameterControls, showLevel */
"use strict";

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
function element(tag, properties = {}, ...children) {
    const made = document.createElement(tag);
    Object.assign(made, properties);
    made.append(...children);
    return made;
}

/**
 * Tells the style sheet how much of a slider's track to fill.
 * @param {HTMLInputElement} slider
 */
function showLevel(slider) {
    const [min, max] = [Number(slider.min), Number(slider.max)];
    slider.style.setProperty("--level", String((slider.valueAsNumber - min) / (max - min) || 0));
}

/**
 * @param {Parameter} parameter
 * @param {number[]} value Changed in place.
 * @param {number} lane
 */
function sliderFor(parameter, value, lane) {
    const {scalar, count} = parameter.type;
    const suffix = count > 1 ? `.${(parameter.isColor ? "rgba" : "xyzw")[lane]}` : "";
    const [name, label] = [parameter.name + suffix, parameter.label + suffix];
    const start = value[lane];
    if (scalar === "bool") {
        const box = element("input", {type: "checkbox", name, defaultChecked: start !== 0});
        box.addEventListener("input", () => (value[lane] = Number(box.checked)));
        return element("label", {title: parameter.description}, element("span", {}, label), box);
    }
    const [low, high] = parameter.range ?? [Math.min(0, 2 * start), Math.max(1, 2 * Math.abs(start))];
    const [min, max] = [String(Math.min(low, start)), String(Math.max(high, start))];
    const step = scalar === "float" ? "any" : "1";
    const slider = element("input", {type: "range", name, min, max, step, defaultValue: String(start)});
    const shown = () => String(Number(value[lane].toPrecision(3)));
    const output = element("output", {ariaHidden: "true"}, shown());
    slider.addEventListener("input", () => {
        value[lane] = slider.valueAsNumber;
        output.textContent = shown();
        showLevel(slider);
    });
    showLevel(slider);
    return element("label", {title: parameter.description}, element("span", {}, label), slider, output);
}

/**
 * @param {Parameter} parameter
 * @param {number[]} value Changed in place.
 */
function colorWellFor(parameter, value) {
    const byte = (/** @type {number} */ level) => Math.round(Math.max(0, Math.min(1, level)) * 255);
    const hex = value.slice(0, 3).map((level) => byte(level).toString(16).padStart(2, "0"));
    const well = element("input", {type: "color", name: parameter.name, defaultValue: `#${hex.join("")}`});
    well.addEventListener("input", () => {
        for (const lane of [0, 1, 2]) value[lane] = parseInt(well.value.slice(1 + 2 * lane, 3 + 2 * lane), 16) / 255;
    });
    return element("label", {title: parameter.description}, element("span", {}, parameter.label), well);
}

/**
 * @param {Parameter} parameter
 * @param {{value: number, label: string}[]} items
 * @param {number[]} value Changed in place.
 */
function menuFor(parameter, items, value) {
    const isListed = items.some((item) => item.value === value[0]);
    const options = (isListed ? items : [{value: value[0], label: String(value[0])}, ...items]).map((item) =>
        element("option", {value: String(item.value), defaultSelected: item.value === value[0]}, item.label));
    const menu = element("select", {name: parameter.name}, ...options);
    menu.addEventListener("input", () => (value[0] = Number(menu.value)));
    return element("label", {}, element("span", {}, parameter.label), menu);
}

/**
 * @param {Parameter} parameter
 * @param {number[]} value Set to 1, until a frame has been drawn.
 */
function eventButtonFor(parameter, value) {
    const button = element("button", {type: "button", name: parameter.name}, parameter.label);
    button.onclick = () => {
        value[0] = 1;
        button.dispatchEvent(new Event("input", {bubbles: true}));
    };
    return button;
}

/**
 * Controls that change a parameter's value in place. Arrays, matrices and what follows a signal have none.
 * @param {Parameter} parameter
 * @returns {HTMLElement[]}
 */
function controlsFor(parameter) {
    const {value, type} = parameter;
    if (!value || type.count !== type.rows) return [];
    if (parameter.menu) return [menuFor(parameter, parameter.menu, value)];
    if (parameter.isEvent) return [eventButtonFor(parameter, value)];
    if (parameter.isColor && type.rows >= 3) {
        const alpha = type.rows === 4 ? [sliderFor({...parameter, range: [0, 1]}, value, 3)] : [];
        return [colorWellFor(parameter, value), ...alpha];
    }
    return value.map((_, lane) => sliderFor(parameter, value, lane));
}

/**
 * In a chain, each stage's controls come under its name.
 * @param {Program} program
 * @returns {HTMLElement[]}
 */
function parameterControls({parameters, stages}) {
    return stages.flatMap(({name}, stage) => {
        const controls = parameters.filter((each) => each.stage === stage).flatMap(controlsFor);
        const isGroup = stages.length > 1 && controls.length > 0;
        return isGroup ? [element("p", {className: "group"}, `${stage + 1} ${name}`), ...controls] : controls;
    });
}
