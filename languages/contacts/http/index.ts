import type { DocumentReader, Framework } from '../framework.ts';
import { axum } from './axum.ts';
import { aspNetControllers } from './dotnet/controllers.ts';
import { httpClient } from './dotnet/http-client.ts';
import { minimalApis } from './dotnet/minimal-apis.ts';
import { browserClients } from './browser-clients.ts';
import { clients } from './clients.ts';
import { django } from './django.ts';
import { express } from './express.ts';
import { fastapi } from './fastapi.ts';
import { fastify } from './fastify.ts';
import { flask } from './flask.ts';
import { goClients } from './go-clients.ts';
import { goRouters } from './go-routers.ts';
import { nest } from './nest.ts';
import { next } from './next.ts';
import { nodeClients } from './node-clients.ts';
import { openapi } from './openapi.ts';
import { reqwest } from './reqwest.ts';
import { serviceNames } from './service-names.ts';
import { springClients } from './spring/clients.ts';
import { springRoutes } from './spring/routes.ts';
import { springSettings, springSettingsFile } from './spring/settings.ts';

export const HTTP_FRAMEWORKS: readonly Framework[] = [
  express,
  fastify,
  nest,
  next,
  fastapi,
  flask,
  django,
  goRouters,
  goClients,
  clients,
  nodeClients,
  browserClients,
  axum,
  reqwest,
  springRoutes,
  springClients,
  springSettings,
  aspNetControllers,
  minimalApis,
  httpClient,
];

export const HTTP_READERS: readonly DocumentReader[] = [openapi, serviceNames, springSettingsFile];
