// Draws a graph in the webview. dagre lays it out, and d3 pans and zooms it.

import { Graph, layout } from "@dagrejs/dagre";
import { select } from "d3-selection";
import { curveBasis, line } from "d3-shape";
import { zoom, zoomIdentity, type ZoomTransform } from "d3-zoom";
import type { Click, Drawing } from "../src/drawing";
import type { GraphEdge, GraphNode } from "../src/protocol";

interface Point {
  x: number;
  y: number;
}
interface Box extends Point {
  width: number;
  height: number;
}

// Narrow nodes suit a panel beside the editor.
const ROW = /\S.{0,31}(?=\s|$)|\S{32}/gu;
const MAX_ROWS = 3;
const PADDING = 7;
const MARGIN = 16;
const READABLE_SCALE = 0.8;

const host = acquireVsCodeApi();
const svg = select<SVGSVGElement, unknown>("svg");
const scene = svg.select<SVGGElement>("#scene");
const camera = zoom<SVGSVGElement, unknown>()
  .scaleExtent([0.05, 3])
  .clickDistance(4)
  .on("zoom", ({ transform }: { transform: ZoomTransform }) => {
    scene.attr("transform", transform.toString());
  });
const curve = line<Point>(
  ({ x }) => x,
  ({ y }) => y,
).curve(curveBasis);

let subject = "";

function report(click: Click): void {
  host.postMessage(click);
}

function draw(drawing: Drawing): void {
  // An edit keeps the user's zoom.
  const previous = subject;
  subject = JSON.stringify([drawing.title, drawing.kinds]);
  select("h1").text(drawing.title);
  select("#notes").text(drawing.notes.join(", "));
  drawLegend(drawing);

  scene.selectChildren().remove();
  const edges = scene.selectAll("path").data(drawing.edges).join("path");
  const nodes = drawNodes(drawing);

  const graph = new Graph({ multigraph: true });
  graph.setGraph({ nodesep: 16, ranksep: 30, edgesep: 10 });
  nodes.select<SVGTextElement>("text").each(function ({ id }) {
    const { x, y, width, height } = this.getBBox();
    select(this).attr("transform", `translate(${-x - width / 2} ${-y - height / 2})`);
    graph.setNode(String(id), { width: width + 2 * PADDING, height: height + PADDING });
  });
  for (const edge of drawing.edges) graph.setEdge(keyOf(edge), {});
  layout(graph);

  const box = (id: number) => graph.node(String(id)) as Box;
  nodes.attr("transform", ({ id }) => `translate(${box(id).x} ${box(id).y})`);
  nodes
    .select("rect")
    .attr("x", ({ id }) => -box(id).width / 2)
    .attr("y", ({ id }) => -box(id).height / 2)
    .attr("width", ({ id }) => box(id).width)
    .attr("height", ({ id }) => box(id).height);
  edges
    .attr("class", ({ kind }) => `edge ${kind}`)
    .attr("marker-end", ({ kind }) => `url(#${kind})`)
    .attr("d", (edge) => curve((graph.edge(keyOf(edge)) as { points: Point[] }).points));
  nodes
    .on("mouseenter focus", (_, { id }) => {
      edges.classed("near", ({ source, target }) => source === id || target === id);
    })
    .on("mouseleave blur", () => edges.classed("near", false));
  if (subject !== previous) fit(box(drawing.root));
}

function keyOf({ source, target, kind }: GraphEdge) {
  return { v: String(source), w: String(target), name: kind };
}

function drawNodes(drawing: Drawing) {
  const nodes = scene
    .selectAll<SVGGElement, GraphNode>("g")
    .data(drawing.nodes)
    .join("g")
    .attr("class", ({ kind }) => `node ${kind}`)
    .classed("root", ({ id }) => id === drawing.root)
    .classed("object", ({ object }) => object)
    .attr("tabindex", 0)
    .attr("role", "link")
    .on("click", (_, { id }) => {
      report({ node: id });
    })
    .on("keydown", ({ key }: KeyboardEvent, { id }) => {
      if (key === "Enter") report({ node: id });
    });
  nodes.append("title").text((node) => [node.label, node.function ?? []].flat().join("\nin "));
  nodes.append("rect").attr("rx", ({ kind }) => (kind === "operation" ? 3 : 12));
  const text = nodes.append("text");
  text
    .append("tspan")
    .attr("class", "line")
    .text(({ range }) => `${range.start.line + 1}: `);
  text
    .selectAll("tspan.row")
    .data(({ label }) => rowsOf(label))
    .join("tspan")
    .attr("x", (_, row) => (row ? 0 : null))
    .attr("dy", (_, row) => (row ? "1.2em" : null))
    .text((row) => row);
  return nodes;
}

function rowsOf(label: string): string[] {
  const rows = label.match(ROW) ?? [];
  const isCut = rows.length > MAX_ROWS;
  return rows.slice(0, MAX_ROWS).map((row, at) => (isCut && at === MAX_ROWS - 1 ? `${row}…` : row));
}

function drawLegend({ nodes, kinds }: Drawing): void {
  select("#legend .object").property("hidden", !nodes.some(({ object }) => object));
  select("#legend")
    .selectAll("button")
    .data(kinds)
    .join("button")
    .attr("class", ([kind]) => kind)
    .attr("aria-pressed", ([, isDrawn]) => isDrawn)
    .attr("title", ([kind, isDrawn]) => `${isDrawn ? "Hide" : "Show"} ${kind} edges`)
    .text(([kind]) => kind)
    .on("click", (_, [kind]) => {
      report({ kind });
    });
  const arrows = svg.select("defs");
  arrows.selectChildren().remove();
  arrows
    .selectAll("marker")
    .data(kinds.map(([kind]) => kind))
    .join("marker")
    .attr("id", (kind) => kind)
    .attr("class", (kind) => kind)
    .attr("viewBox", "-8 -4 8 8")
    .attr("markerUnits", "userSpaceOnUse")
    .attr("markerWidth", 8)
    .attr("markerHeight", 8)
    .attr("orient", "auto")
    .append("path")
    .attr("d", "M-8,-4 L0,0 L-8,4 Z");
}

/** Shows the whole graph. Given a `focus`, it shows that instead if the whole would be too small. */
function fit(focus?: Point): void {
  const view = svg.node()?.getBoundingClientRect();
  const all = scene.node()?.getBBox();
  if (!view || !all) return;
  const [width, height] = [view.width - 2 * MARGIN, view.height - 2 * MARGIN];
  const whole = Math.min(1, width / all.width, height / all.height);
  const scale = focus ? Math.max(whole, READABLE_SCALE) : whole;
  const x = centre(all.x, all.width, width / scale, focus?.x);
  const y = centre(all.y, all.height, height / scale, focus?.y);
  const middle = zoomIdentity.translate(view.width / 2, view.height / 2);
  camera.transform(svg, middle.scale(scale).translate(-x, -y));
}

/** On one axis, the point nearest to `focus` around which a window is full of the graph. */
function centre(start: number, size: number, window: number, focus = start): number {
  if (size <= window) return start + size / 2;
  return Math.min(Math.max(focus, start + window / 2), start + size - window / 2);
}

svg.call(camera);
select("#fit").on("click", () => {
  fit();
});
addEventListener("message", ({ data }: MessageEvent<Drawing>) => {
  draw(data);
});
host.postMessage("ready");
