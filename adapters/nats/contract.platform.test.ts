import { busContract } from '../testing/bus-contract.ts';
import { connectNatsBus } from './bus.ts';
import { QUICK_LIMITS, testNatsOptions } from './testing/buses.ts';

busContract(() => connectNatsBus({ ...testNatsOptions(), limits: { ...QUICK_LIMITS, parserWait: 200 } }));
