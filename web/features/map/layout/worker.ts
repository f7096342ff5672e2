import { layOut } from './layout.ts';
import type { LayoutInput } from './model.ts';

addEventListener('message', ({ data, ports: [port] }: MessageEvent<LayoutInput>) => port!.postMessage(layOut(data)));
