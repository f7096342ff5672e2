import { connectNatsBus } from '../../../adapters/nats/bus.ts';
import { testNatsOptions } from '../../../adapters/nats/testing/buses.ts';
import { openNeo4jStore } from '../../../adapters/neo4j/store.ts';
import { emptyNamespace } from '../../../adapters/neo4j/testing/server.ts';
import { testJobs } from './testing/job-suite.ts';

testJobs(async () => ({
  bus: await connectNatsBus({ ...testNatsOptions(), limits: { attempts: 3, backOff: 20, poll: 100 } }),
  store: await openNeo4jStore({ ...emptyNamespace(), runsJobs: true }),
}));
