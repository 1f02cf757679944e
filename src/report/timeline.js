"use strict";
// Draws what timeline_data.c writes. Its lists are flat, with five numbers to an item.
const data = JSON.parse(document.getElementById("data").textContent);
const canvas = document.getElementById("timeline");
const pen = canvas.getContext("2d");
const colors = [...document.querySelectorAll(".activity")].map((key) => key.dataset.color);
const activities = [...document.querySelectorAll(".activity")].map((key) => key.textContent);
const rows = Math.ceil(data.ranks / data.ranksPerRow);
const LEFT = 40 + 8 * String(data.ranks).length, TOP = 24;
const MOST_ARROWS_IN_VIEW = 2500, MOST_STEPS_IN_VIEW = 300, RED = "#e0002a";
const rowHeight = Math.max(1, Math.min(28, Math.floor(560 / rows)));
const rowGap = rowHeight > 5 ? 2 : 0;
let from = 0, to = data.ticks, grabbed = null;
// Read once a drawing: asking the page for it at each of millions of slices takes seconds.
let plotWidth = 0;

const xOf = (tick) => LEFT + (tick - from) / (to - from) * plotWidth;
const tickAt = (x) => from + (x - LEFT) / plotWidth * (to - from);
const yOf = (rank) => TOP + (Math.floor(rank / data.ranksPerRow) + 0.5) * rowHeight;
const isOn = (id) => document.getElementById(id).checked;

function timeText(ticks, digits = 4) {
    const seconds = ticks / data.ticks * data.seconds;
    const [scale, unit] = [[1, "s"], [1e-3, "ms"], [1e-6, "us"]].find(([least]) => seconds >= 0.99999 * least) || [1e-9, "ns"];
    return `${Number((seconds / scale).toPrecision(digits))} ${seconds > 0 ? unit : "s"}`;
}

function each(list, visit) {
    for (let at = 0; at < list.length; at += 5)
        visit(list[at], list[at + 1], list[at + 2], list[at + 3], list[at + 4]);
}

// Each pixel gets the mean colour of what it covers, so that short calls are not lost.
function drawRows() {
    const width = plotWidth, sums = new Float32Array(rows * width * 4);
    const channels = colors.map((color) => [1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16)));
    const cover = (row, start, end, activity, weight) => {
        const left = Math.max(0, xOf(start) - LEFT), right = Math.min(width, xOf(end) - LEFT);
        for (let x = Math.floor(left); x < right; x++) {
            const share = weight * (Math.min(right, x + 1) - Math.max(left, x)), at = 4 * (row * width + x);
            for (let channel = 0; channel < 3; channel++)
                sums[at + channel] += share * (255 - channels[activity][channel]);
        }
    };
    each(data.calls || [], (rank, start, end, activity) => cover(rank, start, end, activity, 1));
    (data.slices || []).forEach((letters, row) => {
        const length = data.ticks / letters.length;
        for (let at = Math.floor(from / length); at < letters.length && at * length < to; at++) {
            const code = letters.charCodeAt(at) - 97, computing = code % data.levels / (data.levels - 1);
            if (code < 0)
                continue;
            cover(row, at * length, (at + 1) * length, 0, computing);
            cover(row, at * length, (at + 1) * length, 1 + Math.floor(code / data.levels), 1 - computing);
        }
    });
    const image = document.createElement("canvas");
    Object.assign(image, {width, height: rows});
    image.getContext("2d").putImageData(new ImageData(Uint8ClampedArray.from(sums, (sum) => 255 - sum), width), 0, 0);
    pen.imageSmoothingEnabled = false;
    for (let row = 0; row < rows; row++)
        pen.drawImage(image, 0, row, width, 1, LEFT, TOP + row * rowHeight + rowGap / 2, width, rowHeight - rowGap);
}

// Returns how many are in view.
function drawArrows(list, color, width, most, isShown = () => true) {
    let count = 0;
    pen.beginPath();
    each(list, (sender, start, receiver, end) => {
        if (end >= from && start <= to && isShown(sender, receiver) && ++count <= most) {
            pen.moveTo(xOf(start), yOf(sender));
            pen.lineTo(xOf(end), yOf(receiver));
        }
    });
    Object.assign(pen, {strokeStyle: color, lineWidth: width});
    if (count <= most)
        pen.stroke();
    return count;
}

function drawAxes() {
    pen.clearRect(0, 0, LEFT, canvas.height);
    Object.assign(pen, {fillStyle: "#222", font: "12px Helvetica, Arial, sans-serif", textAlign: "right"});
    for (let row = 0; row < rows; row += Math.ceil(18 / rowHeight))
        pen.fillText(`rank ${row * data.ranksPerRow}`, LEFT - 6, yOf(row * data.ranksPerRow) + 4);
    const perSecond = data.ticks / data.seconds, rough = (to - from) / perSecond / plotWidth * 110;
    const power = 10 ** Math.floor(Math.log10(rough));
    const step = [1, 2, 5, 10].find((factor) => factor * power >= rough) * power * perSecond;
    pen.textAlign = "left";
    for (let tick = Math.ceil(from / step) * step; xOf(tick) < LEFT + plotWidth - 50; tick += step) {
        pen.fillRect(xOf(tick), TOP - 16, 1, 15);
        pen.fillText(timeText(tick, 10), xOf(tick) + 4, TOP - 7);
    }
}

function draw() {
    const height = TOP + rows * rowHeight + 6, scale = window.devicePixelRatio;
    canvas.style.height = `${height}px`;
    plotWidth = canvas.clientWidth - LEFT;
    Object.assign(canvas, {width: canvas.clientWidth * scale, height: height * scale});
    pen.scale(scale, scale);
    drawRows();
    const arrows = isOn("messages") ? drawArrows(data.messages, "rgba(0, 0, 0, 0.45)", 0.8, MOST_ARROWS_IN_VIEW) : 0;
    // A dense path would hide the rows, so it then shows only where it stays.
    if (isOn("path") && drawArrows(data.path, RED, 2.5, MOST_STEPS_IN_VIEW) > MOST_STEPS_IN_VIEW)
        drawArrows(data.path, RED, Math.max(2, rowHeight / 5), Infinity, (sender, receiver) => sender === receiver);
    drawAxes();
    document.getElementById("range").textContent = `${timeText(from, 6)} to ${timeText(to, 6)}` +
        (arrows > MOST_ARROWS_IN_VIEW ? "; zoom in to see messages" : "");
}

function show(start, length) {
    length = Math.min(data.ticks, Math.max(1000, length));
    from = Math.max(0, Math.min(data.ticks - length, start));
    to = from + length;
    draw();
}

function zoom(factor, tick = (from + to) / 2) {
    show(tick - (tick - from) * factor, (to - from) * factor);
}

function describe(event) {
    const row = Math.floor((event.offsetY - TOP) / rowHeight), tick = tickAt(event.offsetX);
    const last = Math.min(data.ranks, (row + 1) * data.ranksPerRow) - 1;
    let text = `${data.ranksPerRow > 1 ? `Ranks ${row * data.ranksPerRow} to` : "Rank"} ${last} at ${timeText(tick)}`;
    each(data.calls || [], (rank, start, end, activity, name) => {
        if (rank === row && start <= tick && tick < end)
            text += `: ${data.names[name]}, ${timeText(end - start)} (${activities[activity].toLowerCase()})`;
    });
    document.getElementById("pointed").textContent = row >= 0 && row < rows && tick >= from ? text : "";
}

canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    zoom(event.deltaY > 0 ? 1.4 : 1 / 1.4, tickAt(event.offsetX));
});
canvas.onpointerdown = (event) => {
    grabbed = tickAt(event.offsetX);
    canvas.setPointerCapture(event.pointerId);
};
canvas.onpointerup = () => grabbed = null;
canvas.onpointermove = (event) =>
    grabbed === null ? describe(event) : show(from + grabbed - tickAt(event.offsetX), to - from);
document.getElementById("in").onclick = () => zoom(0.4);
document.getElementById("out").onclick = () => zoom(2.5);
document.getElementById("earlier").onclick = () => show(from - (to - from) / 2, to - from);
document.getElementById("later").onclick = () => show(from + (to - from) / 2, to - from);
document.getElementById("whole").onclick = () => show(0, data.ticks);
document.getElementById("messages").onchange = document.getElementById("path").onchange = window.onresize = draw;
draw();
