import { opaque } from './notation.ts';

/** The globals of browsers, Node and test runners. They are declared so that their uses do not count as unresolved. */
export const HOST = `
// The repository may put anything on these.
export declare const window: any, self: any, global: any, require: any;
${opaque(`
  console setTimeout clearTimeout setInterval clearInterval setImmediate clearImmediate queueMicrotask performance
  fetch Request Response Headers FormData Blob File FileReader URL URLSearchParams TextEncoder TextDecoder atob btoa
  crypto AbortController AbortSignal Event EventTarget CustomEvent MessageEvent ErrorEvent MessageChannel MessagePort
  ReadableStream WritableStream TransformStream WebSocket Worker DOMException RequestInit ResponseInit

  document navigator location history localStorage sessionStorage indexedDB customElements alert confirm
  requestAnimationFrame cancelAnimationFrame getComputedStyle addEventListener removeEventListener XMLHttpRequest
  Window Document Node Text Element HTMLElement SVGElement DocumentFragment ShadowRoot NodeList Range Selection Image
  HTMLAnchorElement HTMLButtonElement HTMLCanvasElement HTMLDivElement HTMLFormElement HTMLImageElement HTMLInputElement
  HTMLMediaElement HTMLSelectElement HTMLTextAreaElement HTMLVideoElement CanvasRenderingContext2D DOMParser DOMRect
  MouseEvent KeyboardEvent PointerEvent TouchEvent FocusEvent DragEvent MutationObserver ResizeObserver
  IntersectionObserver JSX React

  process Buffer module __dirname __filename NodeJS Deno Bun

  describe it test suite context expect before after beforeEach afterEach beforeAll afterAll jest vi jasmine cy
`)}`;
