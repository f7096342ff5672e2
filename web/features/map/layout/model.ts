/** Neighbours lie in bands above and below the scope, and packages under those. */
export type Band = 'above' | 'inside' | 'below' | 'packages';

export interface Card {
  id: string;
  band: Band;
  width: number;
  height: number;
}

export interface Tie {
  from: string;
  to: string;
  /** It is drawn at rest, so it decides where the cards go. */
  isMain: boolean;
}

export interface Cell {
  band: Band;
  column: number;
  row: number;
}

export interface LayoutInput {
  cards: Card[];
  ties: Tie[];
  /** The room of one card inside the scope. */
  pitch: Point;
  /** Where the cards were when this view was last drawn. */
  previous?: Record<string, Cell>;
}

export interface Point {
  x: number;
  y: number;
}

export interface Box extends Point {
  width: number;
  height: number;
}

export interface Route {
  /** SVG paths. */
  line: string;
  head: string;
  middle: Point;
}

export interface Layout {
  width: number;
  height: number;
  cells: Record<string, Cell>;
  boxes: Record<string, Box>;
  /** Around the cards inside the scope. */
  frame: Box;
  /** In the order of the ties. */
  routes: Route[];
}
