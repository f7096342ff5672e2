import { busContract } from '../testing/bus-contract.ts';
import { createInProcessBus } from './bus.ts';

busContract(async () => createInProcessBus());
