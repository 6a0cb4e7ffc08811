"use strict";

const element = (id) => document.getElementById(id);
const bytesOf = (base64) => Uint8Array.from(atob(base64), (c) => c.charCodeAt(0));
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

const data = element("images").dataset;
const [width, height, epsilon] = [data.width, data.height, data.epsilon].map(Number);
const size = width * height;
const palette = bytesOf(data.palette);
const sources = [...element("images").children]; // the reference comes first
const [stage, canvas] = [element("stage"), element("picture")];
const pickers = [element("first"), element("second")];
let side = 0;

// Planes of floats: red, green, blue and FLIP. page.cpp describes the packing.
async function unpack(source) {
  const stream = new Blob([bytesOf(source.textContent)]).stream();
  const response = new Response(stream.pipeThrough(new DecompressionStream("deflate")));
  const bytes = new Uint8Array(await response.arrayBuffer());
  const words = new Uint32Array(bytes.length / 2);
  for (let i = 0, value = 0; i < words.length; ++i) {
    value = (value + (bytes[i] << 8) + bytes[words.length + i]) & 0xffff;
    words[i] = value << 16;
  }
  return new Float32Array(words.buffer);
}
const unpacked = [];
const load = (index) => (unpacked[index] ??= unpack(sources[index]));

const srgb = Uint8ClampedArray.from({ length: 4096 }, (_, i) => {
  const linear = i / 4095;
  return 255 * (linear < 0.0031308 ? 12.92 * linear : 1.055 * linear ** (1 / 2.4) - 0.055);
});

function paintLevel(out, at, level) {
  const first = 3 * Math.round(255 * clamp(level, 0, 1));
  for (let c = 0; c < 3; ++c) out[at + c] = palette[first + c];
}

function paintSigned(out, at, level) {
  const [red, blue] = [clamp(2 * level - 1, 0, 1), clamp(1 - 2 * level, 0, 1)];
  out[at] = 255 - 222 * blue - 77 * red;
  out[at + 1] = 255 - 153 * blue - 231 * red;
  out[at + 2] = 255 - 83 * blue - 212 * red;
}

// A map turns pixel i of x and of the reference r into a level from 0 to 1. Exposure is its gain.
const maps = {
  relmse: {
    paint: paintLevel,
    ends: [1e-4, 1],
    level(x, r, i, gain) {
      let sum = 0;
      for (let at = i; at < 3 * size; at += size) sum += (x[at] - r[at]) ** 2 / (r[at] ** 2 + epsilon);
      return 1 + Math.log10((gain * sum) / 3) / 4;
    },
  },
  flip: { paint: paintLevel, ends: [0, 1], level: (x, r, i, gain) => gain * (x[3 * size + i] ?? 0) },
  difference: {
    paint: paintSigned,
    ends: [-0.1, 0.1],
    level(x, r, i, gain) {
      let sum = 0;
      for (let at = i; at < 3 * size; at += size) sum += x[at] - r[at];
      return 0.5 + (5 * gain * sum) / 3;
    },
  },
};

function fill(target, paint) {
  const pixels = new ImageData(target.width, target.height);
  pixels.data.fill(255);
  for (let i = 0; i < target.width * target.height; ++i) paint(pixels.data, i);
  target.getContext("2d").putImageData(pixels, 0, 0);
}

function showScale(map, gain) {
  if (!map) return element("scale").replaceChildren();
  const bar = Object.assign(document.createElement("canvas"), { width: 256, height: 1 });
  fill(bar, (out, i) => map.paint(out, 4 * i, i / 255));
  const [low, high] = map.ends.map((end) => Number((end / gain).toPrecision(2)).toString());
  element("scale").replaceChildren(low, bar, high, map === maps.relmse ? " (logarithmic)" : "");
}

let latest = 0;
let current = null;
async function draw() {
  const turn = ++latest;
  const index = pickers[side].selectedIndex;
  const [x, r] = await Promise.all([load(index), load(0)]);
  if (turn !== latest) return;
  current = x;
  const stops = Number(element("exposure").value);
  const gain = 2 ** stops;
  const map = maps[element("mode").value];
  fill(canvas, (out, i) => {
    if (map) return map.paint(out, 4 * i, map.level(x, r, i, gain));
    for (let c = 0; c < 3; ++c) {
      out[4 * i + c] = srgb[Math.round(4095 * clamp(gain * x[c * size + i], 0, 1))];
    }
  });
  showScale(map, gain);
  element("stops").textContent = (stops > 0 ? "+" : "") + stops;
  element("shown").textContent = `${"AB"[side]}: ${sources[index].dataset.name}`;
}

function show(newSide) {
  side = newSide;
  draw();
}

const view = { x: 0, y: 0, scale: 1 };
function place(x, y, scale) {
  Object.assign(view, { x, y, scale });
  canvas.style.transform = `translate(${x}px, ${y}px) scale(${scale})`;
  element("zoom").textContent = `${Math.round(100 * scale)}%`;
}

function zoom(factor, x = stage.clientWidth / 2, y = stage.clientHeight / 2) {
  const change = clamp(view.scale * factor, 1 / 16, 128) / view.scale;
  place(x - (x - view.x) * change, y - (y - view.y) * change, view.scale * change);
}

// A whole number, where there is room, keeps all pixels one size.
function fit() {
  const room = Math.min(stage.clientWidth / width, stage.clientHeight / height);
  const scale = room < 1 ? room : Math.floor(room);
  const margin = (outer, inner) => Math.round((outer - scale * inner) / 2);
  place(margin(stage.clientWidth, width), margin(stage.clientHeight, height), scale);
}

function onStage(event) {
  const box = stage.getBoundingClientRect();
  return [event.clientX - box.left, event.clientY - box.top];
}

function showPixel(event) {
  const [left, top] = onStage(event);
  const [x, y] = [left - view.x, top - view.y].map((value) => Math.floor(value / view.scale));
  const inside = current && x >= 0 && x < width && y >= 0 && y < height;
  const values = inside && [0, 1, 2].map((c) => current[c * size + y * width + x].toPrecision(3));
  element("pixel").textContent = inside
    ? `${x + Number(data.left)}, ${y + Number(data.top)}: ${values.join("  ")}`
    : "";
}

Object.assign(canvas, { width, height });
pickers.forEach((picker, own) => {
  for (const source of sources) picker.add(new Option(source.dataset.name));
  picker.selectedIndex = own === 0 ? 1 : 0;
  picker.onchange = () => show(own);
});
element("flip").onclick = () => show(1 - side);
element("mode").onchange = element("exposure").oninput = draw;
element("zoom-in").onclick = () => zoom(2);
element("zoom-out").onclick = () => zoom(1 / 2);
element("fit").onclick = fit;

stage.onpointerdown = (event) => stage.setPointerCapture(event.pointerId);
stage.onpointermove = (event) => {
  if (event.buttons) place(view.x + event.movementX, view.y + event.movementY, view.scale);
  showPixel(event);
};
// Until the picture is clicked, the wheel scrolls the page.
stage.onwheel = (event) => {
  if (document.activeElement !== stage) return;
  event.preventDefault();
  zoom(event.deltaY < 0 ? 1.25 : 0.8, ...onStage(event));
};
stage.onkeydown = (event) => {
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (event.ctrlKey || event.metaKey || (!step && event.key.toLowerCase() !== "f")) return;
  event.preventDefault();
  if (!step) return show(1 - side);
  pickers[side].selectedIndex = clamp(pickers[side].selectedIndex + step, 0, sources.length - 1);
  draw();
};

fit();
draw();
