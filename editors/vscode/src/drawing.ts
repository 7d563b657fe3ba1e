// What the graph's webview is sent: the part of a graph that is small enough to lay out and read.

import type { Graph, GraphEdge, GraphNode } from "./protocol";

const MAX_NODES = 150;
const MAX_EDGES = 300;

export interface Drawing {
  title: string;
  notes: string[];
  /** Each kind of edge that the whole graph has, and whether it is drawn. */
  kinds: [string, boolean][];
  root: number;
  nodes: GraphNode[];
  edges: GraphEdge[];
}

export type Click = { node: number } | { kind: string };

/** The nodes nearest to the root, joined to it, and as many of their other edges as fit. */
export function drawingOf(graph: Graph, hiddenKinds: ReadonlySet<string>): Drawing {
  const followed = graph.edges.filter((edge) => !hiddenKinds.has(edge.kind));
  const [from, to] =
    graph.direction === "forward"
      ? (["source", "target"] as const)
      : (["target", "source"] as const);
  const leaving = graph.nodes.map((): GraphEdge[] => []);
  for (const edge of followed) leaving[edge[from]]?.push(edge);
  const near = new Set([graph.root]);
  const edges = new Set<GraphEdge>();
  for (const id of near) {
    for (const edge of leaving[id] ?? []) {
      if (near.size < MAX_NODES && !near.has(edge[to])) {
        near.add(edge[to]);
        edges.add(edge);
      }
    }
  }
  if (followed.length === graph.edges.length) {
    // Some nodes join the rest only by being in its regions.
    for (const { id } of graph.nodes) if (near.size < MAX_NODES) near.add(id);
  }
  const among = followed.filter((edge) => near.has(edge.source) && near.has(edge.target));
  for (const edge of among) if (edges.size < MAX_EDGES) edges.add(edge);

  const notes = graph.complete ? [] : ["incomplete"];
  if (near.size < graph.nodes.length) {
    notes.push(`${near.size} of ${graph.nodes.length.toLocaleString()} nodes`);
  }
  if (edges.size < among.length) {
    notes.push(`${edges.size} of ${among.length.toLocaleString()} edges`);
  }
  const nodes = graph.nodes.filter((node) => near.has(node.id));
  const kinds = [...new Set(graph.edges.map((edge) => edge.kind))]
    .sort()
    .map((kind): [string, boolean] => [kind, !hiddenKinds.has(kind)]);
  return { title: graph.title, notes, kinds, root: graph.root, nodes, edges: [...edges] };
}
