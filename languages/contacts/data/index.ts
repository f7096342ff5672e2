import type { DocumentReader, Framework } from '../framework.ts';
import { deployment, dockerfile, envExample } from './config/definitions.ts';
import { environment } from './config/environment.ts';
import { pydanticSettings } from './config/pydantic.ts';
import { django } from './tables/django.ts';
import { drizzle } from './tables/drizzle.ts';
import { knex } from './tables/knex.ts';
import { prismaClient, prismaSchema } from './tables/prisma.ts';
import { sequelize } from './tables/sequelize.ts';
import { sqlFile, sqlStrings } from './tables/sql.ts';
import { sqlalchemy } from './tables/sqlalchemy.ts';
import { typeorm } from './tables/typeorm.ts';
import { amqp } from './topics/amqp.ts';
import { kafka } from './topics/kafka.ts';
import { nats } from './topics/nats.ts';
import { nestMicroservices } from './topics/nest.ts';

/** Topics, config keys and tables in code. */
export const DATA_FRAMEWORKS: readonly Framework[] = [
  nats,
  kafka,
  amqp,
  nestMicroservices,
  environment,
  pydanticSettings,
  sqlStrings,
  sqlalchemy,
  django,
  typeorm,
  sequelize,
  drizzle,
  prismaClient,
  knex,
];

/** The same in files that are no code. */
export const DATA_READERS: readonly DocumentReader[] = [envExample, dockerfile, deployment, sqlFile, prismaSchema];
