// Draws the plots of plot.hpp, which plot_json.cpp has written into the page, with plotly.js.
"use strict";

const { plots, coasts } = JSON.parse(document.getElementById("data").textContent);
const figures = [...document.querySelectorAll("figure")];
const day = 86400e3; // ms
const ink = "#1d2329";
// ColorBrewer's RdBu, from blue to red.
const diverging = ["#2166ac", "#67a9cf", "#d1e5f0", "#f7f7f7", "#fddbc7", "#ef8a62", "#b2182b"].map((c, i) => [i / 6, c]);

// plotly.js reads tags and entities in every string.
const plain = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
const along = (axis, values) => (axis.isTime ? values.map((s) => new Date(1000 * s).toISOString().slice(0, 19)) : values);
const isLying = (plot) => plot.y.categories.length > 0;
// Degrees of longitude that are as long as one of latitude, at the middle of a map.
const stretchOf = (map) => 1 / Math.max(Math.cos(((map.south + map.north) * Math.PI) / 360), 0.15);
// Degrees of latitude that the key's arrow is long.
const keyLength = (map) => 0.065 * Math.max((map.east - map.west) / stretchOf(map), map.north - map.south);

const valuesOf = (layers, ...lists) => layers.flatMap((layer) => lists.flatMap((list) => layer[list] ?? [])).filter((v) => v !== null);

// A range that holds the values, with margins as shares of it.
function padded(values, below, above) {
  const [least, most] = [Math.min, Math.max].map((pick) => values.reduce((a, b) => pick(a, b), values[0]));
  return [least - below * (most - least), most + above * (most - least)];
}

// Collects lines that one trace draws, with breaks between them.
class Path {
  x = [];
  y = [];
  add(points) {
    for (const [x, y] of [...points, [null, null]]) {
      this.x.push(x);
      this.y.push(y);
    }
  }
  trace(more) {
    return { x: this.x, y: this.y, mode: "lines", hoverinfo: "skip", showlegend: false, ...more };
  }
}

function band(layer, x) {
  const path = new Path();
  let run = [];
  for (let i = 0; i <= x.length; i++) {
    if (i < x.length && layer.lo[i] !== null && layer.hi[i] !== null) {
      run.push(i);
    } else if (run.length > 0) {
      path.add([...run.map((j) => [x[j], layer.hi[j]]), ...run.reverse().map((j) => [x[j], layer.lo[j]])]);
      run = [];
    }
  }
  return path.trace({ fill: "toself", fillcolor: `${layer.colour}30`, line: { width: 0 }, legendgroup: layer.name });
}

function errorBars(layer, values) {
  const to = (ends) => ends.map((end, i) => (end === null ? null : Math.abs(end - values[i])));
  return { array: to(layer.hi), arrayminus: to(layer.lo), color: layer.mark === "bars" ? ink : layer.colour, thickness: 1.2 };
}

// Arrows keep their true azimuth and one scale across the map. Strokes stop at twice the key.
function vectors(layer, plot, common) {
  const stretch = stretchOf(plot.map);
  const size = keyLength(plot.map) / plot.key.size;
  const [shafts, ellipses] = [new Path(), new Path()];
  layer.x.forEach((lon, i) => {
    const at = (east, north) => [lon + east * size * stretch, layer.y[i] + north * size];
    const [e, n] = [layer.east[i], layer.north[i]];
    const length = Math.hypot(e, n) || 1;
    if (layer.mark === "strokes") {
      const half = Math.min(1, (2 * plot.key.size) / length) / 2;
      return shafts.add([at(-e * half, -n * half), at(e * half, n * half)]);
    }
    const head = Math.min(0.35, (0.2 * plot.key.size) / length);
    const barb = (side) => at(e - head * (e + 0.4 * side * n), n - head * (n - 0.4 * side * e));
    shafts.add([at(0, 0), at(e, n), barb(1), at(e, n), barb(-1)]);
    if (!layer.eastError?.[i] || !layer.northError[i]) return;
    const [se, sn, r] = [2.4477 * layer.eastError[i], 2.4477 * layer.northError[i], layer.correlation[i] ?? 0]; // 95%
    const turns = Array.from({ length: 21 }, (_, k) => (k * Math.PI) / 10);
    ellipses.add(turns.map((t) => at(e + se * Math.cos(t), n + sn * (r * Math.cos(t) + Math.sqrt(1 - r * r) * Math.sin(t)))));
  });
  const { name, legendgroup, showlegend } = common;
  const width = layer.mark === "strokes" ? 1.6 : 1.1;
  const text = layer.x.map((_, i) => `${common.text?.[i] ?? ""} east ${layer.east[i]}, north ${layer.north[i]}`);
  return [
    ellipses.trace({ legendgroup, line: { color: `${layer.colour}60`, width: 0.6, simplify: false } }),
    shafts.trace({ name, legendgroup, showlegend, line: { color: layer.colour, width, simplify: false } }),
    { ...common, text, showlegend: false, mode: "markers", marker: { size: 2, color: layer.colour } },
  ];
}

function tracesOf(layer, plot) {
  const x = along(plot.x, layer.x);
  const common = { x, y: layer.y, name: plain(layer.name), legendgroup: layer.name, showlegend: layer.inLegend };
  common.text = layer.labels?.map(plain);
  const line = { color: layer.colour, width: x.length > 400 ? 1.1 : 1.8, dash: layer.looksAhead ? "dot" : "solid" };
  switch (layer.mark) {
    case "field": {
      const z = layer.y.map((_, row) => layer.value.slice(row * x.length, (row + 1) * x.length));
      return [{ ...common, type: "heatmap", z, coloraxis: "coloraxis", hoverongaps: false, hoverinfo: "x+y+z" }];
    }
    case "arrows":
    case "strokes":
      return vectors(layer, plot, common);
    case "steps":
      return [{ ...common, mode: "lines", line: { ...line, shape: "hvh" } }];
    case "bars": {
      const marker = { color: layer.colour, line: { width: 0 }, pattern: { shape: layer.looksAhead ? "/" : "" } };
      const bars = { ...common, type: "bar", marker, textposition: "outside", cliponaxis: false, constraintext: "none" };
      if (plot.x.isTime) bars.width = (layer.hanging ? 1 : 0.6) * day;
      if (layer.lo) Object.assign(bars, { error_y: errorBars(layer, layer.y), marker: { color: `${layer.colour}b8` } });
      return [{ ...bars, orientation: isLying(plot) ? "h" : "v", yaxis: layer.hanging ? "y2" : "y" }];
    }
    case "points": {
      const crowded = x.length > 500;
      const marker = { color: layer.colour, size: crowded ? 4 : 7, symbol: layer.looksAhead ? "circle-open" : "circle" };
      if (x.length > 100 && !plot.map) marker.opacity = 0.6;
      if (plot.layers[0].mark === "field") Object.assign(marker, { size: crowded ? 2 : 4, line: { color: "#fff", width: crowded ? 0 : 0.7 } });
      if (layer.value) {
        Object.assign(marker, { color: layer.value, coloraxis: "coloraxis", size: crowded ? 5 : 11 });
        marker.line = { color: ink, width: crowded ? 0 : 0.5 };
        common.text = layer.value.map((value, i) => `${common.text?.[i] ?? ""} ${value}`);
      }
      const points = { ...common, mode: "markers", marker };
      if (layer.lo) points[isLying(plot) ? "error_x" : "error_y"] = errorBars(layer, isLying(plot) ? layer.x : layer.y);
      return [points];
    }
    default: {
      const trace = { ...common, mode: layer.mark === "line" ? "lines" : "lines+markers", line, marker: { size: 5 } };
      if (!layer.lo) return [trace];
      return x.length === 1 ? [{ ...trace, error_y: errorBars(layer, layer.y) }] : [band(layer, x), trace];
    }
  }
}

function axisOf(axis) {
  const made = { title: { text: plain(axis.label), standoff: 6 }, type: axis.isTime ? "date" : "linear", automargin: true };
  Object.assign(made, { showline: true, linecolor: "#8a949e", ticks: "outside", ticklen: 4, gridcolor: "#edf0f2" });
  Object.assign(made, { zeroline: false, rangemode: axis.fromZero ? "tozero" : "normal", exponentformat: "power", minexponent: 5 });
  if (axis.most !== null) made.range = [0, axis.most];
  if (axis.categories.length === 0) return made;
  const ticks = { tickvals: axis.categories.map((_, i) => i), ticktext: axis.categories.map(plain) };
  return { ...made, ...ticks, showgrid: false, range: [-0.6, axis.categories.length - 0.4] };
}

// A map's frame, coast and arrow key.
function frameMap(plot, layout, traces, width) {
  const { map, key } = plot;
  const stretch = stretchOf(map);
  Object.assign(layout.xaxis, { range: [map.west, map.east], constrain: "domain", mirror: true });
  Object.assign(layout.yaxis, { range: [map.south, map.north], constrain: "domain", mirror: true, scaleanchor: "x", scaleratio: stretch });
  const coloured = plot.layers.some((layer) => layer.value);
  const aspect = ((map.north - map.south) * stretch) / (map.east - map.west);
  layout.height = 125 + Math.min(Math.max(aspect * (width - (coloured ? 140 : 70)), 110), 560);
  const coast = { ...coasts[map.coast], mode: "lines", hoverinfo: "skip", showlegend: false };
  const onField = plot.layers[0]?.mark === "field";
  const pens = onField ? [{ color: "#ffffffb0", width: 1.8 }, { color: ink, width: 0.7 }] : [{ color: "#8a949e", width: 0.8 }];
  traces.splice(onField ? 1 : 0, 0, ...pens.map((line) => ({ ...coast, line })));
  if (!key.unit) return;
  layout.margin.t += 16;
  layout.height += 16;
  const tail = map.west + 0.01 * (map.east - map.west);
  const tip = { x: tail + keyLength(map) * stretch, y: 1, yref: "y domain", yanchor: "middle", yshift: 10 };
  const arrowhead = plot.layers.some((layer) => layer.mark === "arrows") ? 2 : 0;
  layout.annotations.push(
    { ...tip, ax: tail, ay: 0, axref: "x", text: "", arrowhead, arrowwidth: 1.5, arrowcolor: ink },
    { ...tip, xanchor: "left", xshift: 3, showarrow: false, text: `${key.size} ${plain(key.unit)}` },
  );
}

function draw(figure) {
  const plot = plots[figures.indexOf(figure)];
  const area = figure.querySelector(".plot");
  const width = area.clientWidth;
  const traces = plot.layers.flatMap((layer) => tracesOf(layer, plot));
  const named = plot.layers.filter((layer) => layer.inLegend);
  const legendLines = Math.ceil(named.reduce((sum, layer) => sum + 50 + 7 * layer.name.length, 0) / (width - 80));
  const layout = {
    title: { text: plain(plot.title), font: { size: 14, weight: 600 }, x: 0, xref: "container", xanchor: "left", pad: { l: 4 } },
    font: { family: "Helvetica Neue, Arial, sans-serif", size: 12, color: ink },
    height: isLying(plot) ? 110 + 26 * plot.y.categories.length : plot.equalScales ? Math.min(width + 20, 520) : 300,
    margin: { l: 58, r: 14, t: 34, b: plot.x.isTime ? 30 : 44 },
    xaxis: axisOf(plot.x),
    yaxis: axisOf(plot.y),
    showlegend: named.length > 0,
    legend: { orientation: "h", x: 0, y: 0, yref: "container", yanchor: "bottom", tracegroupgap: 0 },
    barmode: "overlay",
    hovermode: plot.x.isTime ? "x" : "closest",
    hoverlabel: { namelength: -1 },
    dragmode: matchMedia("(pointer: coarse)").matches ? false : "zoom", // A finger must still scroll the page.
    coloraxis: {
      colorscale: plot.scale.diverging ? diverging : "Viridis",
      cmin: plot.scale.lo,
      cmax: plot.scale.hi,
      colorbar: { title: { text: plain(plot.scale.label), side: "right" }, thickness: 12, outlinewidth: 0, xpad: 4 },
    },
    shapes: plot.guides.map(({ y }) => ({ type: "line", xref: "paper", x0: 0, x1: 1, y0: y, y1: y, line: { color: "#525c66", width: 1, dash: "dash" } })),
    annotations: plot.guides.filter(({ label }) => label).map(({ y, label }) => ({ xref: "paper", x: 0, y, xanchor: "left", yanchor: "bottom", showarrow: false, text: plain(label), bgcolor: "#ffffffc0" })),
  };
  if (isLying(plot)) {
    layout.yaxis.range.reverse();
    const lengths = plot.layers.filter((layer) => layer.mark === "bars").flatMap((layer) => layer.x);
    const [least, most] = [Math.min(0, ...lengths), Math.max(0, ...lengths)];
    const room = 0.25 * (most - least); // For the labels.
    if (room > 0) layout.xaxis.range = [least < 0 ? least - room : 0, most + room];
    Object.assign(layout.xaxis, { zeroline: true, zerolinecolor: "#8a949e" });
  }
  const steps = valuesOf(plot.layers, "x");
  if (!plot.x.isTime && !isLying(plot) && !plot.map && steps.every((x) => Number.isInteger(x) && Math.abs(x) <= 8)) layout.xaxis.dtick = 1;
  if (plot.x.isTime && plot.layers.every((layer) => layer.mark === "bars")) Object.assign(layout.xaxis, { dtick: day, tickformat: "%a<br>%e %b" });
  if (plot.equalScales) {
    layout.xaxis.range = padded(valuesOf(plot.layers, "x"), 0.04, 0.04);
    Object.assign(layout.yaxis, { range: padded(valuesOf(plot.layers, "y"), 0.04, 0.04), scaleanchor: "x" });
  }
  if (plot.hangingLabel) {
    const most = Math.max(1, ...valuesOf(plot.layers.filter((layer) => layer.hanging), "y"));
    const standing = valuesOf(plot.layers.filter((layer) => !layer.hanging), "y", "lo", "hi");
    layout.yaxis.range = padded([...standing, ...plot.guides.map(({ y }) => y)], 0.05, 0.3);
    layout.yaxis2 = { ...axisOf({ ...plot.y, label: plot.hangingLabel }), overlaying: "y", side: "right", showgrid: false, tickmode: "auto", range: [3 * most, 0] };
  }
  if (plot.map) frameMap(plot, layout, traces, width);
  layout.height += 22 * legendLines;
  area.style.height = `${layout.height}px`;
  const modeBarButtons = [["zoom2d", "pan2d", "zoomIn2d", "zoomOut2d", "resetScale2d"]];
  return Plotly.react(area, traces, { ...layout, width }, { displaylogo: false, displayModeBar: true, modeBarButtons });
}

// One plot at a time, so that the page can be read meanwhile.
let drawing = Promise.resolve();
function drawVisible() {
  drawing = drawing.then(async () => {
    for (const figure of figures) {
      if (figure.hidden || figure.drawnWidth === figure.clientWidth) continue;
      figure.drawnWidth = figure.clientWidth;
      await draw(figure).catch(console.error);
      await new Promise((resume) => setTimeout(resume));
    }
  });
}

for (const picker of document.querySelectorAll("select")) {
  picker.addEventListener("change", () => {
    for (const figure of picker.closest("section").querySelectorAll("figure")) figure.hidden = Number(figure.dataset.view) !== picker.selectedIndex;
    drawVisible();
  });
}
for (const button of document.querySelectorAll("figure button")) {
  button.addEventListener("click", () => {
    const area = button.closest("figure").querySelector(".plot");
    const filename = area.getAttribute("aria-label").replace(/[^\p{L}\p{N}]+/gu, "-");
    Plotly.downloadImage(area, { format: button.value, filename, scale: button.value === "png" ? 3 : 1 });
  });
}
addEventListener("resize", drawVisible);
drawVisible();
